#!/usr/bin/env bats
# A bad night fails loudly and keeps the last good pass.
# shellcheck disable=SC2030,SC2031 # each test has its own variables
load ../helpers
set -o pipefail

RULES=(--links --item page --field title=title --per-host 1)

# A good first night on a site of 30 pages, each with an item.
good_site() {
	export SWIM_WAIT_SCALE=0.004
	serve
	reply '*' tree=30 branches=30
	swim --again -q "${RULES[@]}" "$SITE/"
	swim-export items | sort >good
}

# bad_from N KEY...: answers N more requests well, and the rest with the keys.
bad_from() {
	reply '*' tree=30 branches=30 times="$1"
	reply '*' "${@:2}"
}

recovers_unchanged() {
	reply '*' tree=30 branches=30
	run -0 swim --again -q
	same "$output" ""
	run -0 swim-diff
	same "$output" ""
	swim-export items | sort | diff good -
}

@test "a ban or a challenge leaves the URLs pending and the pages stored, two nights running" {
	good_site
	for kind in status=403 status=401 'header=cf-mitigated: challenge'; do
		for after in 0 5; do
			bad_from $after status=403 "$kind"
			for _ in 1 2; do
				run -75 swim --again -q
				[[ $output =~ "$SITE has "(refused|answered with a challenge) ]]
				counted failed 0
			done
			swim-export items 2>/dev/null | sort | diff good -
			recovers_unchanged
		done
	done
}

@test "a ban in a first crawl costs few requests, and no URL" {
	export SWIM_WAIT_SCALE=0.004
	serve
	reply '*' tree=200 branches=200 times=22
	reply '*' status=403
	run -75 swim -q --per-host 2 "$SITE/"
	counted pending 178
	[ "$(requests | wc -l)" -lt 60 ]
}

@test "a block page, empty bodies or a redirect fail the pass, and the last good one is kept" {
	good_site
	reply /login body=login
	reply '127.0.0.2*' 'body=<title>Parked</title><a href=/offer>x</a>'
	while IFS='|' read -r after cause keys; do
		IFS='|' read -ra keys <<<"$keys"
		for _ in 1 2; do
			bad_from "$after" "${keys[@]}"
			run -1 swim --again -q </dev/null
			has "$output" "the last pass lost too much: good pages went from 30 to"
			has "$output" "$cause"
			run -2 swim-diff
			swim-drop -q --old-versions
			swim-export items --previous | sort | diff good -
		done
		recovers_unchanged
	done <<-END
		0|29 are no longer linked|body=<title>Blocked</title>
		5|25 now have one title, body or redirect|body=<title>Blocked</title>
		5|25 now have one title, body or redirect|body=
		5|25 now have one title, body or redirect|status=302|header=Location: /login
		0|1 now redirect|status=302|header=Location: $OTHER/
	END
	same "$(swim-ls --match 127.0.0.2 --state 'done')" ""
}

@test "a block page is seen without bodies too, and so is a script that finds nothing" {
	good_site
	swim --again -q --bodies none --refetch
	bad_from 5 'body=<title>Blocked</title>'
	run -1 swim --again -q
	has "$output" "25 now have one title, body or redirect"
	reply '*' tree=30 branches=30
	run -1 swim --again -q --links --item page=nav --field title=title
	has "$output" "items from 30 to 0; the pages are there"
}

@test "a few honest 403s fail alone, and a site may shrink by a third" {
	good_site
	for n in 3 4 19; do reply /p$n status=403; done
	reply / tree=20 branches=30
	run -0 swim --again -q
	has "$output" "3 pages are stale"
	run -0 swim --again -q
	same "$output" ""
	same "$(listed --state failed -o status,reason,tries)" "403:http-403:1 403:http-403:1 403:http-403:1"
	run -1 swim-diff
	same "$(grep -c ^gone <<<"$output") $(swim-export items | wc -l)" "3 17"
}

@test "--max-loss sets the limit, and 100 accepts a pass that has failed" {
	good_site
	reply / tree=25 branches=30
	run -1 swim --again -q --max-loss 10
	for reader in swim-status swim-cat 'swim-ls --broken'; do
		run -0 sh -c "$reader"
		has "$output" "lost too much"
	done
	run -0 swim -q --max-loss 100
	run -1 swim-diff
	same "$(grep -c ^gone <<<"$output")" 5
}

@test "a maintenance page's validators do not outlive its night" {
	good_site
	reply / body=maintenance 'header=Last-Modified: Sat, 26 Dec 2026 00:00:00 GMT'
	run -1 swim --again -q
	reply / tree=30 branches=30
	recovers_unchanged
	same "$(header_sent / If-Modified-Since | sort -u)" -
}

@test "a bad certificate, from mid-crawl or from the start of a night, leaves the URLs pending" {
	export SWIM_WAIT_SCALE=0.004
	for name in good bad; do
		openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=$name \
			-addext subjectAltName=IP:127.0.0.1 -keyout $name.pem -out $name.crt 2>/dev/null
		cat $name.crt >>$name.pem
	done
	serve
	reply '*' tree=30 branches=30 'header=Connection: close'
	reply /p9 'body=<title>9</title>' "until=$PWD/swapped" 'header=Connection: close'
	cp good.pem "$SERVER/tls.pem"
	start swim --again -q --cacert good.crt "${RULES[@]}" "https://127.0.0.1:$PORT/" 2>errors
	eventually asked_at_least 10
	cp bad.pem "$SERVER/tls.pem" && touch swapped
	finish
	same "$status $(swim-ls --state pending | wc -l) $(swim-ls --state failed | wc -l)" '75 20 0'
	has "$(<errors)" "has shown a bad certificate"

	cp good.pem "$SERVER/tls.pem"
	swim --again -q --cacert good.crt
	swim-export items | sort >good
	same "$(wc -l <good)" 30
	cp bad.pem "$SERVER/tls.pem"
	for _ in 1 2; do
		run -75 swim --again -q --cacert good.crt
		has "$output" "has shown a bad certificate"
		swim-export items 2>/dev/null | sort | diff good -
	done
	cp good.pem "$SERVER/tls.pem"
	swim --again -q --cacert good.crt
	run -0 swim-diff
	same "$output" ""
}

@test "a refusal that says when to come back is tried again" {
	serve
	page / a
	reply /a status=403 'header=Retry-After: 1' times=1
	page /a
	SWIM_WAIT_SCALE=0.1 swim -q "$SITE/"
	counted 'done' 2
}

@test "a site that answers 429 or 503 to everything stops the crawl" {
	for status in 429 503; do
		rm -f swim.db*
		[ -n "${SITE:-}" ] || serve
		reply '*' tree=30 branches=30 times=1
		reply '*' status=$status
		SWIM_WAIT_SCALE=0.004 run -75 timeout 20 swim -q "$SITE/"
		counted pending 29
	done
}

@test "any crawl says so if most pages are alike, or if they lead to a login" {
	serve
	bad_from 1 body=Blocked
	run -0 swim -q -d one.db "$SITE/"
	has "$output" "29 of 30 pages have one and the same body"
	reply '/login?to=x' body=login
	bad_from 1 status=302 'header=Location: /login?to=x'
	run -0 swim -q -d two.db "$SITE/"
	has "$output" "29 of 31 pages redirect to $SITE/login"
	bad_from 25 status=302 'header=Location: /login?to=x'
	run -0 swim -q -d three.db -c jar "$SITE/"
	has "$output" "5 of 31 pages redirect to $SITE/login, so the session may have ended"
}

@test "under --expect a passing maintenance page is fetched once more" {
	serve
	reply '*' tree=30 branches=30 times=5
	reply '*' body=maintenance times=6
	reply '*' tree=30 branches=30
	SWIM_WAIT_SCALE=0.01 run -0 swim -q --expect '<title>Page' "${RULES[@]}" "$SITE/"
	same "$output $(swim-export items | jq -r .title | grep -c Page)" " 30"
}

@test "a POST is never sent as a probe" {
	serve
	page /order /b
	reply /b status=503
	SWIM_WAIT_SCALE=0.01 swim -q --data buy=1 "$SITE/order"
	same "$(asked /order) $(listed --state failed -o tries)" "1 3"
}

@test "a loop of rounds ends though nothing ever answers, and swim then tries again" {
	export SWIM_WAIT_SCALE=0.01
	serve
	kill -9 "$SERVER_PID"
	eventually gone "$SERVER_PID"
	swim-seed "$SITE/"
	timeout 30 sh -c 'until swim-status -q; do swim-next | swim-fetch | swim-extract | swim-mark; done'
	same "$(listed -o state,reason)" failed:connect
	serve 2 "$PORT"
	page /
	swim -q
	counted 'done' 1
}

# A good first night on a list of 20 pages of different lengths, which have no items.
good_list() {
	serve
	for n in {1..20}; do
		reply "/p$n" "body=$(printf "%0${n}d" 0)"
		echo "$SITE/p$n"
	done >list
	swim --again -q - <list
}

@test "a login page that names the page asked for is one page, also two redirects away" {
	good_list
	for way in login sso; do
		for n in {1..20}; do
			reply "/p$n" status=302 "header=Location: /$way?next=p$n"
			reply "/sso?next=p$n" status=302 "header=Location: /login?next=p$n"
			reply "/login?next=p$n" "body=Log in to see p$n"
		done
		run -1 swim --again -q
		has "$output" "good pages went from 20 to 0; of those pages, 20 now have one title, body or redirect"
	done
	for n in {1..20}; do reply "/p$n" status=302 "header=Location: /login?next=p$n"; done
	run -0 swim -q -d first.db - <list
	has "$output" "20 of 20 pages redirect to $SITE/login"
}

@test "pages that move with their queries are not lost" {
	serve
	reply '*' body=page
	swim --again -q "$SITE/old?id="{1..4}
	for n in {1..4}; do reply "/old?id=$n" status=301 "header=Location: /new?id=$n"; done
	run -0 swim --again -q
}

@test "a block page with an id of its own fails the pass, but a new footer does not" {
	good_list
	for n in {1..20}; do reply "/p$n" "body=$(printf "%0${n}d" 0) footer"; done
	run -0 swim --again -q
	for n in {1..20}; do reply "/p$n" "body=Access is denied. Your request has the id $((100 + n))"; done
	run -1 swim --again -q
	has "$output" "20 now have one title, body or redirect"
}
