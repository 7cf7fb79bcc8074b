#!/usr/bin/env bats
# The database among other programs: moved, locked, read-only, copied, or of an older format.
load ../helpers
set -o pipefail

A=http://a.test

format_1() {
	zcat "$ROOT/tests/released/format-1/swim.db.gz" >swim.db
}

format() {
	sqlite3 swim.db 'PRAGMA user_version'
}

# Runs a command with no more right to write than the files' modes give.
unprivileged() {
	if [ "$(id -u)" -eq 0 ]; then setpriv --bounding-set -dac_override "$@"; else "$@"; fi
}

@test "a database that is deleted or moved in mid-crawl is an error" {
	serve
	reply '*' tree=100000 delay=0.02
	for removal in 'rm swim.db' 'mv swim.db moved.db'; do
		rm -f swim.db* && : >"$SERVER/log"
		start swim -q "$SITE/" 2>../messages
		eventually asked_at_least 5
		$removal
		finish
		same "$status" 1
		has "$(<../messages)" "swim.db was deleted, moved or replaced"
	done
}

@test "swim-status reads while another program holds the write lock" {
	swim-seed $A/
	sqlite3 swim.db "INSERT INTO seed (url) VALUES ('$A/waiting')"
	start sqlite3 swim.db 'BEGIN IMMEDIATE' '.shell touch locked; sleep 60'
	eventually test -e locked
	printed=$(timeout 20 swim-status --json | jq .pending)
	same "$printed" 1
}

@test "a reader without write access leaves no file behind" {
	swim-seed $A/
	rm swim.db-lock
	chmod a-w swim.db
	printed=$(unprivileged swim-ls)
	same "$printed $(echo *)" "$A/ swim.db"
}

@test "a copy by VACUUM INTO is crawled in WAL mode" {
	swim-seed -d first.db $A/
	sqlite3 first.db "VACUUM INTO 'swim.db'"
	visit $A/
	same "$(sqlite3 swim.db 'PRAGMA journal_mode')" wal
}

@test "only one program at a time commits with a checkpoint" {
	swim-seed $A/
	start python3 -c 'import fcntl, sqlite3, time
held = open("swim.db-lock", "r+")
fcntl.lockf(held, fcntl.LOCK_EX, 1, 1 << 50)
keep = sqlite3.connect("swim.db"); keep.execute("SELECT * FROM urls").fetchall()
open("locked", "w"); time.sleep(60)'
	eventually test -e locked
	before=$(stat -c %s swim.db)
	seq -f "$A/%0300g" 10000 | swim-seed
	same "$(stat -c %s swim.db)" "$before"
}

@test "format 1 moves up whole, but not for --dry-run or a reader that cannot write" {
	format_1
	swim --dry-run >/dev/null
	same "$(format)" 1
	rm -f swim.db-*
	chmod a-w swim.db
	unprivileged "$ROOT/tests/released/read" | diff "$ROOT/tests/released/format-1/printed" -
	rm -f swim.db-*
	chmod u+w swim.db
	same "$(format)" 1
	swim-seed --data a=1 http://frozen.test/
	same "$(format) $(sqlite3 swim.db 'SELECT count(*), count(data) FROM urls')" "4 78|1"
}

@test "a kill in mid-migration leaves format 1 as it was" {
	format_1
	before=$(snapshot)
	for write in 1 5 12; do
		run -137 strace -o /dev/null -P "$PWD/swim.db-wal" -e trace=pwrite64 \
			-e inject=pwrite64:signal=KILL:when=$write swim-seed $A/
		same "$(format) $(snapshot)" "1 $before"
	done
}

@test "a file on which an older release is crawling is read, and not migrated" {
	format_1
	start python3 -c 'import fcntl, time
held = open("swim.db-lock", "a+")
fcntl.lockf(held, fcntl.LOCK_SH, 1, 9)
open("locked", "w"); time.sleep(60)'
	eventually test -e locked
	run -1 swim-seed $A/
	has "$output" "an older swim is crawling swim.db"
	printed=$(swim-ls | wc -l)
	same "$printed $(format)" "77 1"
}

@test "a clock that is set back makes no wait longer" {
	swim-seed $A/ http://b.test/
	lease | grep $A | answer 429 retry-after=2 | swim-mark
	sqlite3 swim.db 'UPDATE run SET clock = clock + 3600000; UPDATE host SET due = due + 3600000 WHERE due;
		UPDATE site SET ready = ready + 3600000; UPDATE request SET due = due + 3600000 WHERE due'
	visit http://b.test/
	same "$(lease | cut -f3)" $A/
}
