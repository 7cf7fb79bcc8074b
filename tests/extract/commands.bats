#!/usr/bin/env bats
# Commands and named handlers.
# shellcheck disable=SC2016 # the commands expand their own variables
load ../helpers
load extract

handler() {
	mkdir -p handlers
	printf '#!/bin/sh\n%s\n' "$2" >"handlers/$1"
	chmod +x "handlers/$1"
}

pages() {
	for id in $(seq "$1"); do page_of '<a href=/scanned>' id="$id" args="$id"; done
}

has_ended() {
	! ps -o stat= -p "$1" | grep -qv Z
}

# costs_its_page REASON MESSAGE COMMAND: of two pages, the first runs COMMAND and the second is fine.
costs_its_page() {
	pages 2 | swim-extract "${@:4}" -x "[ \$SWIM_ARGS = 2 ] && echo /fine && exit; $3" >out 2>errors
	same "$(cut -f1,2,6 out | sort | tr '\t\n' ': ')" "link:2:rel=exec page:1:unprocessed=$1 page:2:- "
	has "$(cat errors)" "$2"
}

@test "a command gets the body as it came, and the page in its environment" {
	page_of 'a\x00\xFF\n' 'args=$(touch no) \t' meta=depth=3 status=203 |
		swim-extract -x 'cat >body; echo "$SWIM_URL|$SWIM_STATUS|$SWIM_TYPE|$SWIM_DEPTH|$SWIM_ARGS" >seen'
	printf 'a\0\xFF\n' | cmp - body
	same "$(cat seen)" "http://h/d/p|203|text/html|3|\$(touch no) $TAB"
	[ ! -e no ]
}

@test "bare URLs, links and items take the page's ID, and replace the scanner" {
	printf 'x\r\n\n/d/x\nlink\t-\ty\tdetail\ta b\tpriority=2\nitem\t-\tq\t-\ta=1\0\xFF\tb=\\t\nitem\t-\t-\t-\t{"a":\t"\\n"}' >printed
	same "$(page_of '<a href=/no>' id=9 | extract -x 'cat printed' | grep -v ^page)" "$(
		record link 9 http://h/d/x - - rel=exec
		record link 9 http://h/d/y detail 'a b' 'priority=2&rel=exec'
		record item 9 q - 'a=1\x00\xFF' 'b=\t'
		record item 9 - - '{"a": "\n"}'
	)"
	finds '/a /b/x' '<base href=/b/><a href=/a>' -x 'echo x' --links
}

@test "a handler runs for its own pages, from --handlers, SWIM_HANDLERS or ./handlers" {
	handler one 'echo "/one/$SWIM_ARGS"'
	{ page_of '<a href=/no>' handler=one args=a && page_of '<a href=/scanned>'; } >in
	same "$(links --procs 1 <in)" '/one/a /scanned'
	same "$(links --procs 1 -x 'echo /x' <in)" '/one/a /x'
	mv handlers 'my folder'
	same "$(links --procs 1 --handlers 'my folder' <in)" '/one/a /scanned'
	same "$(SWIM_HANDLERS='my folder' links --procs 1 <in)" '/one/a /scanned'
}

@test "a handler's name is never a path or a command line" {
	handler one 'touch ran'
	for name in ../handlers/one "$PWD/handlers/one" .. 'one\x00'; do
		same "$(page_of x "handler=$name" | metas)" $'unprocessed=bad-handler\nstatus=1'
	done
	same "$(page_of x 'handler=one; touch ran' | metas)" $'unprocessed=missing\nstatus=1'
	[ ! -e ran ]
}

@test "a handler that cannot run says why" {
	handler plain true
	chmod -x handlers/plain
	echo true >handlers/bare
	chmod +x handlers/bare
	for name in absent plain bare; do page_of x handler=$name; done >in
	same "$(metas <in 2>errors | paste -sd' ')" 'unprocessed=missing unprocessed=cannot-run unprocessed=cannot-run status=1'
	has "$(cat errors)" 'cannot run handlers/absent: No such file'
	has "$(cat errors)" 'handlers/bare: it needs a #! line'
}

@test "a command that fails costs its page only" {
	costs_its_page exit 'exited with status 3' 'echo /partial; exit 3'
	costs_its_page exit 'exited with status 1' 'echo /partial; exit 1'
	costs_its_page missing 'status 127' no-such-command
	costs_its_page signal 'signal 15' 'kill $$'
	costs_its_page too-much-output 'more than 32 MiB' yes
	costs_its_page bad-output "line 2 of the command's output: item field 'oops'" 'printf "/a\nitem\t-\t-\t-\toops\n"'
	costs_its_page bad-output 'not a URL, a link or an item' 'printf "page\t1\thttp://h/\t-\t-\t-\t200\t-\t-\t-\t.\n"'
}

@test "a command that hangs is killed with its children, whether or not its output is open" {
	costs_its_page timeout 'longer than --exec-time' 'sleep 60 & echo $! >child; wait' --exec-time 1
	eventually has_ended "$(cat child)"
	costs_its_page timeout 'longer than --exec-time' 'exec sleep 60 >&-' --exec-time 1
}

@test "ignoring stdin is fine, and so is a grep that finds nothing" {
	repeat 100000 'some text ' | page_from >in
	same "$(links -x 'echo /a' <in)" /a
	run -0 swim-extract -x 'grep absent' <in
	cmp in <(echo "$output")
}

@test "--procs commands run at once, and no more" {
	local wait='touch $SWIM_ARGS.up; until [ -e 1.up -a -e 2.up -a -e 3.up ]; do sleep 0.01; done'
	same "$(pages 3 | metas --procs 3 -x "$wait" | paste -sd' ')" '- - -'
	same "$(pages 4 | metas --procs 1 -x 'mkdir lock || exit 2; sleep 0.02; rmdir lock' | paste -sd' ')" '- - - -'
}

@test "when every page fails, it stops and says so" {
	pages 50 >in
	run -1 --separate-stderr swim-extract --procs 1 -x 'exit 2' <in
	same "$(grep -c unprocessed=exit <<<"$output")" 10
	# shellcheck disable=SC2154 # run sets it
	has "$stderr" 'the command failed on every page (10)'
	run -1 swim-extract -x 'exit 2' < <(pages 2)
	has "$output" 'failed on every page (2)'
	run -0 swim-extract --procs 1 -x '[ $SWIM_ARGS = 1 ] || exit 2' <in
}

@test "a command and its children do not outlive a killed swim-extract" {
	pages 1 >in
	start swim-extract -x 'sleep 60 & echo $$ $! >pids; wait' <in
	eventually test -s pids
	kill -9 "$PID"
	read -r shell child <pids
	eventually has_ended "$shell"
	eventually has_ended "$child"
}

@test "nor do they when the kill comes just as the command starts" {
	strace -o /dev/null true || skip 'this system does not let a process be traced'
	pages 1 >in
	# strace holds swim-extract back at the return from its fork, while the command kills it.
	start strace -o /dev/null -e inject=/^clone:delay_exit=1s \
		swim-extract -x 'echo $$ >shell; kill -9 $PPID; sleep 60' <in
	eventually test -s shell
	STARTED+=("$(<shell)")
	eventually has_ended "$(<shell)"
}

@test "Ctrl-C does not reach a running command, whose page is finished" {
	pages 1 >in
	start swim-extract -x 'touch began; until [ -e go ]; do sleep 0.01; done; echo /a' <in >out
	eventually test -e began
	kill -INT -- "-$PID"
	touch go
	finish
	same "$status $(cut -f1 out | paste -sd' ')" '0 link page'
}

@test "a command has no secrets, and no signal blocked or ignored" {
	mkdir handlers
	printf '#!/usr/bin/env -S cp /proc/self/status /proc/self/environ -t .\n' >handlers/copy
	chmod +x handlers/copy
	page_of x handler=copy | SWIM_USER=a:secret SWIM_HEADER='A: secret' SWIM_ARGS=secret SWIM_DB=kept \
		env --block-signal=HUP --ignore-signal=QUIT swim-extract
	lacks "$(tr '\0' '\n' <environ | grep '^SWIM_[^B]')" secret
	has "$(tr '\0' '\n' <environ)" SWIM_DB=kept
	same "$(grep -cE '^Sig(Blk|Ign):.*00000000$|^SigIgn:.*80000000$' status)" 2
}
