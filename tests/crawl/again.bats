#!/usr/bin/env bats
# Passes: what --again requests, keeps and lets go.
# shellcheck disable=SC2030,SC2031 # each test has its own variables
load ../helpers
set -o pipefail

RULES=(--links --item row=.row --field name=h3 --field price=b)

# product NAME PRICE [KEY=VALUE...]: serves /NAME with one item, and with its price as its ETag.
product() {
	reply "/$1" "body=<div class=row><h3>$1</h3><b>$2</b></div>" "etag=\"$2\"" "${@:3}"
}

shop() {
	export SWIM_WAIT_SCALE=0.01
	serve
	page / a b c d
	for name in a b c d; do product $name 1; done
}

# night [OPTION...]: a pass that must succeed. What it said is in $output.
night() {
	: >"$SERVER/log"
	run -0 swim --again -q "${RULES[@]}" "$@" "$SITE/"
}

items() {
	swim-export items "$@" 2>/dev/null | jq -r '.name + .price' | sort | xargs
}

# changes [OPTION...]: swim-diff's list on one line.
changes() {
	{ swim-diff "$@" 2>/dev/null || [ $? -eq 1 ]; } | sed "s|\t$SITE||" | sort | xargs
}

@test "what is delisted leaves the exports unasked, is gone once, and comes back" {
	shop
	night
	page / a b c e
	product e 5
	night
	same "$output" ""
	requested / /a /b /c /e
	same "$(items) $(changes)" "a1 b1 c1 e5 added/e changed/ gone/d"
	same "$(items --previous)" "a1 b1 c1 d1"
	same "$(listed --state skipped -o url,reason)" "${SITE#http://}/d:unlinked"
	night
	same "$(changes)" ""
	page / a b c d e
	night
	same "$(items) $(changes)" "a1 b1 c1 d1 e5 added/d changed/"
}

@test "an unchanged page costs a 304 and meets the new rules; --refetch sends no conditions" {
	shop
	night
	RULES=(--links --item row=.row --field name=b --field price=h3)
	night
	same "$(header_sent /a If-None-Match) $(items)" '"1" 1a 1b 1c 1d'
	same "$(changes)|$(changes --compare items)" "|changed/a changed/b changed/c changed/d"
	night --refetch
	same "$(header_sent /a If-None-Match)" -
	night
	same "$(header_sent /a If-None-Match)" '"1"'
}

@test "without --again a finished run says when it finished, and names the option" {
	shop
	night
	run -0 swim
	[[ $output =~ "already finished".*"that was at 20"[-0-9T:]+"Z; to crawl it again, add --again" ]]
}

@test "a page with no lasting answer keeps its version and its children, and is counted" {
	shop
	page /a x
	product x 7
	night
	reply /a status=500
	reply /b status=503
	product x 8
	night
	has "$output" "2 pages are stale"
	same "$(items) $(changes)" "b1 c1 d1 x8 changed/x"
	run -1 swim-diff
	has "$output" "2 pages are stale"
	run -1 swim-diff --failures
	has "$output" "failing$TAB$SITE/a"
	night
	same "$(changes --failures)" ""
	product b 2
	night
	same "$(changes --failures)" "changed/b recovered/b"
}

@test "a seed that is stale, or not yet published, does not stop the nightly recipe" {
	shop
	night
	reply / status=500
	product a 2
	night
	same "$(changes)" changed/a
	rm swim.db*
	reply / status=404
	run -1 swim --again -q "${RULES[@]}" "$SITE/"
	night
	same "$output" ""
	page /
	night
	same "$(changes)" added/
}

@test "--older-than takes recent pages from the store, unless a sitemap says otherwise" {
	shop
	map() { reply /sitemap.xml type=application/xml "body=<urlset><url><loc>$SITE/b</loc><lastmod>$1</lastmod></url></urlset>"; }
	map 2001-01-01
	night --sitemaps
	product a 2
	product b 2
	night --sitemaps --older-than 1h
	requested /sitemap.xml
	same "$(items)" "a1 b1 c1 d1"
	map 2999-01-01
	night --sitemaps --older-than 1h
	requested /sitemap.xml /b
	same "$(items)" "a1 b2 c1 d1"
	night --sitemaps --older-than 0
	same "$(items)" "a2 b2 c1 d1"
}

@test "one page that the command cannot read stops no crawl, and its change is told later" {
	shop
	cat >x <<-'END'
		#!/bin/sh
		case $SWIM_URL in */b) [ ! -e broken ] || exit 3;; esac
		sed -n 's|.*<h3>\(.*\)</h3><b>\(.*\)</b>.*|{"name":"\1","price":"\2"}\n|p'
	END
	chmod +x x
	RULES=(--links -x ./x)
	night
	touch broken
	product b 2
	night
	has "$output" "1 stored but not extracted"
	same "$(items) $(changes --compare items)" "a1 b1 c1 d1 "
	rm broken
	night
	same "$(changes --compare items)" changed/b

	touch broken
	product b 3
	reply / "body=<a href=b>b</a>" etag=1
	night --max-loss 100
	for _ in 1 2; do
		swim-redo --older-than 0
		: >"$SERVER/log"
		product b $RANDOM
		run -0 swim -q "${RULES[@]}"
		requested / /b
	done
}

@test "trying failures again between two nights repeats no change" {
	shop
	reply /d status=404
	night
	product a 2
	night
	same "$(changes)" changed/a
	swim-redo
	product b 2
	night
	same "$(changes)" changed/b
	swim-redo
	swim-redo --older-than 0
	swim -q
	same "$(changes)" ""
}

@test "a filter that drops stored pages costs a full fetch, and no page" {
	shop
	night
	swim-seed --again </dev/null
	until swim-status -q; do
		swim-next 2>/dev/null | sed /^page/d | swim-fetch | swim-extract "${RULES[@]}" | swim-mark || true
	done
	same "$(items) $(header_sent /a If-None-Match | xargs)" "a1 b1 c1 d1 - 1 -"
}

@test "swim-drop frees what is unlinked, so the file stays flat" {
	shop
	for n in 1 2 3 4; do
		page / a b "n$n"
		product "n$n" $n
		night
		swim-drop -q --old-versions
	done
	same "$(sqlite3 swim.db 'SELECT count(*) FROM urls; SELECT count(*) FROM responses; SELECT count(*) FROM item' | xargs)" "4 4 3"
	same "$(swim-status --json | jq -c '[.done, .skipped]')" "[4,0]"
}

@test "a wrong option is refused before a pass begins" {
	shop
	night
	before=$(snapshot)
	for wrong in --max-loss=101 --max-loss=half --older-than=soon --exclude='(' --item='row=[' -e'('; do
		run -2 swim --again "$wrong"
	done
	run -2 swim --refetch
	has "$output" "needs --again"
	same "$(snapshot)" "$before"
}

@test "--max-host-pages is a budget for each host" {
	serve
	reply '*' tree=30
	reply 127.0.0.2/robots.txt 'body=User-agent: *
Disallow: /p1$'
	run -0 swim --max-host-pages 5 "$SITE/" "$OTHER/"
	[[ $output =~ "skipped: "[0-9]+" max-host-pages, 1 robots; swim-ls --state skipped" ]]
	same "$(requests 127.0.0.1 | wc -l) $(requests 127.0.0.2 | wc -l)" "5 5"
	swim -q --max-host-pages 7
	same "$(requests 127.0.0.1 | wc -l) $(requests 127.0.0.2 | wc -l)" "7 7"
}

@test "large files move with their database, and swim-drop removes those that nothing needs" {
	serve
	head -c 9000 /dev/zero >one
	reply /file type=application/zip file="$PWD/one" etag=1
	reply /cut type=application/zip file="$PWD/one" 'header=ETag: "c"' ranges cut=5000 times=1
	reply /cut hangup
	mkdir here
	(cd here && swim -q --max-size 1K --large-files big --tries 1 --give-up 0 "$SITE"/{file,cut})
	mv here there
	cd there
	swim-cat --body "$SITE/file" | cmp - ../one
	echo more >>../one
	reply /file type=application/zip file="$PWD/../one" etag=2
	swim --again -q
	[ ! -e ../here ]
	same "$(find big -type f | wc -l)" 4
	run -0 swim-drop --old-versions
	has "$output" "3 files of --large-files removed"
	cmp big/* ../one
}

@test "the first pass over a database from before passes is right, also in the middle of its crawl" {
	serve
	reply http://frozen.test/robots.txt status=404
	reply '*' body=new
	page http://frozen.test/ /p1 /p2 /fresh
	for release in "$ROOT"/tests/released/format-[12]; do
		rm -f swim.db*
		zcat "$release/swim.db.gz" >swim.db
		mkdir -p handlers && ln -sf /bin/true handlers/later
		swim-redo --detached
		run -1 swim --again -q --proxy "$SITE"
		has "$output" "are no longer linked"
		same "$(swim-export pages 2>/dev/null | jq -r .url | grep -c '/p[0-9]')" 70
		swim -q --max-loss 100 --proxy "$SITE"
		same "$(sqlite3 swim.db "SELECT DISTINCT substr(url, 19) FROM pages WHERE method = 'GET' ORDER BY 1" | xargs)" \
			"/ /busy /fresh /leased /p1 /p2 /waiting"
	done
}

@test "a page that robots.txt now forbids is gone, once" {
	shop
	night
	reply /robots.txt type=text/plain $'body=User-agent: *\nDisallow: /b'
	night
	run -1 swim-diff
	same "$output" "gone$TAB$SITE/b"
	run -1 swim-diff --key name
	same "$(jq -r '.change + .key' <<<"$output")" goneb
	night
	run -0 swim-diff
}

@test "--older-than asks again for a page that is stale" {
	shop
	night
	reply /b status=500
	night
	night --older-than 1h
	has "$output" "1 page is stale"
	product b 2
	night --older-than 1h
	same "$(items)" "a1 b2 c1 d1"
}

@test "a page that does not match --expect is counted each night, whatever its validators say" {
	shop
	reply / 'body=<h3>Shop</h3><a href=a></a><a href=b></a><a href=c></a><a href=d></a>'
	night --expect '<h3>' --per-host 1
	reply /b body=Sorry 'etag="sorry"'
	for age in 0 0 1h; do
		night --expect '<h3>' --per-host 1 --older-than $age
		has "$output" "1 page did not match --expect"
	done
}
