#!/usr/bin/env bats
# man/examples/spark.py on a real cluster of two executors: `make test-cluster`.
# shellcheck disable=SC2016 # the executors expand these commands
load ../helpers
load site

# The shell's parent is a Python worker, whose parent's parent is the executor.
TELL='up() { ps -o ppid= "$1" | tr -d " "; }; executor=$(up "$(up $PPID)"); '

submit() {
	start "$ROOT/tests/cluster/submit" 2 "$TELL$1" >messages 2>&1 </dev/null
}

@test "two executors find what one machine does, each host at its rate" {
	four_hosts 12
	swim-seed --rate 10 "${SEEDS[@]}"
	submit "swim-fetch -A pid\$executor | $EXTRACT"
	finish
	cat messages
	same "$status $(requests | wc -l)" "0 48"
	same "$(agents | cut -d' ' -f2 | sort -u | wc -l)" 2
	each_host_spans 0.26 3
	same_as_alone
}

@test "killing an executor in mid-round loses nothing, doubles no item and keeps the rate" {
	four_hosts 12
	swim-seed --rate 4 "${SEEDS[@]}"
	submit "echo \$executor >'$PWD/executor'; $STAGES"
	until asked_at_least 16 || gone "$PID"; do sleep 0.05; done
	has "$(ps -o args= "$(<executor)")" CoarseGrainedExecutorBackend
	kill -9 "$(<executor)"
	finish
	cat messages
	same "$status" 0
	has "$(<messages)" "did not come back"
	same "$(swim-ls -o tries | sort -u)" 1
	each_host_spans 0.7 3
	same_as_alone
}

@test "a command that fails on every job ends the crawl, and its jobs stay pending" {
	swim-seed http://a.test/
	submit '! grep ^job'
	finish
	cat messages
	has "$(<messages)" "3 rounds in a row failed"
	same "$status $(listed -o state,tries)" "1 pending:0"
}

@test "a header or a proxy that the executors would not get is refused" {
	four_hosts 1
	swim-seed "${SEEDS[@]}"
	SWIM_HEADER='X-Key: secret' submit "$STAGES"
	finish
	same "$status $(requests | wc -l)" "2 0"
	has "$(<messages)" "--conf spark.executorEnv.SWIM_HEADER="
	lacks "$(<messages)" secret
	https_proxy=$SITE submit "$STAGES"
	finish
	same "$status $(requests | wc -l)" "2 0"
}
