#!/usr/bin/env bats
# --help, and the shell completions that read it.
load ../helpers
set -o pipefail

# heading_of OPTION: the heading that it stands under in $output.
heading_of() {
	awk -v option="$1" '/^[A-Z].*:$/ { heading = $0 } /^  (-.,|   ) --/ && ($1 == option || $2 == option) { print heading }' <<<"$output"
}

# completed PROGRAM PREVIOUS WORD: what bash offers for WORD, on one line.
completed() {
	# shellcheck source=.packaging/completion.bash
	source "$ROOT/.packaging/completion.bash"
	_swim "$1" "$3" "$2"
	echo "${COMPREPLY[*]}"
}

@test "--help puts an option under the heading of its subject, whichever stage reads it" {
	run -0 swim --help
	for option in --scope --assets --hash-routes; do same "$(heading_of $option)" "What to follow:"; done
	for option in --bodies --max-size; do same "$(heading_of $option)" "What to keep:"; done
	for option in --cookie-jar --expect; do same "$(heading_of $option)" "Access:"; done
	same "$(heading_of --rate) $(heading_of --render)" "Politeness: Rendering:"
}

@test "a long --help has each option under one heading, and no empty heading; a short one has none" {
	for program in "$BUILD"/bin/*; do
		run -0 "$program" --help
		if [ "$(grep -cE '^  (-.,|   ) --' <<<"$output")" -le 11 ]; then
			same "$(heading_of --help)" ""
			continue
		fi
		same "$(heading_of --help)" General:
		[[ $(grep -B1 -m1 -E '^  (-.,|   ) --' <<<"$output") == [A-Z]*:$'\n'* ]]
		same "$(grep -A1 --no-group-separator '^[A-Z].*:$' <<<"$output" | grep -c '^$')" 0
		same "$(grep . <<<"$output" | sort | uniq -d)" ""
	done
}

@test "bash completes options and their choices" {
	run -0 completed swim swim --max-s
	same "$output" --max-size
	run -0 completed swim --scope ''
	same "$output" "prefix host domain any"
	run -0 completed swim-export --format mi
	same "$output" mirror
	run -0 completed swim swim -
	printed=$(swim --help | grep -cE '^  (-.,|   ) --')
	same "$(wc -w <<<"$output")" "$printed"
}
