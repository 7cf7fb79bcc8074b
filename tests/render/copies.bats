#!/usr/bin/env bats
# Rendered pages as other programs meet them: as text, links, mirrors and archives.
load ../helpers
load render

@test "a noscript keeps its links and is no part of the text, with or without a shadow root" {
	serve
	noscript='<noscript><a href=/plain>Enable JavaScript</a></noscript><div id=host></div>'
	scripted /light 'say("shown")' "$noscript"
	shadow="body=<body>$noscript<script>host.attachShadow({mode: 'open'}).append('shown')</script>"
	reply /shadow "$shadow"
	reply /strict "$shadow" "header=Content-Security-Policy: require-trusted-types-for 'script'"
	printf '%s\n' "$SITE"/{light,shadow,strict} | render
	same "$(swim-text <out | jq -r .text)" $'shown\nshown\nshown'
	same "$(swim-extract <out | grep ^link | cut -f3)" "$SITE/plain"$'\n'"$SITE/plain"
}

@test "a query in a page of a legacy encoding is sent as the browser would send it" {
	serve
	reply / 'type=text/html; charset=iso-8859-1' $'body=<a href="/q?x=\xe9">q</a><img src="/\xe9?\xe9">'
	echo "$SITE/" | render
	same "$(swim-extract --links --assets <out | grep ^link | cut -f3)" "$SITE/q?x=%E9"$'\n'"$SITE/%C3%A9?%E9"
}

@test "styles from scripts and shadow roots apply to the stored page as they did" {
	serve
	scripted / 'document.querySelector("style").sheet.insertRule("#a { order: 1; content: \"<\/style>\" }");
		const sheet = new CSSStyleSheet; sheet.replaceSync("#b { order: 2 }"); document.adoptedStyleSheets = [sheet];
		c.attachShadow({mode: "open"}).innerHTML = "<style>:host(.on) { order: 3 } i { order: 4 }</style><i></i><b></b>";
		const own = new CSSStyleSheet; own.replaceSync("b { order: 5 }"); c.shadowRoot.adoptedStyleSheets = [own]' \
		'<style></style><p id=a></p><p id=b></p><p id=c class=on></p><i></i><b></b>'
	echo "$SITE/" | render
	same "$(swim-text <out | jq -r .text)" ''
	swim-cat --body - <out | tr '\n' ' ' | sed 's|<script>.*</script>||' >stored.html
	echo '<script>document.title = [...document.querySelectorAll("p, i, b")].map(e => getComputedStyle(e).order)</script>' >>stored.html
	reply /stored "file=$PWD/stored.html"
	echo "$SITE/stored" | render
	same "$(swim-text <out | jq -r .title)" 1,2,3,4,5,0,0
}

@test "routes and moved pages come back from a WARC file as they were, and --try tells routes apart" {
	serve
	scripted / 'say(location.hash || "home")' '<a href="#/one">one</a><a href=/moved>moved</a>'
	scripted /moved 'history.replaceState(0, "", "/else/where")' '<a href=near>near</a>'
	page /else/near
	crawl "$SITE/"
	swim-export pages --format warc >site.warc.gz
	swim-cat --warc site.warc.gz | swim-extract >records

	run -1 swim-mark --run plain <records
	has "$output" 'swim-seed --hash-routes'
	swim-seed --run copy --hash-routes </dev/null
	swim-mark --run copy <records
	run -0 swim-diff default copy
	same "$output" ''
	swim-export pages --format mirror --folder one >/dev/null
	swim-export --run copy pages --format mirror --folder two >/dev/null
	diff -r one/127* two/127*

	run -0 --separate-stderr swim --try --field p=p "$SITE/#/one"
	same "$(jq -r .p <<<"$output")" '#/one'
}

@test "an outage of the API behind a shell costs no page" {
	serve
	script='fetch("/api").then(response => response.text()).then(say)'
	scripted / "$script" '<a href=/next>next</a>'
	scripted /next "$script"
	reply /api body=data times=1
	reply /api status=503 times=2
	reply /api body=data
	crawl --tries 1 "$SITE/"
	same "$(swim-export pages --text | jq -r .text | grep -c data)" 2
}
