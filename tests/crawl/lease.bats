#!/usr/bin/env bats
# Who holds which jobs, silence, and several pipelines on one file.
load ../helpers
set -o pipefail

A=http://a.test

@test "a live pipeline's jobs go to nobody else, and a dead one's at once" {
	swim-seed --rate 0 $A/1 $A/2 http://b.test/
	start bash -c 'swim-next -n 1 | { cat >held; sleep 60; } | swim-mark'
	eventually test -s held
	same "$(lease | cut -f3)" http://b.test/
	run -1 swim-drop default
	has "$output" "stop it first"
	kill -9 -- "-$PID"
	eventually gone "$PID"
	printed=$(swim-ls -o tries | sort -u)
	same "$(lease | wc -l) $printed" "3 0"
}

@test "detached leases outlive swim-next, until they expire or are taken back" {
	swim-seed --rate 0 $A/
	swim-next --detach 1h >jobs.tsv
	same "$(listed -o state)" running
	run -75 swim-next
	has "$output" "nothing is due before"
	swim-redo --detached
	swim-next --detach 0.2 | cmp - jobs.tsv
	eventually counted pending 1
	answer <jobs.tsv | swim-mark
	swim-status -q
}

@test "a job that does not come back stays pending, behind the others, and is counted" {
	swim-seed --rate 0 $A/1 $A/2 $A/3
	swim-next -n 2 2>messages | grep -v $A/1 | answer | swim-mark
	has "$(<messages)" "1 job did not come back"
	same "$(listed $A/1 -o state,tries,reason)" "pending:0:did not come back"
	same "$(lease | cut -f3 | paste -sd' ')" "$A/3 $A/1"
}

@test "a dropped job is counted even when swim-mark starts late and ends at once" {
	swim-seed $A/
	swim-next 2>messages | grep nothing | { cat && swim-mark; } || same "${PIPESTATUS[*]}" "0 1 0"
	has "$(<messages)" "1 job did not come back"
}

@test "the loop in rounds ends when a filter drops everything" {
	swim-seed $A/
	run -3 bash -c "swim-next | grep nothing | swim-mark --fail-empty"
	has "$output" "a stage dropped their records"
	run -75 swim-status -q
}

@test "-f gives up on a stage that buffers, and what that held is still committed" {
	swim-seed $A/
	statuses=$(swim-next -f --lease 0.3 2>messages | sort | answer | swim-mark || echo "${PIPESTATUS[*]}")
	same "$statuses" "75 0 0 0"
	has "$(<messages)" "a stage buffers"
	swim-status -q
}

@test "-f gives up on a stage that reads nothing, though the pipe is full" {
	seq -f "$A/%0500g" 1000 | swim-seed --rate 0
	start bash -c '{ swim-next -f --lease 0.3; echo $? >status; } | sleep 60'
	eventually test -s status
	same "$(<status)" 75
	counted pending 1000
}

@test "-f notices that its reader has gone while it has nothing to write" {
	swim-seed $A/
	run -75 bash -c 'set -o pipefail; swim-next -f | head -1'
	has "$output" "closed the pipe"
}

@test "a seed added by SQL joins a crawl that is going on" {
	serve
	reply / "until=$PWD/go"
	page /added
	start swim "$SITE/"
	eventually asked_at_least 1
	sqlite3 -cmd '.timeout 5000' swim.db "INSERT INTO seed(url) VALUES ('$SITE/added')"
	eventually counted 'done' 1
	touch go
	finish
	same "$status" 0
	requested / /added
}

@test "eight pipelines started together on a new file fetch each URL once" {
	serve 3
	reply '*' tree=8
	seeds=(http://127.0.0.{1,2,3}:"$PORT"/)
	for _ in $(seq "${REPEATS:-4}"); do
		rm -f swim.db*
		: >"$SERVER/log"
		pids=()
		for _ in 1 2 3 4; do
			start swim -q "${seeds[@]}" 2>>messages
			pids+=("$PID")
			start bash -o pipefail -c \
				'swim-seed "$@" && swim-next -f | swim-fetch | swim-extract | swim-mark' - "${seeds[@]}" 2>>messages
			pids+=("$PID")
		done
		for pid in "${pids[@]}"; do wait "$pid"; done
		same "$(grep -v 'adding the site' messages)" ""
		same "$(grep -v robots.txt "$SERVER/log" | cut -f2,3 | sort | uniq -u | wc -l)" 24
		counted 'done' 24
	done
}

@test "a reader that is stuck on its pipe does not keep the log from being emptied" {
	seq -f "$A/%0200g" 3000 | swim-seed
	start bash -c 'swim-ls | { head -1 >begun; sleep 60; }'
	eventually test -s begun
	swim-seed $A/more
	same "$(sqlite3 swim.db 'PRAGMA wal_checkpoint(TRUNCATE)')" "0|0|0"
}

@test "a host's rate holds across rounds, restarts and pipelines" {
	serve
	page '*'
	swim-seed --rate 10 "$SITE"/{1..12}
	for _ in 1 2 3; do swim-next -n 1 | swim-fetch | swim-mark; done
	start swim
	eventually asked_at_least 6
	kill -9 -- "-$PID"
	eventually gone "$PID"
	swim -q &
	swim -q
	wait $!
	counted 'done' 12
	spans_at_least 0.26 3
}

@test "with -f, a slow host delays no other" {
	serve
	reply '127.0.0.1*' "until=$PWD/go"
	reply '127.0.0.2*' tree=100
	start swim "$SITE"/{1..300} "$OTHER/"
	eventually counted 'done' 100
	printed=$(swim-ls --state 'done' | grep -c "$OTHER")
	same "$printed" 100
}

@test "time spent suspended is not silence" {
	swim-seed --rate 0 $A/
	start bash -c '{ swim-next -f --lease 2; echo $? >status; } | { head -2 >held; cat; } | swim-mark'
	eventually grep -qs ^job held
	kill -STOP -- "-$PID"
	sleep 2.1
	kill -CONT -- "-$PID"
	sleep 0.1
	answer <held | swim-mark
	finish
	same "$(<status) $status" "0 0"
}

@test "a wait for another program's transaction is announced" {
	swim-seed $A/1
	start sqlite3 swim.db 'BEGIN IMMEDIATE' '.shell touch locked; sleep 60'
	locker=$PID
	eventually test -e locked
	start swim-seed $A/2 2>messages
	eventually grep -q 'waiting for another program' messages
	kill -- "-$locker"
	finish
	same "$status $(listed)" "0 a.test/1 a.test/2"
}
