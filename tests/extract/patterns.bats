#!/usr/bin/env bats
# swim-ls --patterns: URLs grouped by their shape.
load ../helpers
load extract

seed() {
	{
		repeat 30 $'http://127.0.0.1/calendar/2026/@\n'
		for name in $(perl -e 'print "$_\n" for "aa" .. "at"'); do
			printf 'http://127.0.0.1/%s\n' "wiki/$name" "w/index.php?title=$name&action=edit" "w/index.php?title=$name&action=history" "$name/feed"
		done
		repeat 9 $'http://127.0.0.1/wiki/Special:Diff@\n'
		printf 'http://127.0.0.1/%s\n' '' about 'c++(x)/a.pdf?[q]=$&flag' 'caf%C3%A9?' '?a=^|'
	} | swim-seed 2>/dev/null
}

@test "the commonest shapes come first, each with a regex and an example" {
	seed
	same "$(swim-ls --patterns | head -6 | sed 's|\^http://127[^/]*||; s|http://127.0.0.1||' | tr '\t' ' ')" \
		'30 /calendar/[0-9]+/[0-9]+$ /calendar/2026/1
20 /(?!wiki/)[^/?:.]*/feed$ /aa/feed
20 /w/index[.]php[?]title=[^&]*&action=edit$ /w/index.php?title=aa&action=edit
20 /w/index[.]php[?]title=[^&]*&action=history$ /w/index.php?title=aa&action=history
20 /wiki/[^/?:.]*$ /wiki/aa
9 /wiki/Special:Diff[0-9]+$ /wiki/Special:Diff1'
	same "$(swim-ls --patterns --match calendar | cut -f1)" 30
	run -2 swim-ls --patterns -o url
}

@test "each regex selects just the URLs that its line counts" {
	seed
	local total=0
	while IFS=$'\t' read -r count regex example; do
		run -0 swim-ls --match "$regex"
		same "${#lines[@]} ${lines[0]}" "$count $example"
		total=$((total + count))
	done < <(swim-ls --patterns)
	same $total "$(swim-ls | wc -l)"
}
