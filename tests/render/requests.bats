#!/usr/bin/env bats
# swim-render: a page's requests keep swim-fetch's rules, and the browser has no other way out.
load ../helpers
load ../fetch/fetch
load render

# A script that says, for each URL, the body that it got or "refused".
FETCH_ALL='const get = async (url, init) => say(await fetch(url, init).then(r => r.text(), () => "refused"));'

@test "a page's requests obey robots.txt, the rate and the size limit" {
	serve
	reply /robots.txt $'body=User-agent: *\nDisallow: /private'
	reply '*' body=ok
	reply /hop status=302 'header=Location: /private/2'
	reply /large "body=$(printf '%5000s' x)"
	scripted / "$FETCH_ALL"' (async () => { for (const url of ["/private/1", "/hop", "/large"]) await get(url);
		[1, 2, 3, 4].forEach(n => get("/" + n)) })()' '<script src=/private/a.js></script><iframe src=/private/frame></iframe>'
	urls / | render --rate 10 --max-size 4K
	same "$(said /)" "refused refused refused ok ok ok ok"
	requested / /hop /large /1 /2 /3 /4
	spans_at_least 0.25 3
	has "$(<err)" "robots.txt disallows $SITE/private/a.js"
	same "$(header_sent /1 User-Agent)" "$(header_sent / User-Agent)"
}

@test "a page of a job that must stay public reaches no private address" {
	serve
	# The server is also the proxy, through which the page's host counts as public.
	reply '*' body=ok 'header=Access-Control-Allow-Origin: *'
	scripted http://a.test/ "$FETCH_ALL get('/own').then(() => get('$OTHER/inside'))"
	job http://a.test/ public-only=1 | render --proxy "$SITE" --no-robots
	same "$(SITE=http://a.test said /)" "ok refused"
	echo http://a.test/ | render --proxy "$SITE" --no-robots --public-only
	same "$(SITE=http://a.test said /)" "ok refused"
	requested http://a.test/{,,own,own}
}

@test "credentials stay with their origin, and the browser is told no secret" {
	serve
	reply '*' body=ok 'header=Access-Control-Allow-Origin: *'
	reply /hop status=302 "header=Location: $OTHER/landed"
	scripted / "$FETCH_ALL get('/own'); get('/hop');
		get('$OTHER/other', {method: 'POST', body: '{}', headers: {'Content-Type': 'application/json', 'X-App': 'a'}})"
	printf '#!/bin/sh\nenv >%s/environment\nexec chromium-headless-shell "$@"\n' "$PWD" >browser
	chmod +x browser
	echo "http://ann:secret@${SITE#*//}/" | SWIM_HEADER='X-Key: secret' TOKEN=secret render -b k=secret --browser ./browser
	same "$(said /)" "ok ok ok"
	same "$(for name in Authorization X-Key Cookie; do header_sent /own $name; done | paste -sd,)" "Basic YW5uOnNlY3JldA==,secret,k=secret"
	same "$(for name in Authorization X-Key Cookie; do header_sent /other $name && header_sent /landed $name; done | paste -sd' ')" "- - - - - -"
	same "$(header_sent /other :data) $(header_sent /other X-App) $(header_sent /other Content-Type)" "{} a application/json"
	has "$(<environment)" PATH=
	lacks "$(cat environment out)" secret
}

@test "cookies go from the jar to a page's scripts and requests, and back" {
	serve
	for cookie in given=1 doomed=1; do record 127.0.0.1 FALSE / FALSE 0 "${cookie%=*}" 1; done >jar
	record '#HttpOnly_127.0.0.1' FALSE / FALSE 4000000000 hidden 1 >>jar
	record 127.0.0.2 FALSE / FALSE 0 foreign 1 >>jar
	reply / 'header=Set-Cookie: page=1' 'body=<p></p><script>document.querySelector("p").append(document.cookie.split("; ").sort());
		document.cookie = "script=1"; document.cookie = "doomed=; max-age=0"; fetch("/api")</script>'
	reply /api 'header=Set-Cookie: api=1; HttpOnly'
	urls / | render -c jar
	same "$(said /)" doomed=1,given=1,page=1
	same "$(header_sent /api Cookie | tr -d ' ' | tr ';' '\n' | sort | paste -sd' ')" "given=1 hidden=1 page=1 script=1"
	same "$(cut -sf6,7 jar | sort | tr '\t' = | paste -sd' ')" "api=1 foreign=1 given=1 hidden=1 page=1 script=1"
	same "$(grep ^#HttpOnly_ jar | cut -f5,6 | sort | xargs)" "0 api 4000000000 hidden"
}

@test "the browser opens no connection of its own, and reads no file" {
	serve
	# It notes any connection or datagram.
	start python3 -c '
import os, select, socket
tcp = socket.create_server(("127.0.0.1", 0))
udp = socket.socket(type=socket.SOCK_DGRAM)
udp.bind(("127.0.0.1", 0))
print(tcp.getsockname()[1], udp.getsockname()[1], flush=True)
select.select([tcp, udp], [], [])
open("reached", "w")' >ports
	disown "$PID"
	eventually test -s ports
	read -r tcp udp <ports
	echo '<p>contents</p>' >file.html
	reply 127.0.0.2/robots.txt $'body=User-agent: *\nDisallow: /'
	reply /worker.js type=text/javascript "body=fetch('$OTHER/from-worker'); new WebSocket('ws://127.0.0.1:$tcp/')"
	reply /frame "body=<script>fetch('$OTHER/from-frame')</script>"
	reply /to-file status=302 "header=Location: file://$PWD/file.html"
	reply /wait delay=1
	scripted / "$FETCH_ALL new WebSocket('ws://127.0.0.1:$tcp/');
		const peer = new RTCPeerConnection({iceServers: [{urls: 'stun:127.0.0.1:$udp'},
			{urls: 'turn:127.0.0.1:$tcp?transport=tcp', username: 'a', credential: 'b'}]});
		peer.createDataChannel(''); peer.setLocalDescription();
		new WebTransport('https://127.0.0.1:$udp/');
		navigator.sendBeacon('$OTHER/beacon'); open('$OTHER/popup');
		new Worker('/worker.js'); navigator.serviceWorker.register('/worker.js');
		new SharedWorker(URL.createObjectURL(new Blob(['fetch(\"$OTHER/from-shared\")'])));
		get('file://$PWD/file.html'); get('/to-file'); fetch('/wait')" \
		"<link rel=preconnect href=http://127.0.0.1:$tcp><link rel=prefetch href=$OTHER/prefetch><img src=/image.png>
		<script type=speculationrules>{\"prefetch\": [{\"urls\": [\"$OTHER/rule\"]}], \"prerender\": [{\"urls\": [\"/rule\"]}]}</script>
		<style>@font-face { font-family: a; src: url(/font) } p { font-family: a }</style><video src=/video></video>
		<iframe src=$OTHER/frame></iframe><iframe sandbox=allow-scripts src=/frame></iframe><iframe src=file://$PWD/file.html></iframe>"
	urls / | render
	same "$(said /)" "refused refused"
	requested / /worker.js /frame /to-file /wait
	same "$(header_sent /robots.txt User-Agent | cut -d/ -f1 | paste -sd' ')" "swim swim"
	[ ! -e reached ]
}

@test "scripts and styles are fetched once for all pages and tabs" {
	serve
	reply /a.js type=text/javascript 'header=Cache-Control: no-store' 'body=document.write("<p>ran</p>")' gzip delay=0.3
	reply /a.css type=text/css 'body=p { color: red }'
	reply '*' 'body=<link rel=stylesheet href=/a.css><body><script src=/a.js></script><script src=/gone.js></script>'
	reply /gone.js status=404
	urls /{1..6} | render
	same "$(grep -c '<p>ran</p>' out)" 6
	requested /{1..6} /a.js /a.css /gone.js
}

@test "a page is tried again when its own script or data fails in passing, but not for another host's" {
	serve
	reply /a.js status=503 times=1
	reply /a.js type=text/javascript 'body=say("script")'
	reply /api status=502 times=1
	reply /api body=data
	reply 127.0.0.2/ad.js status=500
	reply /script 'body=<body><script>say = text => document.body.appendChild(document.createElement("p")).append(text)</script><script src=/a.js></script>'
	scripted /data "$FETCH_ALL get('/api')"
	scripted /ad 'say("content")' "<script src=$OTHER/ad.js></script>"
	crawl "$SITE"/{script,data,ad}
	swim-cat >out
	same "$(said /script) $(said /data) $(said /ad)" "script data content"
	same "$(asked /a.js) $(asked /api) $(asked /ad.js)" "2 2 1"
}

@test "when time is up, a page fails without its own script and goes on without another host's" {
	serve
	reply /stuck.js "until=$PWD/never"
	scripted /own 'say("content")' '<script src=/stuck.js></script>'
	scripted /other 'say("content")' "<script src=$OTHER/stuck.js></script>"
	urls /own /other | render --render-time 1
	has "$(field /own 6)" "error=network&detail=the"
	has "$(field /own 6)" stuck.js
	same "$(said /other) $(meta page settled)" "content 0"
}

@test "a page whose data never had its turn at the host is not stored" {
	serve
	scripted / 'fetch("/api")'
	urls / | render --no-robots --rate 0.01 --render-time 1
	has "$(field / 6)" "error=network"
	requested /
}

@test "whatever runs as the browser is refused a socket" {
	serve
	printf '#!/bin/bash\n: </dev/tcp/127.0.0.1/%s && echo connected >&2\n' "$PORT" >browser
	chmod +x browser
	run -1 render --browser ./browser </dev/null
	has "$(<err)" "socket: Permission denied"
}

@test "a page's request has the method and the type that the page gave it" {
	serve
	reply '*' body=ok gzip
	scripted / "$FETCH_ALL"' (async () => {
		await get("/head", {method: "HEAD"});
		await get("/bytes", {method: "POST", body: new Uint8Array([97])});
		await get("/blob", {method: "POST", body: new Blob(["b"])});
		await get("/empty", {method: "POST"});
		await get("/typed", {headers: {"Content-Type": "application/json"}});
		await get("/options", {method: "OPTIONS"});
		await get("/stream", {method: "POST", duplex: "half", body: new Blob(["abc"]).stream()}) })()'
	urls / | render
	same "$(said /)" " ok ok ok ok refused refused"
	same "$(header_sent /head :method) $(header_sent /typed :method)" "HEAD -"
	same "$(for path in /bytes /blob /empty /typed; do header_sent $path Content-Type; done | paste -sd' ')" "- - - application/json"
	same "$(header_sent /bytes :data) $(header_sent /blob :data) $(asked /stream) $(meta page incomplete)" "a b 0 data"
}

@test "data that fails in passing on the same site is tried again, and any other failure is counted" {
	serve
	local cors='header=Access-Control-Allow-Origin: *' names=()
	for name in www.site.test api.site.test other.test; do names+=(--resolve "$name:$PORT:127.0.0.1"); done
	reply /same-api status=503 "$cors" times=1
	reply /same-api body=data "$cors"
	reply /other-api status=503 "$cors"
	reply /own-api status=403
	reply /gone-api status=404
	scripted /same "$FETCH_ALL get('http://api.site.test:$PORT/same-api')"
	scripted /other "$FETCH_ALL get('http://other.test:$PORT/other-api')"
	scripted /own "$FETCH_ALL get('/own-api')"
	scripted /gone "$FETCH_ALL get('/gone-api')"
	run -0 crawl -q "${names[@]}" --field p=p "http://www.site.test:$PORT"/{same,other,own,gone}
	has "$output" '2 pages met a server that was down, or that refused a request'
	has "$output" '1 page had a request for data that failed'
	same "$(swim-export items | jq -r .p | grep .) $(asked /same) $(asked /other) $(asked /own)" "data 2 1 1"
}

@test "--block refuses the requests that match, and the page is whole without them" {
	serve
	reply /app.js type=text/javascript 'body=document.write("<p>app</p>")'
	reply /moved.js status=302 'header=Location: /track/late.js'
	scripted /track/page 'fetch("/track/hit").catch(() => say("refused"))' '<iframe src=/ads/frame></iframe>'
	reply /page 'body=<body><script src=/track/t.js></script><script src=/moved.js></script><script src=/app.js></script>'
	render --block /track/ --block '/ads/' "$SITE"/{page,track/page}
	same "$(said /page) $(said /track/page)" 'app refused'
	requested /page /track/page /app.js /moved.js
	lacks "$(<out)$(<err)" incomplete
	run -2 crawl --block '(' "$SITE/page"
	has "$output" '--block: '
}

@test "a storage state's cookie goes to another site only with SameSite=None" {
	serve 2
	reply /api body=ok "header=Access-Control-Allow-Origin: $SITE" 'header=Access-Control-Allow-Credentials: true'
	scripted '*' "fetch('$OTHER/api', {credentials: 'include'})"
	jq -n '{cookies: [["api", "None"], ["own", "Lax"]] |
		map({name: .[0], value: "v", domain: "127.0.0.2", path: "/", expires: -1, secure: true, sameSite: .[1]})}' >state.json
	render --tabs 1 --storage-state state.json "$SITE"/{1,2}
	same "$(header_sent /api Cookie | xargs)" 'api=v api=v'
}
