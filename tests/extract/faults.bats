#!/usr/bin/env bats
# No fault of a command counts as success, and no fault of this machine as the command's.
# shellcheck disable=SC2016,SC2154 # the commands expand their own variables; run sets stderr
load ../helpers
load extract

# spoils MESSAGE LINE: a command that prints a good URL and then LINE leaves its page unprocessed.
spoils() {
	printf '/good\n%s\n' "$2" >printed
	page_of x >in
	run -1 --separate-stderr swim-extract -x 'cat printed' <in
	same "$(cut -f1,6 <<<"$output")" "page${TAB}unprocessed=bad-output"
	has "$stderr" "line 2 of the command's output"
	has "$stderr" "$1"
}

@test "exit 1 with a message is a crash: the message is seen, and the stored items stay" {
	serve
	page /
	swim -q -x 'echo "{\"kept\":1}"' "$SITE/"
	run -1 swim --extract-again -x 'python3 -c "raise KeyError(42)"'
	has "$output" 'KeyError: 42'
	same "$(swim-ls --unprocessed -o reason) $(swim-export items | jq .kept)" 'unprocessed: exit 1'
}

@test "a command that succeeds may write to stderr, however much" {
	page_of x | swim-extract -x 'yes | head -c 300000 >&2; echo /a; echo last >/dev/stderr' >out 2>errors
	same "$(cut -f1 out | paste -sd' ') $(wc -c <errors) $(tail -1 errors)" 'link page 300005 last'
	same "$(page_of x | metas --exec-time 0.3 -x 'yes >&2' 2>/dev/null)" $'unprocessed=timeout\nstatus=1'
}

@test "a link or an item that could not be stored is shown with the cause" {
	spoils 'not valid JSON' "$(record item - - - '{a: 1}')"
	spoils 'not valid JSON' "{'a': 1}"
	spoils 'not UTF-8' $'{"a":"\xFF"}'
	spoils 'jq -c' '{'
	spoils 'a JSON list' '[{"a":1}]'
	spoils 'priority=0.5' "$(record link - /a - - priority=0.5)"
	spoils 'tries=0' "$(record link - /a - - tries=0)"
	spoils 'GET or POST' "$(record link - /a - - method=DELETE)"
	spoils 'one line' "$(record link - /a - - 'data=1&content-type=a%0D%0AX:1')"
	spoils '64 KiB' "$(record link - /a - - "data=$(repeat 65537 x)")"
	spoils 'tabs: link - /a' 'link - /a'
	spoils tabs 'item - book - title=x'
	spoils tabs 'link\t-\t/a'
}

@test "a message on stdout is requested as a URL, with one warning" {
	{ page_of x && page_of x; } >in
	same "$(links -x 'echo Processing page 3' <in 2>errors)" '/d/Processing%20page%203 /d/Processing%20page%203'
	same "$(grep -c "'Processing page 3'.*stdout is for URLs" errors)" 1
	has "$(links -x 'echo null' <in 2>&1)" 'stdout is for URLs'
	lacks "$(links -x 'echo /a; echo "{\"a\": \"b c\"}"' <in 2>&1)" stdout
}

@test "without descriptors or room for a command, it exits 1 and the job stays pending" {
	swim-seed http://h/
	lease | answer | sed "s/\tbody\t/\t$(repeat 5000 x)\t/" >in
	for limit in '-n 9' '-f 1'; do
		run -1 bash -o pipefail -c "(ulimit $limit; exec swim-extract -x true <in 3>&- 4>&-) | cat >out"
		has "$output" 'cannot start a command'
		[ ! -s out ]
	done
	same "$(listed -o state)" pending
}

@test "a failed fork is not the page's fault either" {
	strace -o /dev/null true || skip 'this system does not let a process be traced'
	page_of x >in
	ASAN_OPTIONS=detect_leaks=0 run -1 strace -o /dev/null -e inject=/^clone:error=EAGAIN swim-extract -x true <in
	same "${#lines[@]}" 1
	has "$output" 'stays pending'
}

@test "a probe passes untouched" {
	page_of '<a href=/a>' meta=probe=1 >in
	swim-extract -x 'touch ran' <in >out
	cmp in out
	[ ! -e ran ]
}

@test "a --to that names no handler is refused before any request" {
	serve
	run -2 swim --visit a --to detial --on detail --field t=h1 "$SITE/"
	has "$output" '--to detial: no --on names that handler, and there is no handlers/detial; there are rules for detail'
	run -2 swim --visit a --to detial "$SITE/"
	run -2 swim --handler detial --on detail --field t=h1 "$SITE/"
	refused 'no --on names that handler' -e x --to detial --on detail --field t=h1
	[ ! -e swim.db ]
	requested
	mkdir handlers
	touch handlers/detial
	swim-extract --visit a --to detial --on detail --field t=h1 </dev/null
}
