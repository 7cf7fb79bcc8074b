#!/usr/bin/env bats
# swim-render: what is rendered, when it is ready, and what its record holds.
# shellcheck disable=SC2016 # the scripts have JavaScript's templates
load ../helpers
load ../fetch/fetch
load render

@test "an application with history routes and a JSON API is crawled to the end" {
	serve
	reply '*' 'body=<main></main><script src=/app.js></script>' 'etag="shell"'
	reply /app.js type=text/javascript 'body=fetch("/api" + location.pathname).then(r => r.json()).then(page =>
		document.querySelector("main").innerHTML = `<h1>${page.title}</h1><a href="${page.next}">next</a>`)'
	reply /api/ 'body={"title": "Home", "next": "/a"}'
	reply /api/a 'body={"title": "A", "next": "/b"}'
	reply /api/b 'body={"title": "B", "next": "/"}'
	crawl --links --field h=h1 "$SITE/"
	same "$(swim-export items | jq -r .h | paste -sd' ')" "Home A B"
	requested / /a /b /app.js /api/ /api/a /api/b

	# The shell has not changed, but what it shows has. The run remembers --render.
	reply /api/a 'body={"title": "New", "next": "/b"}'
	swim-redo --older-than 0
	TMPDIR=$PWD swim
	same "$(header_sent /a If-None-Match | paste -sd' ')" "- -"
	same "$(swim-diff --compare text | cut -f1,2)" "changed$TAB$SITE/a"
	same "$(ls -d swim-browser.* 2>/dev/null)" ""
}

@test "content that comes by a timer, a late request, a frame or another thread is there" {
	serve
	reply /slow body=late delay=0.5
	scripted /timer 'setTimeout(say, 8000, "timer")'
	scripted /late 'setTimeout(() => fetch("/slow").then(r => r.text()).then(text => setTimeout(say, 3000, text)), 7000)'
	scripted /frames 'let n = 0; (function step() { ++n < 50 ? requestAnimationFrame(step) : requestIdleCallback(() => say(n)) })()'
	scripted /seen 'new IntersectionObserver(() => setTimeout(say, 100, "seen")).observe(document.body)'
	scripted /busy 'for (const end = Date.now() + 200; new Date() < end;); say("waited")'
	scripted /tasks 'const c = new MessageChannel(); c.port1.onmessage = () => c.port2.postMessage(0); c.port2.postMessage(0);
		setTimeout(() => { say("timer"); c.port1.close() }, 50)'
	scripted /worker 'new Worker(URL.createObjectURL(new Blob(["setTimeout(postMessage, 30, 42)"]))).onmessage = e => say(e.data)'
	scripted /view 'setTimeout(() => document.startViewTransition(() => say("view")), 7000)'
	scripted /asks 'navigator.mediaDevices.enumerateDevices().then(() => Notification.requestPermission()).then(() => say("asked"))'
	set -- /timer /late /frames /seen /busy /tasks /worker /view /asks
	urls "$@" | render
	same "$(for path; do said "$path"; done | paste -sd' ')" "timer late 50 seen waited timer 42 view asked"
	same "$(meta page rendered):$(meta page settled)" "1 1 1 1 1 1 1 1 1:"
}

@test "open shadow roots are written in place, with their slots filled" {
	serve
	scripted / 'customElements.define("x-card", class extends HTMLElement { constructor() { super();
		this.attachShadow({mode: "open"}).innerHTML = "<h1>Dear <slot></slot></h1><x-link></x-link>" } });
		document.querySelector("x-card").shadowRoot.querySelector("x-link").attachShadow({mode: "open"})
			.innerHTML = "<a href=/deep>deep</a>"' '<x-card><b>Ann</b></x-card>'
	urls / | render --wait-for 'a[href="/deep"]'
	same "$(meta page settled)" ""
	swim-extract --links --field h=h1 <out >found
	same "$(grep ^link found | cut -f3)" "$SITE/deep"
	has "$(grep ^item found)" "Dear Ann"
}

@test "the DOM comes out as UTF-8, whatever its encoding, characters and size" {
	serve
	reply /legacy "body=<meta charset=windows-1252><p>caf$(printf '\351')</p>"
	scripted /odd 'say("a\ud800b\0c\u{1F600}\\"); JSON.stringify = Array.prototype.map = null'
	scripted /large 'say("\u00e9".repeat(2e6))'
	scripted /huge 'say("\u00e9".repeat(3e6))'
	reply /sandboxed 'header=Content-Security-Policy: sandbox' 'body=<p>inert</p>'
	reply /xml type=application/xhtml+xml 'body=<html xmlns="http://www.w3.org/1999/xhtml"><p>x</p><br/></html>'
	urls /legacy /odd /large /huge /sandboxed /xml | render --max-size 5M
	same "$(said /legacy)" café
	has "$(field /legacy 10)" '<meta charset="utf-8">'
	same "$(field /legacy 9)" 'Content-Type: text/html; charset=utf-8'
	same "$(said /odd)" "a�b�c😀\\\\"
	same "$(field /large 10 | tr -cd '\251' | wc -c)" 2000000
	has "$(field /huge 6)" error=too-large
	same "$(said /sandboxed) $(said /xml):$(meta page settled)" "inert x:"
}

@test "what is not a page to show passes as from swim-fetch" {
	serve
	script='body=<script>document.write(1 + 1)</script>'
	printf '%%PDF\0\377\r\n' >a.pdf
	reply /a.pdf type=application/pdf "file=$PWD/a.pdf" 'etag="1"'
	reply /download 'header=Content-Disposition: attachment' "$script"
	reply /missing status=404 "$script"
	reply /moved status=301 'header=Location: /shown'
	reply /search type=application/json 'body={}'
	reply '*' "$script"
	{
		for path in /a.pdf /download /missing /moved /unmatched; do job "$SITE$path"; done
		job "$SITE/checked" follow=0
		job "$SITE/search" data=q
	} >passing
	{ cat passing && job "$SITE/shown"; } | render --render-match 'checked|download|missing' --render-match shown
	has "$(field /shown 10)" '</script></head><body>2</body>'
	same "$(grep ^page out | grep -v rendered=1 | cut -f2,3,7- | sort)" "$(swim-fetch <passing | grep ^page | cut -f2,3,7- | sort)"
}

@test "a page that polls or listens for ever is taken as it stands" {
	serve
	reply /ping body=pong
	reply /open "until=$PWD/never"
	reply /events type=text/event-stream $'body=data: news\n\n' endless=30
	scripted /polls 'say("here"); setInterval(fetch, 2000, "/ping")'
	scripted /listens 'const source = new EventSource("/events"); source.onmessage = e => { say(e.data); source.onmessage = null }'
	scripted /waits 'fetch("/open").catch(() => say("failed")); setTimeout(say, 1000, "timer")'
	urls /polls /listens /waits | render --render-time 3
	same "$(said /polls) $(said /listens) $(said /waits)" "here news timer"
	same "$(meta page settled)" "0 0 0"
	between "$(asked /ping)" 1 10
}

@test "--wait-for waits beyond the usual timers, and no longer than it must" {
	serve
	reply /open "until=$PWD/never"
	scripted /late 'setTimeout(say, 20300, "late")'
	scripted /early 'fetch("/open"); say("early")'
	urls /late /early | render --wait-for p --render-time 1h
	same "$(said /late) $(said /early):$(meta page settled)" "late early:"
	run -2 render --wait-for 'p[=' </dev/null
	has "$(<err)" "--wait-for: the browser does not take 'p[='"
}

@test "--scroll loads what comes into view, so many times at most" {
	serve
	reply /more body=more
	scripted /endless 'const more = () => say("more");
		onscroll = () => scrollY + innerHeight > document.body.scrollHeight - 5 && fetch("/more").then(more)' \
		'<style>body, p { margin: 0; min-height: 1000px } p { height: 2000px }</style><p>first</p>'
	scripted /box 'new IntersectionObserver(([seen], watch) => seen.isIntersecting && (say("middle"), watch.disconnect())).observe(mid)' \
		'<div style="height: 300px; overflow: auto"><div id=mid style="margin: 1500px 0">x</div></div>'
	urls /endless /box | render --scroll 2
	same "$(said /endless), $(said /box)" "first more more, middle"
}

@test "dialogs, popups and the back button stop nothing" {
	serve
	scripted / 'alert(1); say(confirm(2)); say(prompt(3)); open("/popup"); print(); history.back(); close();
		onbeforeunload = e => e.preventDefault(); setTimeout(say, 100, "on")'
	urls / / | render --tabs 1
	same "$(said /)" "false null on false null on"
	requested / /
}

@test "navigation by script is a redirect, and the scope applies to it" {
	serve
	scripted / 'say("home")' '<a href=/in></a><a href=/out></a><a href=/again></a><a href=/pushed></a><a href=/posts></a><a href=/refresh></a>'
	scripted /in 'setTimeout(() => location.replace("/there"), 500)'
	scripted /there 'say("there")'
	scripted /out "location = '$OTHER/away'"
	scripted /again 'say(sessionStorage.seen ? "again" : "first"); sessionStorage.seen = 1; setTimeout(() => location.reload())'
	scripted /pushed 'history.replaceState(0, "", "/deep/er")' '<a href=near></a>'
	scripted /posts 'setTimeout(() => document.forms[0].submit(), 9); say("form")' '<form method=post action=/posted></form>'
	scripted /refresh 'say("stays")' '<meta http-equiv=refresh content="1; url=/there">'
	crawl "$SITE/"
	swim-cat >out
	same "$(field /in 7) $(field /out 7)" "302 302"
	same "$(said /there) $(said /again) $(said /posts) $(said /refresh)" "there again form stays"
	same "$(swim-ls --state skipped -o url,reason)" "$OTHER/away${TAB}scope"
	requested / /in /there /out /again /again /pushed /deep/near /posts /refresh
}

@test "a page comes out the same whatever its tab had before" {
	serve
	scripted '*' 'say([localStorage.length, sessionStorage.length, document.cookie.length, Date.now() > +location.search.slice(1)]);
		localStorage.a = sessionStorage.a = document.cookie = "a=1"'
	# Each page runs its clock 10 seconds on.
	path="/?$((($(date +%s) + 60) * 1000))"
	urls "$path"{,,,,,,,} | render --tabs 1
	same "$(said "$path" | tr ' ' '\n' | uniq -c | xargs)" "8 0,0,0,false"
}

@test "a crawl that found only shells is rendered by --again, though they have not changed" {
	serve
	reply / 'body=<body><script>document.write("<h1>Built</h1>")</script>' 'etag="1"'
	run -0 swim "$SITE/"
	has "$output" "--render runs the scripts"
	run -0 crawl --field h=h1 "$SITE/"
	has "$output" "to render them, add --again"
	TMPDIR=$PWD swim --again
	same "$(swim-export items | jq -r .h)" Built
}

@test "a page leaves nothing to the next, even as it is unloaded" {
	serve
	scripted '*' 'const before = [localStorage.length, sessionStorage.length, document.cookie, name, history.length]; name = "N";
		onpagehide = () => localStorage.l = sessionStorage.s = document.cookie = name = "c=C";
		navigator.storage.getDirectory().then(async folder => {
			const {done} = await folder.keys().next();
			await folder.getFileHandle("f", {create: true});
			const buckets = await navigator.storageBuckets.keys();
			await navigator.storageBuckets.open("b");
			say([...before, done, buckets.length]) })'
	urls /1 /2 /3 | render --tabs 1 --per-host 1
	same "$(said /1) $(said /2) $(said /3):$(meta page settled)" "0,0,,,1,true,0 0,0,,,1,true,0 0,0,,,1,true,0:"
}

@test "images load and animations end, without a request or a wait" {
	serve
	scripted /images 'const load = src => new Promise(onload => Object.assign(new Image, {onload, src}));
		Promise.all([load("/i.gif"), load("data:image/svg+xml,<svg xmlns=\"http://www.w3.org/2000/svg\"/>"),
			Object.assign(new Image, {src: "/j.gif"}).decode()]).then(() => say("loaded " + window.inline))' \
		'<img src=/k.gif onload="inline = 1">'
	scripted /moves 'o.onanimationend = () => o.style.opacity = 0.5;
		o.ontransitionend = () => o.animate({top: ["0", "1px"]}, 300).finished.then(() => setTimeout(say, 100, "ended"))' \
		'<style>@keyframes f { to { color: red } } #o { animation: f .3s; transition: opacity .3s } i { animation: f 1s infinite }</style><b id=o>o</b><i>i</i>'
	urls /images /moves | render
	same "$(said /images) $(said /moves):$(meta page settled)" "loaded 1 ended:"
	requested /images /moves
}

@test "a page is rendered however the browser spells its URL, and a reload's response is the page's" {
	serve
	scripted '/a|b' 'say("bar")'
	for path in /gate /shut /moved; do
		reply $path status=202 'header=X-Try: 1' times=1 'body=<script>document.cookie = "a=1"; location.reload()</script>'
	done
	reply /gate 'header=X-Try: 2' 'body=<p>in</p>'
	reply /shut status=403 body=no
	reply /moved status=302 'header=Location: /there'
	urls '/a|b' /gate /shut /moved | render
	same "$(said '/a|b'):$(meta page final)" bar:
	same "$(said /gate) $(field /gate 7) $(field /gate 9 | cut -d\\ -f1)" "in 200 X-Try: 2"
	same "$(field /shut 7) $(field /shut 10) $(field /moved 7)" "403 no 302"
	has "$(field /moved 9)" "Location: $SITE/there"
}

@test "the full Chromium settles a page at once, and is found as google-chrome" {
	command -v chromium >/dev/null || skip "only the headless shell is installed"
	serve
	scripted / 'say(document.visibilityState)'
	mkdir bin
	printf '#!/bin/sh\nPATH=%s exec chromium "$@"\n' "$PATH" >bin/google-chrome
	chmod +x bin/google-chrome
	urls / | env PATH="$PWD/bin" TMPDIR="$PWD" "$BUILD/bin/swim-render" "${UNSANDBOXED[@]}" >out
	same "$(said /):$(meta page settled)$(meta page incomplete)" visible:
	requested /
}

@test "the summary counts the pages on which --wait-for never matched, even under -q" {
	serve
	scripted / ''
	run -0 crawl -q --wait-for .never --render-time 0.5 --field p=script "$SITE/"
	same "$output" 'swim-status: --wait-for .never never matched, on 1 page'
}
