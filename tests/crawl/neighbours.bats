#!/usr/bin/env bats
# Pipelines that share a host, and what other users of the machine can see.
# shellcheck disable=SC2016 # the inner shells expand these
load ../helpers
set -o pipefail

A=http://a.test

@test "a dead pipeline's host rests for one interval" {
	swim-seed --rate 0.5 $A/
	start bash -c 'swim-next | sleep 60 | swim-mark'
	eventually counted running 1
	kill -9 -- "-$PID"
	eventually gone "$PID"
	killed=$(date +%s.%N)
	due=$(swim-next | cat | grep -o 'due=[0-9.]*')
	awk -v due="${due#due=}" -v killed="$killed" 'BEGIN { exit !(due >= killed + 1.99) }'
}

@test "a host that is not on loopback gets 4 requests a second unless told otherwise" {
	serve
	reply '*' tree=6 branches=6
	swim -q --resolve "a.test:$PORT:127.0.0.1" "$A:$PORT/"
	spans_at_least 0.95 4
	swim-seed -d round.db $A/{1..100}
	same "$(lease -d round.db | wc -l)" 80
}

@test "a fetcher that outlives its swim-next keeps its host, as does one whose lock file is gone" {
	serve
	reply '*' body=ok
	for upset in kill rm; do
		rm -f swim.db* && : >"$SERVER/log"
		swim-seed --rate 10 "$SITE"/{1..20}
		start bash -c 'swim-next | swim-fetch | swim-mark'
		eventually sh -c 'swim-ls --state done | grep -q .'
		if [ $upset = kill ]; then kill -9 "$(pgrep -g "$PID" -x swim-next)"; else rm swim.db-lock; fi
		swim -q
		same "$(requests | wc -l)" 20
		spans_at_least 0.85 10
	done
}

@test "a round's jobs go to nobody else while its swim-mark is late" {
	swim-seed $A/
	export -f answer
	start bash -o pipefail -c 'swim-next | answer | { until [ -e go ]; do sleep 0.02; done; swim-mark; }'
	eventually counted running 1
	sleep 1.2
	run -75 swim-next
	touch go
	finish
	same "$status" 0
	counted 'done' 1
}

@test "a pipeline that waits for a stopped one names its process" {
	swim-seed $A/
	start bash -c 'swim-next | sleep 60 | swim-mark'
	eventually counted running 1
	holder=$(pgrep -g "$PID" -x swim-next)
	kill -STOP "$holder"
	SWIM_WAIT_SCALE=0.1 start swim -q 2>../messages
	eventually grep -q "waiting for process $holder" ../messages
}

@test "secrets leave the command line at the start" {
	serve
	reply '*' "until=$PWD/never"
	start swim -q -uann:secret -H 'Token: secret' --cookie=id=secret "http://bob:secret@127.0.0.1:$PORT/"
	eventually asked_at_least 1
	has "$(ps -o args= -g "$PID")" swim-fetch
	lacks "$(ps -o args= -g "$PID")" secret
}

@test "a URL that was known is decided on again after the run's rules change under a live swim-mark" {
	swim-seed $A/1 $A/2
	lease >jobs.tsv
	mkfifo input
	start sh -c 'swim-mark <input'
	exec 7>input
	for n in 1 2; do
		job=$(grep "/$n$TAB" jobs.tsv)
		{ record link "$(cut -f2 <<<"$job")" "$A/x?id=1" && answer <<<"$job"; } >&7
		eventually counted 'done' $n
		swim-seed --strip-param id </dev/null
	done
	exec 7>&-
	finish
	same "$status" 0
	same "$(listed --state pending)" "a.test/x?id=1 a.test/x"
}

@test "hosts whose jobs stay out leave room in a stream for another" {
	swim-seed --rate 0 </dev/null
	for host in a b c d; do
		seq -f "http://$host.test/%g" 5000 | swim-seed
		[ $host != a ] || start bash -c 'swim-next -f | cat >jobs.tsv'
		eventually grep -qs "//$host.test/" jobs.tsv
	done
	eventually sh -c '[ "$(grep -c //d.test/ jobs.tsv)" -ge 100 ]'
}
