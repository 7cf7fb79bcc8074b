#!/usr/bin/env bats
# swim-render: pages that break their tab, a browser that dies or is missing, and kills.
load ../helpers
load ../fetch/fetch
load render

@test "a page that loops or takes all memory costs that URL alone" {
	serve
	scripted '*' 'say("fine")'
	scripted /loops 'for (;;);'
	scripted /grows 'for (const all = [];;) all.push(new Array(1e7).fill(0.5))'
	scripted /buffers 'const all = []; try { while (all.length < 99) all.push(new ArrayBuffer(1e8)) } catch { say("capped") }'
	scripted /leaves 'say("fine"); onpagehide = () => { for (;;); }'
	urls /loops /1 /2 | render --render-time 0.5 &
	mkdir memory unload
	(cd unload && urls /leaves /1 | render --tabs 1) &
	(cd memory && urls /grows /buffers /1 | render --tabs 1)
	wait %1
	wait %2
	has "$(field /loops 6)" error=render
	same "$(said /1) $(said /2)" "fine fine"
	cd memory
	has "$(field /grows 6)" "error=render&detail=the%20page%20crashed"
	same "$(said /buffers) $(said /1)" "capped fine"
	cd ../unload
	same "$(said /leaves) $(said /1)" "fine fine"
}

# Serves a chain of three pages, of which the second waits in its tab until the file `go` exists.
serve_chain() {
	serve
	scripted / 'say("one")' '<a href=/2></a>'
	scripted /2 'fetch("/held").then(() => say("two"))' '<a href=/3></a>'
	scripted /3 'say("three")'
	reply /held "until=$PWD/go"
}

held() {
	[ "$(asked /held)" -ge "$1" ]
}

@test "a browser that dies is replaced, and its pages lose no try" {
	serve_chain
	TMPDIR=$PWD start swim --render "${UNSANDBOXED[@]}" --tries 1 "$SITE/"
	eventually held 1
	mapfile -t pids < <(browsers)
	kill -9 "${pids[@]}" || true
	eventually held 2
	touch go
	finish
	same "$status" 0
	swim-cat >out
	same "$(said /) $(said /2) $(said /3)" "one two three"
}

@test "after kill -9 no browser is left, folders do not pile up, and the same command resumes" {
	serve_chain
	TMPDIR=$PWD start swim --render "${UNSANDBOXED[@]}" "$SITE/"
	eventually held 1
	# A browser that is stopped cannot notice that its pipe has closed.
	mapfile -t pids < <(browsers)
	[ "${#pids[@]}" -gt 1 ]
	kill -STOP "${pids[@]}"
	kill -9 "$(pgrep -P "$PID" -x swim-render)"
	eventually no_browsers
	finish
	same "$status" 1

	TMPDIR=$PWD start swim --render "${UNSANDBOXED[@]}" "$SITE/"
	eventually held 2
	kill -9 -- "-$PID"
	eventually no_browsers
	folders=(swim-browser.*)
	same "${#folders[@]}" 1

	touch go
	crawl "$SITE/"
	swim-cat >out
	same "$(said /) $(said /2) $(said /3)" "one two three"
	same "$(ls -d swim-browser.* 2>/dev/null)$(browsers)" ""
}

@test "on SIGINT the page in the tab is finished, and those that wait are handed back" {
	serve_chain
	job "$SITE/2" priority=1 >input
	job "$SITE/3" >>input
	TMPDIR=$PWD start swim-render "${UNSANDBOXED[@]}" --tabs 1 --per-host 1 <input >out
	eventually held 1
	kill -INT "$PID"
	eventually printed job 1
	touch go
	finish
	same "$status $(said /2) $(column job 3) $(column job 6)" "75 two $SITE/3 wait=0&reason=stopped"
}

@test "a host whose pages are slow to render delays no other" {
	serve
	scripted '127.0.0.1*' 'fetch("/held")'
	reply /held "until=$PWD/go"
	scripted '127.0.0.2*' ''
	{ jobs_for "$SITE" 100 && jobs_for "$OTHER" 12; } >input
	TMPDIR=$PWD start swim-render "${UNSANDBOXED[@]}" --per-host 2 <input >out
	eventually printed page 12
	between "$(requests 127.0.0.1 | wc -l)" 2 12
}

@test "without a browser, --render names the package and stores nothing" {
	serve
	run -1 env PATH="$BUILD/bin" swim --render "$SITE/"
	has "$output" "install the package chromium-headless-shell"
	[ ! -e swim.db ]
	SWIM_BROWSER=false run -1 swim-render </dev/null
	has "$output" "the browser did not start"
	TMPDIR=$PWD/none run -1 swim-render </dev/null
	has "$output" "cannot make a temporary folder in $PWD/none"
}

@test "as root, the sandbox is off only if the user says so" {
	[ "$EUID" -eq 0 ] || skip "not root"
	run -1 swim-render </dev/null
	has "$output" "give --no-sandbox"
}

@test "a browser that is a snap is named as the cause" {
	for said in 'snap-confine is packaged without necessary permissions' 'need to run as root or suid'; do
		printf '#!/bin/sh\necho "%s" >&2\nexit 1\n' "$said" >browser
		chmod +x browser
		run -1 render --browser ./browser </dev/null
		has "$(<err)" "Chrome that is not a snap"
	done
}
