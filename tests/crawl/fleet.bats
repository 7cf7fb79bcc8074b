#!/usr/bin/env bats
# swim-fleet, with two real sshd on loopback.
# shellcheck disable=SC2016 # the workers expand these commands
load ../helpers
load ../cluster/site
set -o pipefail

# Starts the workers a and b, and sets FLEET to a command that reaches them.
workers() {
	local name
	export HOME=$BATS_TEST_TMPDIR TMPDIR=$BATS_TEST_TMPDIR
	unset "${!XDG_@}" PARALLEL_HOME
	FLEET=(swim-fleet --ssh "ssh -F $HOME/ssh/config")
	for name in a b; do
		start "$ROOT/tests/cluster/worker" "$HOME/ssh" "$name" </dev/null
		disown "$PID"
	done
	eventually test -s ~/ssh/a.pid -a -s ~/ssh/b.pid
}

# crawl ARGUMENT...: starts the loop of rounds, with these for swim-fleet. It exits 0 if the run is
# then finished, and 75 if not.
crawl() {
	start bash -c 'while swim-next -n 10000 | "$@" | swim-mark --fail-empty; do :; done; swim-status -q' - \
		"${FLEET[@]}" "$@" 2>>messages
}

# cut_off NAME: kills that worker's sshd and its connections, but not what they run.
cut_off() {
	local sshd pid all
	sshd=$(<~/ssh/"$1".pid)
	all=$sshd
	for pid in $(pgrep -P "$sshd"); do all+=" $pid $(pgrep -P "$pid" sshd || true)"; done
	# shellcheck disable=SC2086 # one word for each
	kill -9 $all
}

# Before a worker's command, this leaves the id of its process group in its home.
TELL='ps -o pgid= $$ | tr -d " " >group; '

jobs_for() {
	local url
	for url; do record job "id-$url" "$url" - - -; done
}

@test "two workers find what one machine does, each host at its rate" {
	four_hosts 8
	workers
	swim-seed --rate 10 "${SEEDS[@]}"
	crawl -S a,b "swim-fetch -A \$WORKER | $EXTRACT"
	finish
	same "$status $(<messages)" "0 "
	same "$(requests | wc -l)" 32
	same "$(agents | cut -d' ' -f2 | sort -u | paste -sd' ')" "a b"
	each_host_spans 0.26 3
	same_as_alone
	same "$(find ~ -name hit -o -name 'tmp.*')" ""
}

@test "a host name's jobs and host records go to one worker, whatever the scheme and port" {
	workers
	{
		record host - https://x.test:8443 rate=1 - .
		jobs_for http://x.test/ https://x.test:8443/ 'http://u@x.test?y.test' \
			'http://[::1]:1/' 'http://[::1]:2/' 'http://[::2]/'
		printf 'X.test/typed\r\n\n# comment\n'
		record other kind
	} >round
	run -0 "${FLEET[@]}" -S ' a, b,' "tee got | awk '{ print /^job|^host/ ? \$0 : \"job\" \"\\t-\" }'" <round
	same "$(grep -ci '[/@]x.test\|^x.test' ~/ssh/[ab]/got | cut -d: -f2 | sort | paste -sd' ')" "0 5"
	same "$(grep -c '::1' ~/ssh/[ab]/got | cut -d: -f2 | sort | paste -sd' ')" "0 2"
	same "${lines[0]} ${#lines[@]}" "other${TAB}kind 9"
}

@test "groups come home whole and at once, and a torn one not at all" {
	workers
	cat >~/ssh/talk <<-'END'
		say() { for n; do printf 'item\t%s\t-\t-\tn=%0100000d\n' "$WORKER$n" 0; done; }
		say 1 2 1 2
		until [ -e ../go ]; do sleep 0.02; done
		printf 'page\t%s\t.\n' "${WORKER}1"
		until [ -e ../end ]; do sleep 0.02; done
		printf 'page\t%s\ttorn, and ended by awk\n' "${WORKER}2"
		printf 'job\t%s\ttorn' "${WORKER}2"
	END
	jobs_for http://{x,y}.test/{1,2} >round
	start "${FLEET[@]}" -S a,b 'sh ../talk' <round >out 2>messages
	touch ~/ssh/go
	eventually awk 'END { exit NR != 6 }' out
	touch ~/ssh/end
	finish
	same "$status" 75
	same "$(cut -f1,2 out | tr '\t' : | paste - - - -d' ' | sort)" \
		"item:a1 item:a1 page:a1"$'\n'"item:b1 item:b1 page:b1"
	has "$(<messages)" "swim-fleet: b:${TAB}jobs that did not come back: 1 of 2"
}

@test "killing a worker in mid-round loses nothing, doubles no item and keeps the rate" {
	four_hosts 12
	workers
	swim-seed --rate 10 "${SEEDS[@]}"
	crawl -S a,b "$TELL$STAGES"
	eventually asked_at_least 16
	kill -9 -- "-$(<~/ssh/b/group)"
	cut_off b
	finish
	same "$status" 0
	has "$(<messages)" "swim-fleet: b:"
	lacks "$(<messages)" "swim-fleet: a:"
	lacks "$(<messages)" "swim-mark"
	printed=$(swim-ls -o tries | sort -u)
	same "$printed" 1
	each_host_spans 0.26 3
	same_as_alone
}

@test "a lone host reaches the one worker that lives, and with none the loop ends" {
	serve
	page /
	workers
	cut_off b
	swim-seed "$SITE/"
	crawl -S b,b
	finish
	same "$status" 75
	has "$(<messages)" "swim-fleet: b:${TAB}jobs that did not come back: 1 of 1 (exit status 255)"
	has "$(<messages)" "no worker sent anything back"
	same "$(listed -o state,tries)" pending:0
	crawl -S b,b,a,b
	finish
	same "$status" 0
	requested /
}

@test "a worker stops when its connection or swim-fleet dies, though it has nothing to write" {
	serve
	page '*'
	workers
	jobs_for {"$SITE","$OTHER"}/{1..100} >round
	start "${FLEET[@]}" -S a,b "${TELL}swim-fetch --rate 2 | sort" <round >/dev/null 2>&1
	eventually test -s ~/ssh/a/group -a -s ~/ssh/b/group
	eventually asked_at_least 2
	cut_off b
	eventually gone "$(<~/ssh/b/group)"
	run -1 gone "$(<~/ssh/a/group)"
	kill -9 -- "-$PID"
	eventually gone "$(<~/ssh/a/group)"
	run -1 asked_at_least 20
}

@test "on a signal, the workers hand back what they have not started" {
	serve
	page '*'
	workers
	jobs_for "$SITE"/{1..20} >round
	start "${FLEET[@]}" -S a 'swim-fetch --rate 1 | swim-extract' <round >out
	eventually asked_at_least 1
	kill -INT -- "-$PID"
	finish
	same "$status $(grep -c '^page\|^job' out)" "75 20"
	same "$(grep -c ^page out)" "$(requests | wc -l)"
}

@test "with swim-spool the bodies stay on the workers, and the database says where" {
	serve
	reply '127.0.0.1/' body='<p>one</p>'
	reply '127.0.0.2/' body='<p>two</p>'
	workers
	swim-seed "$SITE/" "$OTHER/"
	swim-next | "${FLEET[@]}" -S a,b "$STAGES | swim-spool pages.warc.gz" | tee home | swim-mark
	lacks "$(<home)" '<p>'
	same "$(zcat ~/ssh/[ab]/pages.warc.gz | grep -ao '<p>.*</p>' | sort | paste -sd' ')" \
		'<p>one</p> <p>two</p>'
	printed=$(swim-cat | grep -o 'warc-file=[^&]*' | sort -u | wc -l)
	same "$printed" 2
	swim-status -q
}

@test "the examples of swim-fleet(1) work, and follow the site on the next night" {
	serve 6
	page '*'
	reply 127.0.0.1/ 'body=<title>Old</title><a href=/old>link</a>'
	reply 127.0.0.2/ status=301 "header=Location: http://127.0.0.3:$PORT/"
	page 127.0.0.3/ /three "http://127.0.0.4:$PORT/"
	workers
	examples "$ROOT/man/swim-fleet.1" | sed "s,https://example.org,$SITE,; s,https://shop.example,$OTHER,
		s,swim-fleet,& --ssh 'ssh -F $HOME/ssh/config'," >recipes
	printf '%s\n' "$SITE/" "$OTHER/" "http://127.0.0.6:$PORT/" >urls
	sh -e recipes
	same "$(for n in 1 2 3 4; do requests 127.0.0.$n | sort | paste -sd' '; done)" \
		$'/ / / /old /old /old\n/\n/ /three\n/'
	same "$(swim-cat -d spool.db | grep -c warc-file=)" 2
	reply 127.0.0.1/ 'body=<title>New</title><a href=/new>link</a>'
	sh -e recipes
	for db in swim.db spool.db; do
		same "$(swim-export -d $db items | jq -r .title)" New
		same "$(listed -d $db --state 'done')" "127.0.0.1:$PORT/ 127.0.0.1:$PORT/new"
	done
	same "$(swim-ls -d part0.db --state 'done' | cut -d/ -f3- | sed "s/:$PORT//" | sort | paste -sd' ')" \
		"127.0.0.1/ 127.0.0.1/new 127.0.0.3/ 127.0.0.3/three"
	same "$(listed -d part1.db --state 'done')" "127.0.0.2:$PORT/ 127.0.0.6:$PORT/ 127.0.0.4:$PORT/"
	same "$(asked /three) $(<new)" "2 "
}

@test "the recipe that splits a list gives each host to one database, however it is spelled" {
	printf '%s\n' a.test/1 a.test/2 WWW.A.test/3 http://a.test:81/ z.test/1 www.z.test/2 Z.test >urls
	examples "$ROOT/man/swim-fleet.1" | grep '^half=\|^swim-seed -d part' | sh -e
	same "$(swim-ls -d part0.db --state pending | grep -o '[az].test' | uniq -c | xargs)" "3 z.test"
	same "$(swim-ls -d part1.db --state pending | grep -o '[az].test' | uniq -c | xargs)" "4 a.test"
}

@test "the recipe that splits a list counts the pages that only the other database links to" {
	serve 4
	page '*'
	page 127.0.0.1/ "$OTHER/known" "$OTHER/orphan" "http://127.0.0.4:$PORT/unlisted"
	page 127.0.0.2/ /known
	printf '%s\n' "$SITE/" "$OTHER/" >urls
	examples "$ROOT/man/swim-fleet.1" | sed -n '/^half=/,$ { p; /^swim-status/ q }' >recipe
	run -0 sh -e recipe
	has "$output" "URLs left out, and listed in missed: 1"
	same "$(<missed)" "$OTHER/orphan"
	sed -n '/^while crawl/,$ p' recipe | cat recipe <(echo 'cp missed new; hand_over') - | sh -e
	same "$(<missed)$(requests 127.0.0.4)$(asked /orphan)" 1
}

@test "stored pages pass in batches that fit in memory, and a dead worker loses only its own" {
	workers
	cut_off b
	{
		record host - http://x.test rate=1 'Disallow: /?a&lease=0.001' .
		perl -e 'print "link\t$_\t/\npage\t$_\thttp://x.test/$_\t", "x" x 1e6, "\t.\n" for 1 .. 54'
	} >round
	# No process has room for the round twice over, and no file has room for it once.
	limited() { (ulimit -v 100000 -f 20000 && "$@" <round >back); }
	run -75 limited "${FLEET[@]}" -S a,a,b 'cut -f1-3 | sed "s/$/\t./"'
	lacks "$output" "swim-fleet: a:"
	lost=$(awk '/did not come back/ { n += $9 } END { print n }' <<<"$output")
	[ "$lost" -le 22 ]
	same "$(grep -c ^link back) $(grep -c ^page back)" "54 $((54 - lost))"
	same "$(awk '$1 == "link" { open[$2] = 1 } $1 == "page" && !open[$2]--' back)" ""
}

@test "a worker that hangs with its connection open is given up after --lease, and stopped" {
	serve
	page '*'
	workers
	swim-seed "$SITE/" "$OTHER/"
	start bash -c 'swim-next --lease 2 | "$@" | swim-mark; exit "${PIPESTATUS[1]}"' - \
		"${FLEET[@]}" -S a,b "${TELL}[ \$WORKER = a ] || sleep 600; $STAGES" 2>messages
	eventually gone "$PID"
	finish
	same "$status $(swim-ls -o state,tries | sort | xargs)" "75 done 1 pending 0"
	has "$(<messages)" "swim-fleet: b:${TAB}given up, since nothing came back within --lease (2 s)"
	eventually gone "$(<~/ssh/b/group)"
}

@test "a parallel that is not GNU's is named as the cause" {
	mkdir bin
	printf '%s\n' '#!/bin/sh' 'echo "parallel [OPTIONS] command -- arguments"; exit 1' >bin/parallel
	chmod +x bin/parallel
	PATH=$PWD/bin:$PATH run -1 swim-fleet -S a --ssh false <<<http://a.test/
	same "$output" "swim-fleet: $PWD/bin/parallel is not GNU parallel; install the package named parallel"
}

@test "wrong usage is refused, and an empty round reaches nobody" {
	run -2 swim-fleet
	has "$output" "name the workers"
	run -2 swim-fleet -S
	run -2 swim-fleet -S a --work
	run -2 swim-fleet -S a swim-fetch -k
	run -2 swim-fleet -S a swim-fetch swim-extract
	has "$output" "quote it"
	run -0 swim-fleet -S a --ssh 'touch reached #' </dev/null
	same "$output$(ls)" ""
	run -0 swim-fleet --version
	same "$output" "$(swim-next --version | sed s/next/fleet/)"
}

@test "the command arrives as it was typed, whatever the worker's login shell" {
	export HOME=$BATS_TEST_TMPDIR TMPDIR=$BATS_TEST_TMPDIR
	# sshd hands its last argument to the login shell. Here the worker's name is that shell.
	printf '%s\n' '#!/bin/sh' 'shift $(($# - 2)); exec setsid -w "$1" -c "$2"' >login
	chmod +x login
	command=$'! false && printf %s \'a\\b "$c" \\\\0 !d\' >typed\n\tcat'
	for shell in tcsh bash dash; do
		rm -f typed
		jobs_for http://a.test/ | swim-fleet --ssh ./login -S $shell "$command" >back
		same "$(<back)" "$(jobs_for http://a.test/)"
		same "$(<typed)" 'a\b "$c" \\0 !d'
	done
}

@test "a worker renders pages, hash routes and all" {
	needs_browser
	serve
	workers
	reply / 'body=<body><script>document.write(`<h1>at ${location.hash}</h1><a href="#/next"></a>`)</script>'
	swim-seed --hash-routes "$SITE/"
	crawl -S a 'swim-render $([ "$(id -u)" != 0 ] || echo --no-sandbox) | swim-extract --links --field h=h1'
	finish
	same "$status" 0
	printed=$(swim-export items | jq -r .h | paste -sd,)
	same "$printed" "at,at #/next"
}

@test "an outage of every host costs the workers no page" {
	serve 4
	reply '*' tree=8 branches=20
	SEEDS=(http://127.0.0.{1..4}:"$PORT"/)
	workers
	swim-seed --rate 0 "${SEEDS[@]}"
	reply '*' tree=8 branches=20 times=4
	reply '*' status=502 times=60
	until swim-status -q; do
		SWIM_WAIT_SCALE=0.05 crawl -S a,b "swim-fetch | $EXTRACT"
		finish
		[[ $status == @(0|75) ]]
	done
	same_as_alone
}

@test "a pass through the fleet ends as a first crawl would, though it is killed" {
	workers
	PAGES=8 run -0 python3 "$ROOT/tests/tools/nights.py" "${NIGHTS_SEED:-1}" 2 "until swim-status -q; do
		swim-next | ${FLEET[*]@Q} -S a,b 'swim-fetch | swim-extract --links --item row=.row --field price=b' |
		swim-mark; done" --links --item row=.row --field price=b
}

@test "through nights of trouble, the fleet's rows are tonight's or are counted as stale" {
	workers
	run -0 python3 "$ROOT/tests/tools/trouble.py" "${NIGHTS_SEED:-1}" 6 "until swim-status -q; do
		swim-next | ${FLEET[*]@Q} -S a,b \"swim-fetch | swim-extract \$*\" | swim-mark; done"
}
