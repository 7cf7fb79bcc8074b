#!/usr/bin/env bats
# What each release wrote and accepted still works. tests/released/freeze makes the files.
load ../helpers
set -o pipefail

thaw() {
	rm -f swim.db*
	zcat "$1/swim.db.gz" >swim.db
}

@test "a released database reads as it did in its release" {
	for release in "$ROOT"/tests/released/format-*; do
		thaw "$release"
		"$ROOT/tests/released/read" | diff "$release/printed" -
	done
}

@test "a released database resumes, and asks only for what was left" {
	serve
	reply '*' body=new
	reply http://frozen.test/robots.txt status=404
	for release in "$ROOT"/tests/released/format-*; do
		thaw "$release"
		: >"$SERVER/log"
		mkdir -p handlers && ln -sf /bin/true handlers/later
		swim-redo --detached
		swim --proxy "$SITE"
		same "$(requests | grep -v robots | sort | paste -sd' ')" \
			"http://frozen.test/busy http://frozen.test/leased http://frozen.test/waiting"
		printed=$(swim-cat --body http://frozen.test/waiting)
		same "$printed" new
		printed=$(swim-cat --body http://frozen.test/p70)
		has "$printed" 'Café /p70 1'
		same "$(listed --state failed,skipped -o url,reason)" "frozen.test/gone:http-404 other.test/:scope"
		same "$(sqlite3 swim.db 'PRAGMA integrity_check')" ok
	done
}

@test "each program still has each released option, with its letter and its choices" {
	for program in "$BUILD"/bin/*; do
		"$program" --help | sed -nE "s/^ +((-., )?--[a-z-]+( [^ ]+)?).*/${program##*/} \1/p"
	done >options
	missing=$(awk '
		{ argument = $NF ~ /^--/ ? "" : $NF; name = $0; if (argument) sub(/ [^ ]+$/, "", name) }
		NR == FNR { now[name] = "|" argument "|"; next }
		!(name in now) || (argument == "") != (now[name] == "||") { print; next }
		argument ~ /^[a-z|]+$/ {
			for (i = split(argument, words, "|"); i; i--)
				if (!index(now[name], "|" words[i] "|")) print
		}' options "$ROOT"/tests/released/format-*/options)
	same "$missing" ""
}
