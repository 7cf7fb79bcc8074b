#!/usr/bin/env bats
# How many requests swim-fetch makes at once, and how often.

load ../helpers
load fetch

@test "a host that is not loopback gets 4 requests a second, and 4 at once" {
	serve
	named=(--no-robots --resolve "site.test:$PORT:127.0.0.1")
	jobs_for "http://site.test:$PORT" 4 | swim-fetch "${named[@]}" >out
	spans_at_least 0.7 3
	same "$(meta host delay)" 0.25
	reply '*' delay=0.15
	jobs_for "http://site.test:$PORT" 8 | swim-fetch "${named[@]}" --rate 0 >out
	same "$(most_on_a_host)" 4
}

@test "a loopback host gets 16 slots, or all that -j gives, and one host record" {
	serve
	reply '*' delay=0.25
	jobs_for "$SITE" 20 | swim-fetch >out
	same "$(most_on_a_host) $(count host)" '16 1'
	reply '*' "until=$PWD/go"
	jobs_for "$SITE" 40 >list
	start swim-fetch -j 30 <list >out
	eventually asked_at_least 50
	touch go
	finish
	same "$(most_on_a_host)" 30
}

@test "hosts share the slots, so that a stalled one keeps only its part" {
	serve
	reply '127.0.0.1*' "until=$PWD/go"
	{ jobs_for "$SITE" 20; jobs_for "$OTHER" 20; } >list
	start swim-fetch -j4 --no-robots <list >out
	eventually printed page 20
	same "$(column page 3 | tr ' ' '\n' | grep -c "^$OTHER")" 20
}

@test "--total-rate spaces the requests of all hosts" {
	serve
	{ jobs_for "$SITE" 4; jobs_for "$OTHER" 4; } | swim-fetch --total-rate 20 >out
	spans_at_least 0.3 7
}

@test "the rate holds from one round to the next" {
	serve
	job "$SITE/a" | swim-fetch --rate 2 --no-robots >out
	same "$(cut -f1 out | xargs)" 'host page'
	{ grep ^host out; job "$SITE/b"; } | swim-fetch --no-robots >next
	spans_at_least 0.45
}

@test "the limits in a host record apply, unless an option is given" {
	serve
	reply '*' delay=0.05
	{ host "$SITE" 'per-host=2&jobs=3'; jobs_for "$SITE" 6; jobs_for "$OTHER" 6; } | swim-fetch >out
	same "$(most_on_a_host) $(most_in_all)" '2 3'
	{ host "$SITE" 'rate=50'; job "$SITE/"; } | swim-fetch >out
	same "$(meta host delay)" 0.02
	{ host "$SITE" 'rate=0.001'; job "$SITE/"; } | swim-fetch --rate 100 >out
	same "$(meta host delay) $(count page)" '0.01 1'
}

@test "jobs of a resting host are handed back at once, and other hosts go on" {
	serve
	{ host "$SITE" "due=$(from_now 3600)"; jobs_for "$SITE" 1; job "$OTHER/a"; } | swim-fetch >out
	same "$(meta job reason)" rest
	between "$(meta job wait)" 3580 3601
	same "$(cut -f2 "$SERVER/log" | sort -u)" 127.0.0.2
}

@test "a job whose turn is over 30 seconds off is handed back" {
	serve
	jobs_for "$SITE" 3 | swim-fetch --rate 0.01 --no-robots >out
	requested /1
	same "$(meta job reason)" 'rate rate'
	between "$(meta job wait | cut -d' ' -f1)" 90 101
}

@test "Retry-After rests the whole host, as seconds or as a date by the server's clock" {
	serve
	reply /1 status=429 'header=Retry-After: 120'
	jobs_for "$SITE" 2 | swim-fetch -j1 >out
	same "$(meta page retry-after) $(meta job reason)" '120 rest'
	between "$(meta host due)" "$(from_now 100)" "$(from_now 121)"
	reply /1 status=503 'header=Date: Sun, 06 Nov 1994 08:49:37 GMT' \
		'header=Retry-After: Sun, 06 Nov 1994 09:49:37 GMT'
	jobs_for "$SITE" 2 | swim-fetch -j1 >out
	same "$(meta page retry-after)" 3600
	requested /1 /1
}

@test "bare URLs wait out a Retry-After" {
	serve
	reply /a status=429 'header=Retry-After: 1'
	urls /a /b | swim-fetch -j1 >out
	spans_at_least 0.95
	same "$(column page 7)" '429 404'
}

@test "a request that a reused connection drops is repeated in its turn" {
	serve
	reply /a hangup times=1
	reply /a body=answer
	urls /a | swim-fetch --rate 4 >out
	same "$(column page 10) $(asked /a)" 'answer 2'
	spans_at_least 0.15
}

@test "connections that are dropped again and again cost no URL" {
	serve
	reply '*' body=answer
	for n in {1..8}; do reply "/$n" hangup times=1; done
	for n in {1..8}; do urls /ok "/$n"; done | swim-fetch -j1 | cut -f7 >out
	same "$(sort -u out)" 200
}

@test "a 503 slows the host down, and it recovers" {
	serve
	reply /1 status=503
	jobs_for "$SITE" 25 | swim-fetch -j1 >out
	[[ $(meta host slow) == '0.1 0.088 '*' 0' ]]
	same "$(meta host delay | awk '{ print $NF }')" 0
	between "$(awk -F'\t' '$3 == "/1" { first = $1 } $3 == "/5" { print $1 - first }' "$SERVER/log")" 0.25 20
}

@test "a dead origin is probed a few times, and then all its URLs fail with the cause" {
	serve
	stop_serving
	urls /{1..50} | swim-fetch >out
	same "$(meta page error | tr ' ' '\n' | uniq -c | xargs)" '50 connect'
	same "$(meta page gave-up | wc -w) $(meta page time)" '50 '
	has "$(meta page detail)" "$PORT"
}

@test "the failures of an origin count across rounds, lapse, and end with a success" {
	serve
	stop_serving
	jobs_for "$SITE" 20 | swim-fetch --no-robots >out
	same "$(meta host failures) $(meta page gave-up) $(count job)" '1  4'
	same "$(meta job reason)" 'host-down host-down host-down host-down'

	{ host "$SITE" "failures=2&failed=$(from_now -5)"; jobs_for "$SITE" 3; } >again
	swim-fetch --no-robots <again >out
	same "$(meta host failures), $(meta page gave-up), $(meta page time | wc -w)" '3, 1 1 1, 1'

	{ host "$SITE" "failures=2&failed=$(from_now -7200)"; jobs_for "$SITE" 1; } | swim-fetch >out
	same "$(meta host failures) $(meta job reason)" '1 host-down'

	serve 1 "$PORT"
	swim-fetch <again >out
	same "$(meta host failures) $(column page 7)" '0 404 404 404'
}

@test "after an outage of 503s the usual pace returns at once, unless the host refuses that" {
	serve
	export SWIM_WAIT_SCALE=0.2
	reply '*' body=x
	reply '*' status=503 times=3
	jobs_for "$SITE" 10 | swim-fetch -j1 >out
	same "$(meta host slow)" '0.02 0.04 0.08 0.02 0'
	reply '*' body=x
	reply '*' status=429 times=3
	reply /5 status=429
	jobs_for "$SITE" 6 | swim-fetch -j1 >out
	same "$(meta host slow)" '0.02 0.04 0.08 0.02 0.08 0.07'
}

@test "an origin that refuses everything gets no more requests than one that is down" {
	serve 2
	reply '*' status=403
	{
		host "$SITE" tolerate=3 && jobs_for "$SITE" 9
		host "$OTHER" tolerate=3 && jobs_for "$OTHER" 9 | sed 's/-$/follow=0/'
	} | swim-fetch --per-host 1 >out
	same "$(requests 127.0.0.1 | wc -l) $(requests 127.0.0.2 | wc -l) $(count job)" '3 9 6'
}
