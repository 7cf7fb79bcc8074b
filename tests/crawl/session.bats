#!/usr/bin/env bats
# Logout links, and a session that ends in mid-crawl.
load ../helpers
set -o pipefail

# member PATH [HREF...]: a page that only a session shows.
member() {
	local href body='<p>Signed in as ann</p>'
	for href in "${@:2}"; do body+="<a href=\"$href\">link</a>"; done
	reply "$1" "body=$body"
}

members() {
	member / /a /b /public /moved /gone
	member /a /a2
	member /a2
	member /b
	member /target
	page /public /c
	member /c
	reply /moved status=301 'header=Location: /target'
	reply /gone status=404
	page /login /register
}

crawl() {
	swim -q -b id=1 --expect 'Signed in' "$@" "$SITE/"
}

@test "while cookies are on, a link that logs out is skipped by its path, its query or its text" {
	serve
	reply / 'body=<a href=/logout>x</a><a href="/w?do=logout">x</a><a href=/bye>Sign out</a><a href=/a>a</a>'
	reply '*' body=ok
	swim -q -b id=1 "$SITE/"
	requested / /a
	same "$(listed --state skipped -o reason)" "logout logout logout"
	swim -q -b id=1 --follow-logout
	counted 'done' 5
	swim -q -d plain.db "$SITE/"
	swim -q -d seed.db -b id=1 "$SITE/logout"
	same "$(asked /logout)" 3
	swim-seed -d loop.db "$SITE/"
	swim-next -d loop.db -f | swim-fetch -c jar | swim-extract | swim-mark -d loop.db
	same "$(asked /logout)" 3
}

@test "within a session public pages are fetched twice, redirects and errors once, and all are stored" {
	serve
	members
	swim -q -d plain.db "$SITE/"
	: >"$SERVER/log"
	crawl
	same "$(snapshot)" "$(snapshot plain.db)"
	same "$(asked /public) $(asked /moved) $(asked /gone) $(asked /c)" "2 1 1 1"
}

@test "a session that ends stops the crawl, and after a login it ends as an unbroken one" {
	serve
	members
	crawl -d unbroken.db
	for ended in 'status=302|header=Location: /login' 'body=<a href=/register>Log in</a>' status=401; do
		rm -f swim.db*
		IFS='|' read -ra keys <<<"$ended"
		reply / 'body=<p>Signed in as ann</p><a href="/a">link</a><a href="/b">link</a><a href="/public">link</a><a href="/moved">link</a><a href="/gone">link</a>' times=1
		for path in / /a /b /moved /gone; do reply $path "${keys[@]}"; done
		run -1 crawl
		has "$output" "the session has ended: $SITE/ "
		lacks "$output" "cannot write"
		same "$(listed --state 'done')" "127.0.0.1:$PORT/"
		members
		crawl
		same "$(snapshot)" "$(snapshot unbroken.db)"
	done
}

@test "a session outlasts the page that last showed it, but a site may end one with 404s" {
	serve
	export SWIM_WAIT_SCALE=0.02
	member / /a
	page /public
	for code in 404 500; do
		reply /a 'body=Signed in <a href=/public>x</a>' times=1
		reply /a status=$code
		crawl -d $code.db
		same "$(listed -d $code.db -o state)" "done done done"
	done
	reply / 'body=Signed in <a href=/a>x</a>' times=1
	reply / status=404
	reply /a 'body=Signed in <a href=/public>x</a>' times=1
	reply /a status=404
	run -1 crawl
	has "$output" "the session has ended: $SITE/a answers 404"
}

@test "a crawl that never was logged in stops, and keeps no redirect to the login page" {
	serve
	members
	crawl -d unbroken.db
	reply / status=302 'header=Location: /sso'
	reply /sso status=302 'header=Location: /login'
	run -1 crawl
	has "$output" "not logged in: $SITE/login does not show 'Signed in', and no page has matched"
	printed=$(swim-cat | wc -l)
	same "$(listed -o url,state) $printed" "127.0.0.1:$PORT/:pending 0"
	members
	crawl
	same "$(snapshot)" "$(snapshot unbroken.db)"
}

@test "an outage is waited out after a login page has been forgotten" {
	serve
	members
	reply / status=302 'header=Location: /login' times=1
	run -1 crawl
	reply / status=502 times=3
	SWIM_WAIT_SCALE=0.05 timeout 20 swim -q -b id=1 --expect 'Signed in' "$SITE/"
	same "$(listed --state failed)" "127.0.0.1:$PORT/gone"
}

@test "pages that were held when a crawl was killed are fetched again after a login" {
	serve
	members
	crawl -d unbroken.db
	reply / 'body=<p>Signed in as ann</p><a href="/a">link</a><a href="/b">link</a><a href="/public">link</a><a href="/moved">link</a><a href="/gone">link</a>' times=1
	reply / "until=$PWD/never" times=1
	for path in /a /b; do reply $path status=302 'header=Location: /login'; done
	: >"$SERVER/log"
	start swim -q -b id=1 --expect 'Signed in' "$SITE/"
	eventually asked_at_least 7
	kill -9 -- "-$PID"
	eventually gone "$PID"
	members
	crawl
	same "$(snapshot)" "$(snapshot unbroken.db)"
}

@test "pages that an earlier round held are fetched again when swim starts" {
	serve
	members
	swim-seed --expect 'Signed in' "$SITE/"
	swim-next | swim-fetch | swim-extract | swim-mark
	reply /b status=302 'header=Location: /login' times=1
	swim-next >jobs.tsv
	grep -v /a jobs.tsv | swim-fetch | swim-extract | swim-mark
	same "$(listed "$SITE/b" -o reason)" session
	crawl
	same "$(listed "$SITE/b" -o status)" 200
}

@test "pages that wait for the session count towards --max-pages" {
	serve
	member / /p{1..30}
	page '*'
	crawl --max-pages 5
	counted 'done' 5
	same "$(requests | grep /p | sort | xargs)" "/p1 /p1 /p2 /p2 /p3 /p3 /p4 /p4"
}

@test "--expect is matched against a page's text, whatever its encoding" {
	serve
	reply / 'type=text/html; charset=latin1' $'body=Connect\xe9'
	swim -q -b id=1 --expect 'Connecté' "$SITE/"
	counted 'done' 1
}

@test "a wrong --expect is refused before anything is stored" {
	run -2 swim --expect '(' http://a.test/
	has "$output" "--expect"
	[ ! -e swim.db ]
}
