#!/usr/bin/env bats
# Kill anything at any time.
load ../helpers
set -o pipefail

PAGES=120
ITEMS=(--links -e '<title>Page (?P<number>\d+)')

unbroken_run() {
	swim -q -d ../unbroken.db "${ITEMS[@]}" "$@" "$SITE/"
	snapshot ../unbroken.db >../expected
	same "$(sqlite3 ../unbroken.db 'SELECT count(*) FROM items')" $PAGES
	: >"$SERVER/log"
}

asked_at_least_or_over() {
	asked_at_least "$1" || ! kill -0 "$PID" 2>/dev/null
}

@test "killed at seeded points, stage by stage, a crawl ends as an unbroken one does" {
	serve
	reply '*' tree=$PAGES delay=0.01
	unbroken_run -j 4
	RANDOM=7
	for victim in swim-next swim-fetch swim-extract swim-mark swim all; do
		rm -f swim.db*
		: >"$SERVER/log"
		for kill in 1 2 3; do
			start swim -q -j 4 "${ITEMS[@]}" "$SITE/" 2>>../messages
			eventually asked_at_least_or_over $((kill * 25 - RANDOM % 20))
			if [ $victim = all ]; then target=-$PID; else target=$(pgrep -g "$PID" -x $victim || true); fi
			kill -9 -- "$target" 2>/dev/null || true
			finish
			[[ $status == @(0|1|137) ]] # finished before the kill, lost a stage, or killed
			eventually gone "$PID"
			# What was committed is never asked for again.
			swim-ls --state 'done' | sed "s|$SITE||" >../committed.$kill
			requests | wc -l >../mark.$kill
		done
		swim -q "$SITE/"
		snapshot | diff ../expected -
		for kill in 1 2 3; do
			same "$(requests | tail -n "+$(($(<../mark.$kill) + 1))" | grep -Fxf ../committed.$kill)" ""
		done
		printed=$(swim-ls -o tries | sort -u)
		same "$printed" 1
	done
	has "$(<../messages)" " was killed by signal 9"
}

@test "a kill costs only the requests in flight, and resuming needs no flag or wait" {
	serve
	page / /a /b /held
	page /a
	page /b
	reply /held "until=$PWD/go"
	start swim "$SITE/"
	eventually counted 'done' 3
	same "$(listed --state running)" "127.0.0.1:$PORT/held"
	kill -9 -- "-$PID"
	eventually gone "$PID"
	same "$(lease | cut -f3,6)" "$SITE/held${TAB}depth=1&try=1&rel=a"
	touch go
	swim
	requested / /a /b /held /held
}

@test "input cut at any byte commits whole groups only, also when awk ends the torn line" {
	swim-seed -d ../start.db http://a.test/{1,2,3}
	while IFS= read -r job; do
		id=$(cut -f2 <<<"$job")
		record link "$id" "/from-$id"
		record item "$id" quote - text=hello
		answer <<<"$job"
	done < <(lease -d ../start.db) >../whole
	cp ../start.db ../unbroken.db
	swim-mark -d ../unbroken.db <../whole
	size=$(stat -c %s ../whole)
	ends=$(LC_ALL=C awk '{ n += length + 1 } /^page/ { print n - 3; print n - 2; print n - 1 }' ../whole)
	for cut in $ends $(seq 1 19 "$size"); do
		pages=$(head -c "$cut" ../whole | grep -c $'\t\\.$' || true)
		for through in cat 'awk 1'; do
			cp ../start.db swim.db
			head -c "$cut" ../whole | $through | swim-mark 2>/dev/null || same $? 1
			same "$cut: $(sqlite3 swim.db "SELECT (SELECT count(*) FROM urls WHERE state = 'done'),
				(SELECT count(*) - 3 FROM urls), (SELECT count(*) FROM items)")" "$cut: $pages|$pages|$pages"
		done
	done
	swim-mark <../whole
	diff <(snapshot) <(snapshot ../unbroken.db)
}

@test "the first signal finishes what is in flight, and nothing is fetched twice" {
	serve
	page / /held /b /c
	reply /held "until=$PWD/go" 'body=<a href="/beyond">'
	page '*'
	for way in 'INT group' 'TERM swim' 'INT filter'; do
		rm -f swim.db* go
		: >"$SERVER/log"
		options=(--per-host 1)
		[ "$way" != 'INT filter' ] || options+=(--filter "mawk -f $ROOT/man/examples/stream.awk")
		start swim "${options[@]}" "$SITE/" 2>messages
		eventually asked_at_least 2
		if [ "$way" = 'TERM swim' ]; then kill -TERM "$PID"; else kill -INT -- "-$PID"; fi
		eventually grep -q 'finishing what is in flight' messages
		sleep 0.1
		touch go
		finish
		same "$status" 75
		has "$(<messages)" "to resume, run the same command again"
		same "$(listed -o state)" "done done pending pending pending"
		swim "${options[@]}" "$SITE/"
		requested / /held /b /c /beyond
	done
}

@test "jobs that wait on the rate are handed back, not waited for" {
	serve
	page '*'
	start swim --no-robots --rate 0.05 "$SITE"/{1,2,3}
	eventually counted 'done' 1
	kill -INT -- "-$PID"
	finish
	same "$status $(listed -o state,tries)" "75 done:1 pending:0 pending:0"
	requested /1
}

@test "a second signal stops at once" {
	serve
	reply / until=/never
	start swim "$SITE/" 2>messages
	eventually asked_at_least 1
	kill -TERM "$PID"
	eventually grep -q 'a second signal' messages
	sleep 0.1
	kill -TERM "$PID"
	finish
	eventually gone "$PID"
	same "$status $(listed -o state,tries)" "143 pending:0"
}

@test "when the file cannot grow, the cause is named and the crawl resumes" {
	serve
	reply '*' tree=$PAGES
	unbroken_run
	run -1 bash -c 'ulimit -f 400 && swim "$@"' - --per-host 2 "${ITEMS[@]}" "$SITE/"
	has "$output" "swim.db: disk I/O error: File too large"
	has "$output" "to resume, run the same command again"
	lacks "$output" "swim-fetch failed"
	swim -q
	snapshot | diff ../expected -
}

@test "a read-only database can be read, and a crawl names the cause" {
	serve
	swim-seed "$SITE/"
	chmod a-w swim.db
	as_user=()
	[ "$(id -u)" -ne 0 ] || as_user=(setpriv --bounding-set -dac_override)
	run -1 "${as_user[@]}" swim
	has "$output" "swim.db is read-only"
	run -0 "${as_user[@]}" swim-ls
	same "$output" "$SITE/"
	rm -f swim.db-*
	chmod a-w .
	run -0 "${as_user[@]}" swim-ls
	chmod u+w .
	same "$output" "$SITE/"
}

@test "after a kill, the run can be read though nothing can be written" {
	seq -f http://a.test/%g 1000 | swim-seed --rate 0
	start bash -c 'swim-next | sleep 60 | swim-mark'
	eventually counted running 1000
	kill -9 -- "-$PID"
	eventually gone "$PID"
	run -0 bash -o pipefail -c 'ulimit -f 32 && swim-ls | wc -l && swim-status'
	same "${lines[0]}" 1000
}

@test "a closed pipe is named, and costs no try" {
	serve
	reply '*' tree=$PAGES
	swim-seed "$SITE"/p{1..9}
	swim-next -f 2>>messages | swim-fetch 2>>messages | swim-extract 2>>messages | head -1 || statuses=("${PIPESTATUS[@]}")
	same "${statuses[0]}" 75
	has "$(<messages)" "the next stage closed the pipe"
	printed=$(swim-ls -o state,tries | sort -u)
	same "$printed" "pending${TAB}0"
	swim -q
	printed=$(swim-ls --state 'done' | wc -l)
	same "$printed" $PAGES
}

@test "output to a full disk is an error that names it" {
	swim-seed a.test
	for program in swim-next swim-ls swim-status; do
		run -1 bash -c "$program >/dev/full"
		has "$output" "No space left on device"
	done
	same "$(listed -o state)" pending
}
