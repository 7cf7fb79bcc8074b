#!/usr/bin/env bats
# What swim-fetch does when this machine runs short, and when some hosts are slow.

load ../helpers
load fetch

# AddressSanitizer maps terabytes, and keeps what is freed.
needs_plain_memory() {
	[[ $BUILD != */sanitize ]] || skip "a sanitizer's memory is not the program's"
}

@test "without a usable TMPDIR the job is handed back, and the exit status is 1" {
	serve
	head -c 40000000 /dev/zero >big
	reply /big "file=$PWD/big"
	job "$SITE/big" >list
	TMPDIR=missing run -1 bash -c 'swim-fetch --max-size 40M <list >out'
	has "$output" 'temporary file in missing: No such file'
	same "$(count page) $(meta job reason) $(meta host failures)" '0 fault '
}

@test "without descriptors the job is handed back, and the exit status is 1" {
	serve
	open_fetcher --no-robots
	job "$SITE/first" >&7
	eventually printed page 1
	prlimit --pid "$PID" --nofile=4:4
	job "$OTHER/second" >&7
	finish
	same "$status $(count page) $(meta job reason)" '1 1 fault'
	has "$(<err)" 'open files'
}

@test "without memory the exit status is 1, and no page blames the site" {
	needs_plain_memory
	serve
	head -c 15000000 /dev/zero >big
	reply /big "file=$PWD/big"
	open_fetcher --no-robots
	job "$SITE/first" >&7
	eventually printed page 1
	prlimit --pid "$PID" --as=$(($(awk '/VmSize/ { print $2 }' "/proc/$PID/status") * 1024 + 4000000))
	job "$SITE/big" >&7
	finish
	same "$status $(count page) $(<err)" '1 1 swim-fetch: out of memory'
}

@test "many brotli bodies that unpack to the limit take little memory" {
	needs_plain_memory
	serve
	head -c 16000000 /dev/zero | tr '\0' a | brotli -q 1 -w 24 >bomb
	reply '*' "file=$PWD/bomb" 'header=Content-Encoding: br' "cut=$(($(wc -c <bomb) - 2))" "hold=$PWD/go"
	open_fetcher --no-robots -j 20
	jobs_for "$SITE" 20 >&7
	eventually asked_at_least 20
	touch go
	eventually printed page 20
	between "$(awk '/VmHWM/ { print $2 }' "/proc/$PID/status")" 1 150000
}

# slow_jobs HOSTS: four jobs for each of that many names of the server's second address.
slow_jobs() {
	for n in $(seq "$1"); do
		jobs_for "http://slow$n.test:$PORT" 4
		NAMED+=(--resolve "slow$n.test:$PORT:127.0.0.2")
	done
	reply '127.0.0.2*' "until=$PWD/never"
}

@test "more hanging hosts than there are slots do not keep a healthy one waiting" {
	serve
	NAMED=()
	{ slow_jobs 140; jobs_for "$SITE" 20; } >list
	start swim-fetch --rate 0 "${NAMED[@]}" <list >out
	eventually printed page 20
	between "$(requests 127.0.0.2 | wc -l)" 1 280
}

@test "under -j, slow hosts leave slots for a quick host between its requests" {
	serve
	NAMED=()
	slow_jobs 8 >slow
	open_fetcher --no-robots -j 8 --rate 20 "${NAMED[@]}"
	jobs_for "$SITE" 20 >&7
	eventually printed page 2
	cat slow >&7
	eventually printed page 20
	same "$(requests 127.0.0.2 | wc -l)" 6
}

@test "a clock that was set back makes no wait longer than was asked for" {
	serve
	{
		host "$SITE" "due=$(from_now 3660)&time=$(from_now 3600)"
		host "$OTHER" "due=$(from_now 99999999)"
		job "$SITE/a"
		job "$OTHER/a"
	} | swim-fetch >out
	read -r set_back far < <(meta job wait)
	between "$set_back" 40 61
	between "$far" 604000 604801
}
