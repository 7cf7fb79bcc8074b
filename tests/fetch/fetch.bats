#!/usr/bin/env bats
# swim-fetch as a filter: what goes in, what comes out, and how it ends.

load ../helpers
load fetch

@test "a bare URL becomes a page whose body is escaped, with no host record" {
	serve
	printf 'a\tb\n\0\377\134' >body
	reply /a "file=$PWD/body" 'type=Text/Plain; charset=x' 'header=X-One: 1'
	urls /a | swim-fetch >out
	same "$(cut -f1-5,7,8,10,11 out)" "$(record page - "$SITE/a" - - 200 text/plain 'a\tb\n\x00\xFF'"\\\\" .)"
	same "$(column page 9)" 'X-One: 1\nContent-Type: Text/Plain; charset=x\nContent-Length: 7'
	between "$(meta page time)" "$(from_now -20)" "$(from_now 0)"
	same "$(header_sent /a User-Agent)" "swim/$(swim-fetch --version | cut -d' ' -f2)"
}

@test "a page keeps its job's fields, and a 404 or a redirect is data" {
	serve
	reply /old status=301 'header=Location: /new'
	{
		record job 7 "$SITE/gone" name 'a\tb' 'depth=2&wait=1&reason=rate&x-k=%20'
		job "$SITE/old"
	} | swim-fetch -j1 -L >out
	same "$(column page 7)" '404 301'
	has "$(cat out)" "$(record page 7 "$SITE/gone" name 'a\tb' 'depth=2&x-k=%20&time=')"
	requested /gone /old
}

@test "a path goes out as it is written" {
	serve
	urls '/a%2Fb%C3%A9' '/e?' '//x' '/q?a=[1]|{2}' | swim-fetch >out
	requested '/a%2Fb%C3%A9' '/e?' '//x' '/q?a=[1]|{2}'
}

@test "a list as people save it works, and a bad line is named and costs no other" {
	serve
	printf '\357\273\277# list\r\n\r\n  %s/a \r\nfile:///x\njob\t1\n%s/b' "$SITE" "$SITE" >list
	run -1 --separate-stderr swim-fetch <list
	# shellcheck disable=SC2154 # run sets it
	same "$(cut -d: -f2 <<<"$stderr" | paste -sd,)" ' line 4, line 5'
	requested /a /b
}

@test "other records pass through, and a job with no usable URL gets a page" {
	{ record link 1 /x; record note anything; } >others
	{ cat others; job file:///x; } | swim-fetch >out
	same "$(head -2 out)" "$(cat others)"
	same "$(column page 7) $(meta page error)" '0 url'
}

@test "a wrong option is refused before any input, without quoting a secret" {
	mkdir folder
	echo 'hunter2 is no cookie' >bad
	local words
	while read -ra words; do
		run -2 swim-fetch "${words[@]}" </dev/null
		lacks "$output" hunter2
	done <<-END
		-H hunter2
		-H :hunter2
		-u hunter2
		--login http://example.test/
		--login ftp://a:hunter2@example.test
		--auth-origin ftp://example.test
		--proxy gopher://a:hunter2@example.test
		--proxy-user hunter2
		--resolve example.test:80
		--resolve example.test:80:name
		--type html
		--max-size 1G
		--cacert missing
		--netrc-file missing
		-b missing
		-b bad
		-c folder
		-c missing/jar
	END
	run -2 swim-fetch -H $'A: b\r\nC: d' </dev/null
	run -2 swim-fetch -A $'a\nb' </dev/null
	run -0 swim-fetch -H 'A: b' -c jar --proxy localhost:1 --resolve 'a:80:[::1],127.0.0.1' </dev/null
	same "$output$(echo jar*)" 'jar*'
}

@test "pages come out before the input ends, and an idle fetcher sleeps" {
	serve
	open_fetcher
	urls /a >&7
	eventually printed page 1
	sleep 0.4
	before=$(grep ctxt "/proc/$PID/status")$(cut -d' ' -f14,15 "/proc/$PID/stat")
	sleep 0.4
	same "$(grep ctxt "/proc/$PID/status")$(cut -d' ' -f14,15 "/proc/$PID/stat")" "$before"
	exec 7>&-
	finish
	same "$status" 0
}

@test "higher priority goes first, and then the order of the input" {
	serve
	{ job "$SITE/c"; job "$SITE/e" priority=-1; job "$SITE/a" priority=5; job "$SITE/d"; job "$SITE/b" priority=1; } >list
	swim-fetch -j1 <list >out
	same "$(requests | paste -sd' ')" '/a /b /c /d /e'
}

@test "8000 jobs on a stalled host block no other, and a stop hands each of them back" {
	serve
	reply '127.0.0.1*' "until=$PWD/go"
	open_fetcher --per-host 2
	{ jobs_for "$SITE" 8000; job "$OTHER/free"; urls /bare; } >&7
	eventually printed page 1
	eventually asked_at_least 3
	kill -TERM "$PID"
	eventually printed job 7998
	job "$OTHER/late" >&7
	eventually printed job 7999
	touch go
	finish
	same "$status" 75
	requested /1 /2 /free
	same "$(count page) $(count job)" '3 7999'
	same "$(meta job reason | tr ' ' '\n' | sort -u)" stopped
	has "$(cat err)" '1 URL not fetched'
}

@test "input waits once enough is queued" {
	serve
	reply '*' "until=$PWD/go"
	jobs_for "$SITE" 60000 >list
	start swim-fetch -j1 <list >out
	eventually asked_at_least 1
	sleep 0.3
	between "$(awk '/^pos/ { print $2 }' "/proc/$PID/fdinfo/0")" 1 "$(head -30000 list | wc -c)"
}

@test "it ends with a message when its reader has gone, even while idle" {
	mkfifo in
	exec 7<>in
	run -1 bash -c 'set -o pipefail; swim-fetch <in | true'
	has "$output" 'reader has gone'
	serve
	run -1 bash -c "echo $SITE/ | swim-fetch >/dev/full"
	has "$output" 'No space left'
}

@test "a slow reader holds back new requests, and times out none in flight" {
	serve
	head -c 700000 /dev/zero | tr '\0' x >big
	reply '*' "file=$PWD/big"
	reply /1 delay=0.3 "file=$PWD/big"
	jobs_for "$SITE" 20 | swim-fetch -j2 --max-time 1 | { sleep 1.3; requests >early; cat; } >out
	between "$(wc -l <early)" 1 8
	same "$(column page 7 | tr ' ' '\n' | uniq -c | xargs)" '20 200'
}

@test "a low limit on open files slows it down and fails nothing" {
	serve 40
	reply '*' delay=0.02
	for n in {1..40}; do jobs_for "http://127.0.0.$n:$PORT" 2; done >list
	(ulimit -n 48 && swim-fetch <list >out)
	same "$(column page 7 | tr ' ' '\n' | uniq -c | xargs)" '80 200'
}
