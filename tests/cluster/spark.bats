#!/usr/bin/env bats
# man/examples/spark.py on a real cluster of two executors: `make test-cluster`.
# shellcheck disable=SC2016 # the executors expand these commands
load ../helpers
load site

# Finds the executor among the shell's ancestors.
TELL='executor=$$; until [ "$(ps -o comm= $executor)" = java ]; do
	executor=$(ps -o ppid= $executor | tr -d " "); done; '

submit() {
	start "$ROOT/tests/cluster/submit" 2 "$TELL$1" "${@:2}" >messages 2>&1 </dev/null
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

@test "an executor that hangs is given up after --lease, and its command is stopped" {
	four_hosts 2
	swim-seed "${SEEDS[@]}"
	submit "if mkdir '$PWD/once'; then ps -o pgid= \$\$ >'$PWD/group'; sleep 600; fi; $STAGES" --lease 20
	finish
	cat messages
	same "$status $(requests | wc -l)" "0 8"
	has "$(<messages)" "nothing came back within --lease"
	eventually gone "$(tr -d ' ' <group)"
	same_as_alone
}

@test "a later pass follows the site, and one that fails makes spark.py fail" {
	four_hosts 4
	swim --again -q "${SEEDS[@]}"
	page 127.0.0.1/p2 /new
	page /new
	swim-seed --again
	submit 'swim-fetch | swim-extract'
	finish
	same "$status $(swim-ls --state 'done' | wc -l)" "0 17"
	reply '*' status=404
	swim-seed --again
	submit 'swim-fetch | swim-extract'
	finish
	cat messages
	same "$status" 1
	has "$(<messages)" "swim-status: the last pass lost too much"
}

@test "a connection without the password gets no job, and its records are not stored" {
	four_hosts 1
	swim-seed "${SEEDS[@]}"
	port=$(python3 -S -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
	submit "touch '$PWD/begun'; until [ -e '$PWD/go' ]; do sleep 0.05; done; $STAGES" --port "$port"
	until [ -e begun ] || gone "$PID"; do sleep 0.05; done
	exec 7<>"/dev/tcp/127.0.0.1/$port"
	{ printf '%031d\n' 0 && record page - "$SITE/stray" - - - 200 text/html - body .; } >stray
	cat stray >&7
	same "$(cat <&7 2>/dev/null)" ""
	touch go
	finish
	same "$status $(swim-ls | wc -l)" "0 4"
}

@test "a round larger than Spark's heaps is stored, and each page is requested once" {
	TMPDIR=$PWD "$ROOT/tests/cluster/trial.py" spark 6000
}
