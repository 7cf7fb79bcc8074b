#!/usr/bin/env bats
# Trouble stays where it is: the pages that it strikes are stale, and the rest is tonight's.
# shellcheck disable=SC2030,SC2031,SC2154 # each test has its own variables, and bats sets stderr
load ../helpers

RULES=(--visit a.next --item row=.row --field name=b --detail a.more --field price=.price --per-host 1)

# product NUMBER [PRICE] [CLASS]
product() {
	reply "/p$1" "body=<title>Product $1</title><p class=${3:-price}>${2:-10}"
}

# A listing of two pages, with six products on each.
shop() {
	export SWIM_WAIT_SCALE=0.002
	serve 3
	local n rows=('' '')
	for n in {1..12}; do
		product "$n"
		rows[n > 6]+="<p class=row><b>n$n</b><a class=more href=/p$n></a>"
	done
	reply / "body=<title>One</title>${rows[0]}<p><a class=next href=/two></a>"
	reply /two "body=<title>Two</title>${rows[1]}"
}

# night STATUS [ARGUMENT...]: a pass, on the day that $DAY says. What it said is in $output.
night() {
	: >"$SERVER/log"
	FAKETIME_DONT_FAKE_MONOTONIC=1 run "-$1" faketime -f "+${DAY:-0}d" swim --again -q "${@:2}"
}

prices() {
	swim-export items 2>/dev/null | jq -r .price | sort | uniq -c | xargs
}

@test "a pass does not outlive its night" {
	shop
	night 0 "${RULES[@]}" "$SITE/"
	product 1 11
	reply /p9 status=429 'header=Retry-After: 600'
	DAY=1 night 75
	run -2 swim-diff
	same "$(prices)" '12 10'
	product 1 12
	product 9
	DAY=2 night 0
	has "$output" 'was not finished, and its pages are old by now, so a new one begins'
	same "$(prices)" '11 10 1 12'
	same "$(sqlite3 swim.db 'SELECT verdict FROM passes' | xargs)" 'good unfinished good'
}

@test "one site that is down, also for robots.txt, holds up no other, and mails one line" {
	shop
	reply / body=one
	night 0 --depth 0 "$SITE/" "$OTHER/"
	reply 127.0.0.1/ body=two
	reply 127.0.0.2/robots.txt status=503
	for DAY in 1 2 3; do
		night 0
		same "${#lines[@]}" 1
		has "$output" "1 page is stale on $OTHER since $(date -ud tomorrow +%F)"
		has "$output" 'its robots.txt answers 503'
		swim-diff --failures >>listed || true
	done
	same "$(<listed)" "changed$TAB$SITE/"$'\n'"failing$TAB$OTHER/"
}

@test "if the site that is down has most of the pages, the status is 75 each night" {
	shop
	page 127.0.0.2/
	night 0 "$SITE/" "$OTHER/"
	for path in / /robots.txt; do reply "127.0.0.1$path" status=503; done
	for DAY in 1 3; do
		night 75
		has "$output" 503
	done
}

@test "a field or a kind of item that is lost fails the pass, and the export stays the good one" {
	shop
	night 0 "${RULES[@]}" "$SITE/"
	for n in {2..12}; do product "$n" 10 cost; done
	night 1
	has "$output" "the values of the field 'price' of the items 'row' went from 12 to 1"
	has "$output" 'swim-learn --repair'
	run -1 --separate-stderr swim-export items
	has "$stderr" 'this is the last good pass'
	same "$(prices)" '12 10'
	night 1 "${RULES[@]}" --field other=h9 "$SITE/"
	night 0 "${RULES[@]/=.price/=.price, .cost}" "$SITE/"
	same "$(prices)" '12 10'

	reply / "body=$(printf '<i>%s</i>' {1..20} && printf '<u>%s</u>' {1..6})"
	set -- -d kinds.db --item many=i --field n=. --item few=u --field n=. "$SITE/"
	night 0 "$@"
	reply / "body=$(printf '<i>%s</i>' {1..20})<u>1</u>"
	night 1 "$@"
	has "$output" "the items 'few' went from 6 to 1"
}

@test "a block page late in the night changes no row, and what it links to is not kept" {
	shop
	night 0 "${RULES[@]}" --links "$SITE/"
	for n in {1..12}; do
		reply "/p$n" "body=<title>Denied</title><a href=/captcha></a>id $((n ** n))"
		[ "$n" -gt 8 ] || reply "/p$n" "body=<title>Product $n</title><p class=price>10" times=1
	done
	page /captcha
	night 0
	has "$output" "4 pages are stale on $SITE since"
	same "$(prices) $(swim-ls --state 'done' | grep -c captcha)" '12 10 0'
	run -0 swim-diff
	for n in {1..12}; do product "$n"; done
	night 0
	same "$output" ''
}

@test "pages that look alike for a moment are asked for again, and delisted ones are believed" {
	shop
	night 0 "${RULES[@]}" "$SITE/"
	for n in 1 2 3; do
		product "$n" 11
		reply "/p$n" 'body=<title>Busy</title>' times=1
	done
	night 0
	same "$output$(prices)" '9 10 3 11'
	for n in 1 2 3 4; do reply "/p$n" 'body=<title>No longer sold</title>'; done
	night 0
	same "$output$(prices) $(asked /p1)" '4 8 10 2'
	night 0
	same "$output$(asked /p1)" 1
}

@test "a list whose pages all become one block page fails, also with one page on each host" {
	shop
	for n in 1 2 3; do reply "127.0.0.$n/" "body=<title>Site $n</title>"; done
	night 0 --depth 0 "http://127.0.0."{1..3}":$PORT/"
	for n in 1 2 3; do reply "127.0.0.$n/" "body=<title>Access denied</title>$((10 ** n))"; done
	night 1
	has "$output" 'good pages went from 3 to 0'
	night 0 --max-loss 100
	has "$(swim-cat --body "$SITE/")" denied
}

@test "a block page is noticed behind swim-spool" {
	shop
	spooled() {
		swim-seed --again --depth 0 "$SITE/p"{1..12}
		swim-next -f | swim-fetch | swim-spool spool | swim-mark
	}
	spooled
	for n in {1..12}; do reply "/p$n" "body=<title>Denied</title>$n"; done
	run -1 spooled
	has "$output" 'good pages went from 12 to 0'
}

@test "one of two sites that is blocked is stale each night, until it is accepted" {
	shop
	night 0 "${RULES[@]}" "$SITE/" "$OTHER/"
	reply 127.0.0.2/ 'body=<title>Denied</title>'
	reply 127.0.0.1/p1 'body=<title>Product 1</title><p class=price>11'
	for _ in 1 2; do
		night 0
		has "$output" "14 pages are stale on $OTHER since"
		has "$output" 'its good pages went from 14 to 0'
		same "$(prices)" '23 10 1 11'
	done
	swim -q --max-loss 100
	same "$(prices)" '11 10 1 11'
}

@test "a hub or a sitemap that answers 403 is stale for a night, and is believed on the next" {
	shop
	reply /sitemap.xml type=application/xml "body=<urlset><url><loc>$SITE/listed</loc></url></urlset>"
	page /listed
	night 0 "${RULES[@]}" --sitemaps --max-loss 70 "$SITE/"
	for path in /two /sitemap.xml; do reply $path status=403; done
	night 0
	has "$output" '2 pages are stale'
	same "$(prices) $(asked /listed)" '12 10 1'
	night 0
	same "$output$(prices) $(asked /listed)" '6 10 0'
}

@test "pages that keep answering 500 are no good pages" {
	shop
	night 0 "${RULES[@]}" --tries 1 "$SITE/"
	for n in {1..12}; do reply "/p$n" status=500; done
	for _ in 1 2; do
		night 1
		has "$output" '12 failed with http-500'
	done
}

@test "a hub that now says nofollow is named as the cause" {
	shop
	night 0 "$SITE/"
	reply /two 'body=<title>Two</title><meta name=robots content=nofollow><a href=/p7></a>'
	night 0
	has "$output" "6 pages are gone, since $SITE/two"
}

@test "--older-than lets a crawl take several nights, and still obeys robots.txt, dates and the clock" {
	shop
	map() { reply /sitemap.xml type=application/xml "body=<urlset><url><loc>$SITE/p1</loc><lastmod>$1</lastmod></url></urlset>"; }
	map 2001-01-01
	set -- --sitemaps --older-than 7d "$SITE/"
	night 0 "$@"
	map 2002-01-01
	reply /robots.txt type=text/plain $'body=User-agent: *\nDisallow: /p2'
	night 0 "$@"
	requested /sitemap.xml /p1
	same "$(listed -o state,reason "$SITE/p2")" skipped:robots
	DAY=30 night 0 "$@"
	night 0 "$@"
	same "$(asked /p3)" 1
}

@test "an unchanged site under a budget has no changes" {
	serve 2
	reply '*' tree=200 branches=8
	for _ in 1 2 3 4; do
		night 0 --max-pages 50 "$SITE/" "$OTHER/"
		[ ! -e once ] || same "$(swim-diff)" ''
		touch once
	done
	counted 'done' 50
}

@test "a 304 updates the stored headers, and may end in a coding" {
	serve
	reply /1 type=application/json 'body=[1]' 'etag="a"'
	reply /2 type=application/json 'body=[2]'
	night 0 "$SITE/1"
	reply /1 'raw=HTTP/1.1 304 Not Modified'$'\r\nETag: "a-zstd"\r\nLink: </2>; rel=next\r\nConnection: close\r\n\r\n'
	night 0
	requested /1 /2
}

@test "an older file that is put back is fetched, though its server's 304 has no validator" {
	mkdir site
	echo good >site/a.txt
	touch -d '3 days ago' site/a.txt
	start python3 -uc 'import http.server as h, socketserver as s, os
os.chdir("site")
server = s.TCPServer(("127.0.0.1", 0), h.SimpleHTTPRequestHandler)
print(server.server_address[1])
server.serve_forever()' >port 2>log
	eventually test -s port
	url=http://127.0.0.1:$(<port)/a.txt
	night 0 "$url"
	night 0
	grep -q ' 304 ' log
	mv site/a.txt saved
	echo maintenance >site/a.txt
	night 0
	night 0
	mv saved site/a.txt
	night 0
	same "$(swim-cat --body "$url")" good
}

@test "a chain of imports ends, and says so" {
	serve
	reply / 'body=<link rel=stylesheet href=/0.css>'
	for n in {0..30}; do reply "/$n.css" type=text/css "body=@import '/$((n + 1)).css';"; done
	night 0 --page-requisites --depth 0 "$SITE/"
	has "$output" '1 requisite is skipped as nested'
	counted 'done' 17
}

@test "a host that is down half of the time loses no URL" {
	export SWIM_WAIT_SCALE=0.05
	serve
	reply '*' tree=121 branches=120 flap=0.1
	reply / tree=121 branches=120 times=1 # a site that has never answered only gets its tries
	run -0 swim -q --rate 80 --wait "$SITE/"
	counted 'done' 121
}

@test "a block that strikes only the pages of a new site publishes no empty row" {
	shop
	night 0 "${RULES[@]}" "$SITE/"
	for path in '' q1 q2 q3; do reply "127.0.0.2/$path" 'body=<title>Access denied</title>'; done
	reply 127.0.0.2/ "body=<title>One</title>$(printf '<p class=row><b>m</b><a class=more href=/q%s></a>' 1 2 3)" times=1
	DAY=1 night 0 "${RULES[@]}" "$SITE/" "$OTHER/"
	has "$output" "3 URLs are failing, with no page stored, on $OTHER"
	same "$(prices)" '12 10'
}

# chain: five listings of two rows, each of which links only to the next.
chain() {
	local n
	for n in 1 2 3 4 5; do
		reply "/$n" "body=<title>Page $n</title><p class=row><b>a$n</b><p class=row><b>b$n</b><p>$( ((n == 5)) ||
			echo "<a class=${1:-next} href=/$((n + 1))></a>")"
	done
}
CHAIN=(--visit a.next --item row=.row --field name=b)

@test "a block, a login or an empty page in a chain of listings loses no row on its first night" {
	serve
	reply /login 'body=<title>Log in</title>'
	local trouble
	for trouble in 'body=<title>Access denied</title>' body= 'status=302|header=Location: /login'; do
		chain
		night 0 "${CHAIN[@]}" "$SITE/1"
		IFS='|' read -ra trouble <<<"$trouble"
		reply /4 "${trouble[@]}"
		reply /5 "${trouble[@]}"
		night 0
		has "$output" "2 pages are stale on $SITE"
		same "$(swim-export items | wc -l)" 10
	done
	night 0
	same "$output $(swim-export items | wc -l)" ' 6'
}

@test "any refusal of a good page is stale for a night, but a 404 or a 410 is believed at once" {
	serve
	local code
	for code in 400 402 451; do
		chain
		night 0 "${CHAIN[@]}" "$SITE/1"
		reply /4 status=$code
		night 0
		has "$output" "the server answers $code. That is believed if the next pass gets the same"
		same "$(swim-export items | wc -l)" 10
	done
	night 0
	same "$output $(swim-export items | wc -l)" ' 6'
	reply /3 status=410
	night 0
	same "$output $(swim-export items | wc -l)" ' 4'
}

@test "errors or pages with no items are believed only while the site serves another page" {
	shop
	local trouble n
	for trouble in status=404 'body=<title>Shop</title>Busy, id '; do
		for n in {1..12}; do reply "/p$n" 'body=<title>Shop</title><p class=price>10'; done
		night 0 "${RULES[@]}" "$SITE/"
		for n in {1..12}; do
			reply "/p$n" "body=gone" "${trouble/id /id $n}"
			[ "$n" -gt 8 ] || reply "/p$n" 'body=<title>Shop</title><p class=price>10' times=1
		done
		night 0
		has "$output" "4 pages are stale on $SITE"
		same "$(prices)" '12 10'
		for n in {1..8}; do reply "/p$n" 'body=<title>Shop</title><p class=price>10'; done
		night 0
		same "$output$(prices)" '4 8 10'
	done
}

@test "a listing that redirects for a night loses no row" {
	serve
	chain
	night 0 "${CHAIN[@]}" "$SITE/1"
	local target
	for target in /1 /missing; do
		reply /4 status=302 "header=Location: $target"
		night 0
		has "$output" "1 page is stale"
		same "$(swim-export items | wc -l)" 10
		chain
		night 0
	done
}

@test "a block in place of a sitemap, or of the robots.txt that names it, loses no page" {
	serve
	for path in / /listed; do reply $path "body=<title>$path</title><a href=/a></a><a href=/b></a>"; done
	page /a
	page /b
	local trouble
	for trouble in '/robots.txt|status=403' '/robots.txt|body=<title>Denied</title>' \
		'/map|body=' '/map|body=<title>Denied</title>'; do
		reply /robots.txt type=text/plain "body=Sitemap: $SITE/map"
		reply /map type=application/xml "body=<urlset><url><loc>$SITE/listed</loc></url></urlset>"
		night 0 --sitemaps --links --item page=html --field title=title "$SITE/"
		reply "${trouble%|*}" "${trouble#*|}"
		night 0
		same "$(swim-diff)$(asked /listed)" 1
	done
	has "$output" '1 page is stale'
	night 0
	same "$output$(asked /listed)" 0
}

@test "a new product whose page fails is counted" {
	shop
	reply /p3 status=500
	night 0 "${RULES[@]}" "$SITE/"
	has "$output" "1 URL is failing, with no page stored, on $SITE"
}

@test "a sale that ends is said once" {
	shop
	reply /p1 'body=<title>Product 1</title><p class=price>10<p class=sale>9'
	night 0 "${RULES[@]}" --field sale=.sale "$SITE/"
	product 1
	night 0
	same "$output" "swim-status: the values of the field 'sale' went from 1 to 0"
	night 0
	same "$output" ''
}

@test "a field that is emptied in too few items to fail the pass is counted once" {
	shop
	night 0 "${RULES[@]}" "$SITE/"
	for n in 1 2 3 4 5; do product $n 10 renamed; done
	night 0
	same "$output" "swim-status: the values of the field 'price' went from 12 to 7"
	product 6 10 renamed
	night 0
	same "$output" ''
}

@test "one of two sites that moves to another host is not lost, unlike one that is parked" {
	shop
	night 0 "${RULES[@]}" "$SITE/" "$OTHER/"
	reply 127.0.0.2/ status=301 "header=Location: ${SITE/127.0.0.1/127.0.0.3}/two"
	night 0
	has "$output" "14 pages are stale on $OTHER"
	reply 127.0.0.2/ status=301 "header=Location: ${SITE/127.0.0.1/127.0.0.3}/"
	night 0
	same "$output$(prices)" '24 10'
}

@test "a new field does not excuse the pages that a broken pager has lost" {
	serve
	chain
	night 0 "${CHAIN[@]}" "$SITE/1"
	chain renamed
	night 1 "${CHAIN[@]}" --field more=b "$SITE/1"
	has "$output" 'good pages went from 5 to 1'
}

@test "a night with a stray line in its list fails, and its changes are listed once that is mended" {
	serve
	reply / body=one
	night 0 - <<<"$SITE/"
	reply / body=two
	night 1 - <<<"$SITE/"$'\nTea shop prices'
	has "$output" '1 of its seeds could not be read'
	night 0 - <<<"$SITE/"
	same "$(swim-diff)" "changed$TAB$SITE/"
}
