#!/usr/bin/env bats
# swim-render: --capture, --storage-state and --screenshots.
load ../helpers
load ../fetch/fetch
load render

@test "--capture prints each matching response once, before its page, and loads images that match" {
	serve
	reply '*' type=application/json 'body={}' 'header=Set-Cookie: a=secret'
	reply /api/old status=302 'header=Location: /new'
	reply /api/refused status=403
	reply /api/a.png type=image/png body=png
	local script='fetch("/other"); (async () => { for (const path of ["a", "old", "refused"]) await fetch("/api/" + path);
		for (const body of ["1", "2"]) await fetch("/api/q", {method: "POST", body}) })()'
	scripted /1 "$script" '<img src=/b.png>'
	scripted /2 'fetch("/api/a")' '<img src=/api/a.png loading=lazy style="margin-top: 9000px">'
	{ job "$SITE/1" && job "$SITE/2"; } | render --capture /api/ --tabs 1 --per-host 1
	same "$(grep -v ^host out | cut -f1-3,7 | sed "s|$SITE||" | tr '\t\n' ' ,')" "$(printf '%s,' \
		'page id1 '{'/api/a 200','/new 200','/api/q 200','/api/q 200','/api/old 302'} \
		'link id1 '{/api/a,/api/old,/new,/api/refused,/api/q,/api/q} 'page id1 /1 200' \
		'page id2 /api/a.png 200' 'link id2 '{/api/a.png,/api/a} 'page id2 /2 200')"
	same "$(meta page data) $(meta page captures) $(field /api/a.png 10) $(asked /b.png)" "1 2 6 2 png 0"
	lacks "$(<out)" secret
}

@test "a request that gets two different responses is counted, and a command keeps the order" {
	serve
	reply /api type=application/json 'body={"n":1}' times=1
	reply /api type=application/json 'body={"n":2}'
	scripted / 'fetch("/api").then(() => fetch("/api"))'
	urls / | render --capture /api
	same "$(field /api 10) $(meta page incomplete)" '{"n":1} capture'
	# shellcheck disable=SC2016 # the command expands it
	swim-extract --procs 2 -x '[ $SWIM_TYPE = text/html ] || sleep 0.3; jq -c .' <out >found
	same "$(cut -f1,3 found | tr '\t\n' ' ,')" "item -,page $SITE/api,link $SITE/api,page $SITE/,"
	has "$(tail -1 found)" note=command-failed
	# swim-mark waits for the page, however long after its captured response it comes.
	run -0 crawl -q --capture /api -x 'sleep 0.5; jq -c .' "$SITE/"
	same "$(swim-export items | jq .n)" 2
}

# names: the names in the run's items, on one line.
names() {
	swim-export items | jq -r .name | xargs
}

@test "a crawl stores captured responses and asks for none itself, and a later pass renews them" {
	serve
	local cors='header=Access-Control-Allow-Origin: *' command='jq -c ".results[]?" 2>/dev/null'
	scripted / "fetch('$OTHER/api/1').then(r => r.json()).then(({more}) => more && fetch('$OTHER/api/2', {method: 'POST', body: 'q'}))"
	reply /api/1 type=application/json "$cors" 'body={"results": [{"name": "a"}], "more": true}'
	reply /api/2 type=application/json "$cors" 'body={"results": [{"name": "b"}]}'
	TMPDIR=$PWD run -0 swim "${UNSANDBOXED[@]}" --capture /api/ --depth 0 --max-pages 1 -x "$command" "$SITE/"
	has "$output" '1 page made the command fail'
	same "$(names) $(swim-ls --unprocessed)$(sqlite3 swim.db "SELECT count(*) FROM links WHERE rel = 'capture'")" "a b 2"
	requested / /api/1 /api/2

	reply /api/1 status=503 "$cors"
	run -1 crawl --again -q --tries 1 -x "$command"
	has "$output" '1 failed with incomplete'
	same "$(names)" "a b"

	reply /api/1 type=application/json "$cors" 'body={"results": [{"name": "new"}]}'
	run -0 crawl --again -q -x "$command"
	same "$(names)" new
	run -0 crawl -q --extract-again -x "$command"
	same "$(names) $(asked /api/2)" "new 1"
}

@test "an API that refuses or is down never replaces good items with none" {
	serve
	scripted / 'fetch("/api").then(r => r.json()).then(list => list.forEach(say))'
	reply /api 'body=["a", "b"]'
	crawl -q --item row=p --field name=. "$SITE/"
	reply /api status=403
	run -1 crawl --again -q --tries 1
	has "$output" '1 failed with incomplete'
	same "$(names)" "a b"
}

@test "after kill -9 between clicks, the same command gets every response once" {
	serve
	scripted / 'let n = 0; b.onclick = () => fetch("/api/" + ++n).then(r => r.text()).then(text => (say(text), n == 2 && b.remove()))' \
		'<button id=b>More</button>'
	reply /api/1 type=application/json 'body={"name": "a"}'
	reply /api/2 type=application/json 'body={"name": "b"}' "until=$PWD/go"
	set -- --click button --capture /api/ -e '^."name": "(?P<name>.)' "$SITE/"
	TMPDIR=$PWD start swim "${UNSANDBOXED[@]}" "$@"
	eventually asked_at_least 3
	kill -9 -- "-$PID"
	eventually no_browsers
	touch go
	crawl -q "$@"
	same "$(names)" "a b"
}

# A storage state for SITE, whose secrets all start with s3cret.
save_state() {
	jq -n --arg site "$SITE" '{
		cookies: [{name: "sid", value: "s3cret-cookie", domain: "127.0.0.1", path: "/", expires: -1, httpOnly: true, secure: false}],
		origins: [{origin: $site, localStorage: [{name: "auth", value: "{\"token\":\"s3cret-token\"}"}]}]}' >state.json
}

@test "a storage state goes to its own origins, and into no record" {
	serve
	save_state
	reply /robots.txt status=404
	reply '*' type=application/json 'body={}'
	scripted / 'const {token} = JSON.parse(localStorage.auth ?? "{}"); say(localStorage.length);
		fetch("/api?key=" + token, {method: "POST", body: "t=" + token, headers: {Authorization: token}})'
	printf '%s\n' "$SITE/" "$SITE/" "$OTHER/" | render --storage-state state.json --capture . --tabs 1
	same "$(said /) $(SITE=$OTHER said /)" "1 1 0"
	same "$(header_sent / Cookie | sort | xargs)" "- sid=s3cret-cookie sid=s3cret-cookie"
	same "$(header_sent '/api?key=s3cret-token' Authorization | uniq) $(header_sent '/api?key=s3cret-token' Cookie | uniq)" \
		"s3cret-token sid=s3cret-cookie"
	same "$(header_sent '/api?key=undefined' Cookie)" -
	has "$(<out)" "$SITE/api?key=masked-"
	lacks "$(cat out err)" s3cret
}

@test "a token is masked in headers and redirects, and a body that has one gets a warning" {
	serve
	jq -n --arg site "$SITE" '{origins: [{origin: $site, localStorage: [{name: "t", value: "s3cret-0123456789"}]}]}' >state.json
	reply /api/old status=302 'header=Location: new?t=s3cret-0123456789'
	reply '/api/new?t=s3cret-0123456789' type=application/json 'body={}' 'header=X-Token: s3cret-0123456789'
	scripted / 'fetch("/api/old"); history.replaceState(0, "", "/home?t=" + localStorage.t)'
	run -0 crawl -q --storage-state state.json --capture /api/ "$SITE/"
	same "$output" ''
	lacks "$(sqlite3 swim.db .dump)" s3cret
	requested / /api/old '/api/new?t=s3cret-0123456789'
	scripted /shows 'say(localStorage.t)'
	urls /shows /shows | render --storage-state state.json
	same "$(grep -c 'the site has put a value from --storage-state in a body' err)" 1
}

@test "a bad storage state is refused with its cause, and is not quoted" {
	refused() {
		printf '%s' "$2" >state.json
		run -2 swim-render --storage-state state.json </dev/null
		has "$output" "--storage-state state.json: $1"
		lacks "$output" s3cret
	}
	refused 'it is not JSON' '{"cookies": [{"value": "s3cret'
	refused 'it is not an object with the lists' '[{"name": "a", "value": "s3cret"}]'
	refused 'cookie 1 has no domain' '{"cookies": [{"name": "a", "value": "s3cret"}]}'
	refused 'origin 1 is not an http' '{"origins": [{"origin": "s3cret", "localStorage": []}]}'
	refused 'it is not text in UTF-8' $'\xFF\xFE{'
}

@test "--screenshots saves each whole page, with its images" {
	serve
	reply /a.svg type=image/svg+xml 'body=<svg xmlns="http://www.w3.org/2000/svg" width="10" height="3000"/>'
	reply /long 'body=<body style="margin: 0"><img src=/a.svg style="display: block">'
	scripted '/short?a=/../b' ''
	urls /long '/short?a=/../b' | render --screenshots new/shots --tabs 1
	same "$(find new/shots -type f -printf '%f\n' | sort)" "$(meta page screenshot | tr ' ' '\n' | sort)"
	same "$(od -An -tu4 --endian=big -j16 -N8 new/shots/*long*.png | xargs)" "1280 3000"
}

@test "what a router prefetches for any of its links is captured, but no page is" {
	serve
	reply '*' type=text/javascript body=chunk
	reply /next body=next
	scripted / 'const prefetch = href => document.head.append(Object.assign(document.createElement("link"), {rel: "prefetch", href}));
		const watcher = new IntersectionObserver(entries => entries.forEach(each => each.isIntersecting && prefetch(each.target.id + ".js")));
		document.querySelectorAll("a").forEach(link => watcher.observe(link)); prefetch("/next")' \
		'<a id=near>a</a><div style=height:9000px></div><a id=far>b</a>'
	render --capture . "$SITE/"
	same "$(awk -F'\t' '$6 ~ /captured=1/ && $3 !~ /#/ { print $3 }' out | sort | xargs)" "$SITE/far.js $SITE/near.js"
	: >"$SERVER/log"
	render --capture /api/ "$SITE/"
	requested /
}
