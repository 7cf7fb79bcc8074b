#!/usr/bin/env bats
# A URL fails only for its own fault. The waits before retries and probes are scaled down.
load ../helpers
set -o pipefail

scale_waits() {
	export SWIM_WAIT_SCALE=$1
}

# The pages of a chain, or of a wide site, and an unbroken run's results in ../expected.
site() {
	scale_waits 0.05
	SHAPE=(tree="$1" branches="$2")
	serve
	reply '*' "${SHAPE[@]}"
	swim -q -d ../unbroken.db "$SITE/"
	snapshot ../unbroken.db >../expected
}

# outage AFTER LENGTH KEY...: answers AFTER requests well, the next LENGTH with the keys, then well.
outage() {
	rm -f swim.db*
	: >"$SERVER/log"
	reply '*' "${SHAPE[@]}" times="$1"
	reply '*' "${@:3}" times="$2"
}

like_unbroken() {
	snapshot | diff ../expected -
}

# The server's port refuses connections until `serve 2 "$PORT"`.
stop_server() {
	kill -9 "$SERVER_PID"
	eventually gone "$SERVER_PID"
}

is_down() {
	swim-status 2>/dev/null | grep -q 'down'
}

@test "an outage on a chain fails no URL, whatever its kind" {
	site 6 1
	for kind in status=502 status=504 status=521 status=429 short; do
		outage 3 6 $kind
		swim -q "$SITE/"
		like_unbroken
	done
	outage 3 5 delay=1
	swim -q -m 0.3 "$SITE/"
	like_unbroken
}

@test "a wide site that is down gets only probes, and its URLs keep their tries" {
	site 200 200
	for kind in status=502 hangup; do
		outage 20 0
		reply '*' $kind
		SWIM_WAIT_SCALE=0.01 run -75 swim --per-host 2 "$SITE/"
		[[ $output =~ "$SITE has been down since 20"[-0-9T:]+"Z; 180 of its URLs wait" ]]
		lacks "$output" finished
		printed=$(swim-ls --state pending -o tries | sort -u && swim-status --json | jq -r '.down[].origin')
		same "$printed" $'0\n'"$SITE"
		[ "$(requests | wc -l)" -lt 50 ]
		reply '*' "${SHAPE[@]}"
		swim -q
		like_unbroken
	done
}

@test "refused connections are waited out, also across a kill" {
	site 60 3
	reply '*' "${SHAPE[@]}" delay=0.02
	start swim -q --per-host 2 --wait "$SITE/"
	crawler=$PID
	eventually asked_at_least 75
	stop_server
	eventually is_down
	kill -9 -- "-$crawler"
	eventually gone "$crawler"
	start swim -q --wait "$SITE/"
	crawler=$PID
	sleep 0.3
	serve 2 "$PORT"
	finish "$crawler"
	same "$status" 0
	like_unbroken
}

@test "rounds and filters wait out an outage too" {
	site 30 30
	outage 5 30 status=503
	swim-seed "$SITE/"
	until swim-status -q; do
		swim-next 2>/dev/null | swim-fetch | swim-extract | swim-mark || same "${PIPESTATUS[*]}" "75 0 0 0"
	done
	like_unbroken
	outage 5 12 status=502
	swim -q --wait --filter swim-extract "$SITE/"
	like_unbroken
}

@test "when every host or the proxy goes at once, hosts that were never asked lose nothing" {
	scale_waits 0.05
	serve
	for kind in hangup status=502 refuse; do
		rm -f swim.db*
		reply '*' body=ok
		swim -q --rate 0 --proxy "$SITE" http://first.test/
		if [ $kind = refuse ]; then stop_server; else reply '*' $kind; fi
		start swim -q --wait --proxy "$SITE" http://h{1..30}.test/
		eventually sh -c 'swim-status | grep -q "the network, the resolver or the proxy may be down"'
		crawler=$PID
		reply '*' body=ok
		[ $kind != refuse ] || serve 2 "$PORT"
		finish "$crawler"
		printed=$(swim-ls -o state | sort | uniq -c | xargs)
		same "$status $printed" "0 31 done"
	done
}

@test "a run in which nothing has ever answered exits 1, and the same command then gets all" {
	scale_waits 0.05
	serve
	stop_server
	printf '%s\n' "$SITE"/{a,b} "$OTHER/c" >list
	run -1 swim - <list
	has "$output" "could not fetch $SITE/a: connect"
	same "$(listed -o state)" "pending pending pending"
	serve 2 "$PORT"
	reply '*' status=502
	run -1 swim - <list
	reply '*' body=ok
	swim -q - <list
	same "$(listed -o state)" "done done done"
}

@test "pages that are always broken fail after their tries, and a busy site needs few probes" {
	site 100 100
	for n in {20..59}; do reply "/p$n" status=500; done
	: >"$SERVER/log"
	swim -q "$SITE/"
	printed=$(swim-ls --state failed -o tries,reason | sort | uniq -c | xargs)
	same "$printed" "40 3 http-500"
	counted 'done' 60
	same "$(requests | grep -c '^/p[2-5][0-9]$')" 120
	[ "$(requests | wc -l)" -lt 200 ]
}

@test "a dead outside host is a broken link, and one that goes down is unchecked" {
	scale_waits 0.05
	serve 4
	page / http://127.0.0.2:"$PORT"/{1..20} "http://127.0.0.3:$PORT/x" "http://127.0.0.4:$PORT/"
	reply '127.0.0.2*' body=ok times=1
	reply '127.0.0.2*' status=502
	reply '127.0.0.3*' hangup
	reply 127.0.0.4/robots.txt status=502
	swim -q --check-external --per-host 1 "$SITE/"
	printed=$(swim-ls --state failed -o reason | sort | uniq -c | xargs)
	same "$printed" "20 host-down 1 network"
	printed=$(swim-ls --state failed -o reason,url | grep -v host-down)
	same "$printed" "network${TAB}http://127.0.0.3:$PORT/x"
}

@test "--give-up fails the URLs of a host that stays down, and 0 charges every try" {
	site 5 5
	outage 1 0
	reply '*' status=502
	run -0 swim --give-up 0.2 "$SITE/"
	has "$output" "its URLs were given up"
	same "$(listed --state failed -o reason)" "host-down host-down host-down host-down"
	reply '*' "${SHAPE[@]}"
	swim-redo
	swim -q
	like_unbroken
	outage 1 0
	reply '*' status=502
	swim -q --give-up 0 "$SITE/"
	same "$(listed --state failed -o reason,tries) $(requests | wc -l)" "http-502:3 http-502:3 http-502:3 http-502:3 13"
}

@test "--give-up fails nothing while it is the network that is down" {
	scale_waits 0.01
	swim-seed --rate 0 --give-up 0.001 http://first.test/
	visit http://first.test/
	swim-seed http://new.test/
	for _ in {1..6}; do lease | answer 0 error=connect | swim-mark; done
	same "$(listed -o state)" "done pending"
}

@test "outages, resets, stalls, cut bodies and kills, mixed by a seed, lose nothing" {
	scale_waits 0.02
	ITEMS=(--links -e '<title>Page (?P<number>\d+)' -m 1 --tries 5 --per-host 3 --wait)
	serve
	reply '*' tree=120
	swim -q -d ../unbroken.db "${ITEMS[@]}" "$SITE/"
	snapshot ../unbroken.db >../expected
	: >"$SERVER/log"
	RANDOM=11
	faults=(hangup short status=502 status=504 delay=2 raw=HTTP/1.1)
	for _ in {1..12}; do
		reply '*' tree=120 times=$((4 + RANDOM % 8))
		fault=${faults[RANDOM % 6]}
		if [ "$fault" = delay=2 ]; then length=2; else length=$((RANDOM % 3 ? 2 : 14)); fi
		reply '*' "$fault" times="$length"
	done
	reached=0
	for victim in swim-fetch swim-mark swim-next swim-extract swim; do
		start swim -q "${ITEMS[@]}" "$SITE/" 2>/dev/null
		eventually asked_at_least $((reached += 10 + RANDOM % 10))
		kill -9 "$(pgrep -g "$PID" -x $victim)" 2>/dev/null || kill -9 "$PID"
		finish
		[[ $status == @(1|137) ]] # it lost a stage, or was killed
		eventually gone "$PID"
	done
	swim -q --wait "$SITE/"
	like_unbroken
}

@test "while the resolver is down no new host fails, and a name that does not exist then does" {
	scale_waits 0.02
	swim-seed --rate 0 http://first.test/
	visit http://first.test/
	swim-seed http://{good,gone}.test/
	for _ in {1..5}; do lease | answer 0 error=dns | swim-mark; done
	same "$(listed -o state,tries)" "done:1 pending:0 pending:0"
	while swim-next >jobs.tsv && grep -q ^job jobs.tsv; do
		{ sed /gone/d jobs.tsv | answer && sed '/gone/!d' jobs.tsv | answer 0 error=dns; } | swim-mark
	done
	same "$(listed -o state,tries,reason)" "done:1:- done:1:- failed:3:dns"
}

@test "hosts that answer over open connections do not show that the resolver is up" {
	scale_waits 0.02
	swim-seed --rate 0 http://first.test/
	visit http://first.test/
	swim-seed http://new.test/
	for n in {1..8}; do
		swim-seed "http://first.test/$n"
		sleep 0.07
		lease >jobs.tsv
		awk '/new.test|probe=1/' jobs.tsv | answer 0 error=dns >pages.tsv
		awk '!/new.test|probe=1/' jobs.tsv | answer >>pages.tsv
		swim-mark <pages.tsv
		swim-seed "http://first.test/$n/more"
		visit "http://first.test/$n/more"
	done
	same "$(listed http://new.test/ -o state,tries)" pending:0
	printed=$(swim-status)
	has "$printed" "the resolver"
	until swim-status -q; do lease | answer | swim-mark; done
	counted 'done' 18
}

@test "a URL's last try comes between two good answers" {
	site 2 1
	: >"$SERVER/log"
	reply /p1 status=500
	swim -q "$SITE/"
	same "$(requests | paste -sd' ')" "/ /p1 /p1 / /p1 /"
}

@test "an outage ends though the page that is probed stays broken" {
	site 2 1
	reply / tree=2 branches=1 times=1
	reply / status=500
	reply /p1 status=502 times=2
	SWIM_WAIT_SCALE=0.01 timeout 20 swim -q --wait "$SITE/"
	like_unbroken
}

@test "pages that bring their host down fail, and their neighbours do not" {
	site 30 30
	reply /p3 status=502 crash=0.3
	reply /p4 hangup crash=0.3
	SWIM_WAIT_SCALE=0.02 timeout 60 swim -q --wait --tries 2 "$SITE/"
	printed=$(swim-ls --state failed | sort | xargs)
	same "$printed" "$SITE/p3 $SITE/p4"
	counted 'done' 28
}

@test "a request that was sent during an outage costs no try when it fails after it" {
	scale_waits 0.02
	swim-seed --rate 0 --tries 1 http://first.test/
	visit http://first.test/
	swim-seed http://{early,late}.test/
	swim-next --detach 60 >jobs.tsv
	grep early jobs.tsv | answer 0 error=connect | swim-mark
	lease | answer 0 error=connect | swim-mark
	lease | answer | swim-mark
	grep late jobs.tsv | answer 0 error=timeout | swim-mark
	same "$(listed http://late.test/ -o state,tries)" pending:0
}
