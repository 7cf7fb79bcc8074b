#!/usr/bin/env bats
# swim-export pages --format mirror: what it does to links and to names.
load ../helpers
load ../extract/extract

# store PATH BODY [FIELD=VALUE...]: stores a page of http://h, as page_of takes it.
store() {
	page_of "$2" id=- "url=http://h$1" "${@:3}" | swim-mark
}

mirror() {
	swim-export pages --format mirror --folder "${1:-copy}" "${@:2}"
}

browse() {
	chromium-headless-shell --no-sandbox --user-data-dir=profile "$@" \
		--host-resolver-rules='MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE 127.0.0.2' 2>/dev/null
}

# becomes BEFORE AFTER [FIELD=VALUE...]: beside some stored files, the page /d/p is rewritten so.
becomes() {
	rm -f swim.db*
	{
		page_of "$1" id=- "${@:3}"
		page_of x id=- url=http://h/i type=image/png
		page_of y id=- 'url=http://h/d/q?a=1&b=2'
		page_of z id=- url=http://cdn:81/s.css type=text/css
	} | swim-mark
	mirror >list
	same "$(cat "copy/$(head -1 list | cut -f2)")" "$(printf '%b' "$2")"
}

@test "links to what was stored become relative, and all others absolute" {
	becomes '<a href="q?b=2&amp;a=1#&eacute;"><A HREF=/i><a href=#top><a href=""><a href><a href="mailto:a"><a href="HTTP://o/">' \
		'<a href="q@a=1%26b=2.html#%C3%A9"><A HREF=../i.png><a href=#top><a href=""><a href><a href="mailto:a"><a href="HTTP://o/">'
	becomes "<a href='../no?x&amp;y#z'><form action=go><link rel=canonical href=//o/it&#39;s><!-- <a href=/i> -->" \
		"<a href='http://h/no?x&amp;y#z'><form action=http://h/d/go><link rel=canonical href=http://o/it&#39;s><!-- <a href=/i> -->"
}

@test "srcset, lazy images, refresh, SVG and srcdoc are rewritten in place" {
	becomes '<img srcset="/i 1x,\r\n/no?a&amp;b 2x, /i" data-src=/i><meta http-equiv=refresh content="5; URL=&#39;/i&#39;">' \
		'<img srcset="../i.png 1x,\r\nhttp://h/no?a&amp;b 2x, ../i.png" data-src=../i.png><meta http-equiv=refresh content="5; URL=&#39;../i.png&#39;">'
	becomes '<svg><use xlink:href="/i#a"/><use href="#b"/><g fill="url(/i#c)"/></svg>' \
		'<svg><use xlink:href="../i.png#a"/><use href="#b"/><g fill="url(../i.png#c)"/></svg>'
	becomes '<iframe srcdoc="<base href=/><img crossorigin src=&quot;i&quot;><a href=no?a&amp;amp;b>"></iframe>' \
		'<iframe srcdoc="<img src=&quot;../i.png&quot;><a href=http://h/no?a&amp;amp;b>"></iframe>'
	becomes '<svg><image href="/i"/></svg>' '<svg><image href="../i.png"/></svg>' type=image/svg+xml
}

@test "CSS is rewritten in sheets, elements and attributes" {
	becomes '@import "//cdn:81/s.css"; p{a:url( /\\69 );b:url("/n(o)");c:url(#x) /* url(/i) */}' \
		'@import "../../cdn+81/s.css"; p{a:url( ../i.png);b:url("http://h/n\\000028o\\000029");c:url(#x) /* url(/i) */}' type=text/css
	becomes '<style>p{a:url(/no?a&b)}</style><p style="a:url(&quot;/i&quot;);b:url(/no?a&amp;b)">' \
		'<style>p{a:url(http://h/no?a&b)}</style><p style="a:url(&quot;../i.png&quot;);b:url(http://h/no?a&amp;b)">'
}

@test "what would stop a page from loading is removed" {
	becomes '<base href=/ target=t><meta http-equiv=Content-Security-Policy content=x><link integrity="a b" crossorigin rel=stylesheet href=//cdn:81/s.css><a href=#x><img src=i>' \
		'<base target=t><link rel=stylesheet href=../../cdn+81/s.css><a href=http://h/#x><img src=../i.png>'
}

@test "a page keeps its own bytes, and declares the encoding that its header gave" {
	becomes '<!doctype html><head><meta charset=utf-8>\x83\x5C\x95\x5C<a href="/\x83\x5C">\xFF<img src=/i>' \
		'<!doctype html><head><meta charset="Shift_JIS">\x83\x5C\x95\x5C<a href="http://h/%E3%82%BD">\xFF<img src=../i.png>' \
		'headers=Content-Type: text/html; charset=sjis'
	becomes '<meta charset=latin1>\xE9<a href=/i>' '<meta charset=latin1>\xE9<a href=../i.png>'
	becomes '\xE4<a href=/i>' '<meta charset="windows-1251">\xE4<a href=../i.png>' meta=charset=windows-1251
	becomes '<p>é' '<meta charset="UTF-8"><p>é'
	becomes '<p>\xE9' '<p>\xE9'
	becomes '\xE9{a:url(/i)}' '@charset "windows-1252";\xE9{a:url(../i.png)}' type=text/css 'headers=Content-Type: text/css;charset=latin1'
	becomes '\xFF\xFE\xE9\x00<\x00p\x00>\x00' '\xEF\xBB\xBFé<p>'
}

@test "a rendered page loses its scripts, and may run no other" {
	becomes '<head></head><script src=/i></script><script>a("<p>")</SCRIPT ><script type=application/ld+json>1</script>' \
		"<head><meta http-equiv=\"Content-Security-Policy\" content=\"script-src 'none'\"/></head><script type=application/ld+json>1</script>" meta=rendered=1
}

@test "links go through redirects, with their fragments, and index.html leads to the seed" {
	serve
	reply / status=302 'header=Location: /home'
	page /home '/old?sid=1#a' '/part#a' /loop /away
	reply /old status=301 'header=Location: /older'
	reply /older status=307 'header=Location: /new?sid=2'
	reply /part status=301 'header=Location: /new#b'
	reply /loop status=302 'header=Location: /loop'
	reply /away status=302 "header=Location: $OTHER/"
	reply /new body=new 'header=Last-Modified: Sun, 06 Nov 1994 08:49:37 GMT'
	swim --strip-param sid "$SITE/"
	mirror copy --status 200
	same "$(grep -o 'href="[^"]*' copy/*/home.html | cut -c7- | xargs)" "new.html#a new.html#b $SITE/loop $SITE/away"
	same "$(stat -c %Y copy/*/new.html)" 784111777
	has "$(<copy/index.html)" "content=\"0; url=127.0.0.1+$PORT/home.html\""
}

@test "names have the extension of their type, and are valid and distinct on any system" {
	local path paths=(/a /a.html /A /a.html/b /Dir/x /dir/X /%C3%A9 /e%CC%81 /%C3%89 '/q?a=b:c' /q@a=b:c /100%25 /con /NUL.x/y
		/end./y /a%5Cb%22%2A /.git/config /x%E2%80%AEy /..%2F..%2Fout "/$(repeat 300 n)" "/$(seq -s/ 600)")
	for path in "${paths[@]}"; do page_of "$path<a href='$path'>" id=- "url=http://h$path"; done | swim-mark
	store '/s.css?v=2' '' type=text/css
	store '/get.php?f=1' pdf type=application/pdf
	store /x.html bytes type=application/octet-stream
	store /untyped '<p>' type=-
	mirror box/copy >list
	same "$(ls box) $(tail -4 list | cut -f2 | xargs)" 'copy h/s@v=2.css h/get.php@f=1.pdf h/x.html.bin h/untyped.html'
	python3 - "${paths[@]}" <<-'END'
		import re, sys, unicodedata, urllib.parse
		from pathlib import Path
		files = [Path("box/copy", line.split("\t")[1]) for line in open("list").read().splitlines()]
		for path, file in zip(sys.argv[1:], files):
		    own, href = re.fullmatch("(.*)<a href='(.*)'>", file.read_text()).groups()
		    assert own == path and file.suffix == ".html", file
		    assert (file.parent / urllib.parse.unquote(href)).samefile(file), file
		found = [*Path("box/copy/h").rglob("*")]
		assert len({unicodedata.normalize("NFD", str(file)).casefold() for file in found}) == len(found)
		for file in found:
		    assert len(bytes(file)) < 700, file
		    assert not re.search(r'(?i)[<>:"\\|?*\u202e]|[. ]$|^\.|^(con|nul)(\.|$)', file.name), file
	END
}

@test "exporting again keeps every name, and writes only what changed" {
	serve
	page / /a /A /b
	reply '*' body=same
	swim "$SITE/"
	mirror >first
	find copy -type f -exec touch -d 2001-01-01 {} +
	reply /a status=404
	reply /b body=changed
	swim-redo --older-than 0
	swim "$SITE/"
	mirror >second
	same "$(comm -13 <(sort first) <(sort second))" ''
	same "$(find copy -type f -newermt 2002-01-01 -printf '%f\n' | sort | xargs)" 'b.html index.html'
}

@test "a list of names that leads out of the folder is refused" {
	store /a x
	mkdir copy
	record http://h/a h/../../a.html >copy/.swim-names
	run -1 mirror
	has "$output" 'copy/.swim-names: line 1 is not a URL and a path'
	[ ! -e a.html ]
}

@test "each hash route has a file of its own, and elsewhere a route is just a fragment" {
	becomes '<a href="#/a"><a href="/i#/a"><a href="/no#/a">' '<a href="#/a"><a href="../i.png#/a"><a href="http://h/no#/a">'
	rm swim.db*
	swim-seed --hash-routes 'http://h/#/a' 'http://h/#/b'
	lease | answer | sed '1s|body|<a href="#/b"><a href="#top">|' | swim-mark
	mirror
	same "$(<copy/h/index@%2Fa.html)" '<a href="index@%252Fb.html#/b"><a href="#top">'
	same "$(<copy/h/index@%2Fb.html)" body
}

@test "in a browser a mirror loads from disk what the site did, and a rendered page stays as it is" {
	needs_browser
	serve 2
	reply / "body=<link rel=stylesheet crossorigin href=$OTHER/style?a:b><img srcset='$OTHER/i 1x'><p>
		<script>onload = () => document.body.append([document.images[0].naturalWidth, getComputedStyle(document.body).order])</script>"
	reply '/style?a:b' type=text/css 'body=@import "more";'
	reply /more type=text/css 'body=body { order: 7 }'
	reply /i type=image/svg+xml 'body=<svg xmlns="http://www.w3.org/2000/svg" width="42" height="9"/>'
	swim --page-requisites "$SITE/"
	store /rendered '<body onload="document.body.append(1 + 1)">once<script>document.write(1 + 1)</script></body>' meta=rendered=1
	mirror
	: >"$SERVER/log"
	has "$(browse "file://$PWD/copy/127.0.0.1+$PORT/index.html" --dump-dom)" 42,7
	has "$(browse "file://$PWD/copy/h/rendered.html" --dump-dom)" '>once</body>'
	same "$(requests)" ''
}

@test "a Refresh header becomes a meta element" {
	becomes '<head></head>x' '<head><meta http-equiv="refresh" content="5; url=q@a=1%26b=2.html#c"/></head>x' 'headers=Refresh: 5;URL=q?a=1&b=2#c'
	becomes x '<meta http-equiv="refresh" content="0; url=http://o/?a&amp;%22"/>x' 'headers=Refresh: 0; url=http://o/?a&"'
	becomes x x 'headers=Refresh: 30'
}

@test "only real imports of a script are found" {
	# shellcheck disable=SC2016 # it is JavaScript
	script='import a from "./a.js"; import{b}from"/b.js";import"../c.js";export*from'"'./d\\\\u002ejs'"'
		// import "./no.js"
		/* import "./no.js" */ s = "import '"'./no.js'"'"; r = /["]/; import "./e.js"; t = `import "./no.js" ${`"` + {a: 1}.a}`
		x = a / 2; import "./f.js"; y = b / 3; import("./no.js"); Array.from("./no.js"); import "package"'
	same "$(page_of "$script" type=text/javascript | links --assets)" '/d/a.js /b.js /c.js /d/d.js /d/e.js /d/f.js'
	finds '' '<script>import "./a.js"</script><script type=text/plain>import "./a.js"</script>' --assets
}

@test "modules and import maps are fetched, and run from a mirror that is served" {
	needs_browser
	serve
	reply / 'body=<script type=importmap>{"imports": {"one": "/one?v=1", "lib/": "/js/lib/", "/plain.js": "/c"},
		"scopes": {"/js/lib/": {"one": "/js/three.js"}}}</script>
		<body><script type=module>import a from "/js/a.js"; import l from "lib/l.js"; document.body.append(a + l)</script>'
	reply /js/a.js type=text/javascript 'body=import b from "./b.js?v=2"; import one from "one"; export default one + b'
	reply '/js/b.js?v=2' type=text/javascript 'body=export {default} from "/plain.js"'
	reply /c type=text/javascript 'body=export default 20'
	reply '/one?v=1' type=text/javascript 'body=export default 100'
	reply /js/lib/l.js type=text/javascript 'body=export {default} from "one"'
	reply /js/three.js type=text/javascript 'body=export default 3'
	swim --page-requisites --depth 0 "$SITE/"
	requested / /js/a.js '/js/b.js?v=2' /c '/one?v=1' /js/lib/l.js /js/three.js /plain.js
	mirror
	find copy -type f | while read -r file; do
		reply "/$file" "file=$PWD/$file" "type=text/$([[ $file == *.js ]] && echo javascript || echo html)"
	done
	: >"$SERVER/log"
	has "$(browse "$SITE/copy/127.0.0.1+$PORT/index.html" --dump-dom)" '123</body>'
	same "$(requests | grep -vc '^/copy/\|favicon')" 0
}

@test "an icon from another SVG file is copied into the page, with what it needs, and is drawn" {
	needs_browser
	store /set.svg '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"><linearGradient id="paint"/>
		<rect id="box" width="42" height="7" fill="url(#paint)" onload="run()"/><symbol id="unused"/>
		<symbol id="dot"><title>é</title><script>run()</script><use xlink:href="#box"/></symbol></svg>' type=image/svg+xml
	store /p '<body><p id=box><svg><use href="/set.svg#dot"/><use href="set.svg#dot"/><use href="/set.svg#none"/></svg>
		<script>onload = () => document.title = document.querySelector("use").getBBox().width</script></body>'
	mirror
	copy=$(sed -E 's/swim-[0-9a-f]{8}-/S-/g' copy/h/p.html)
	has "$copy" '<use href="#S-dot"/><use href="#S-dot"/><use href="set.svg#none"/>'
	has "$copy" '<defs><symbol id="S-dot"><title>&#233;</title><use href="#S-box"/></symbol><rect id="S-box" width="42" height="7" fill="url(#S-paint)"/><linearGradient id="S-paint"/></defs></svg></body>'
	has "$(browse "file://$PWD/copy/h/p.html" --dump-dom)" '<title>42</title>'
}

@test "an export stops at the first file that a full disk refuses" {
	for n in 1 2 3 4 5; do page_of "$n" id=- "url=http://h/$n"; done | swim-mark
	for format in mirror files markdown; do
		mkdir -p $format/h
		run -1 --separate-stderr strace -o /dev/null -P "$PWD/$format/h/.swim-part" -e inject=write:error=ENOSPC \
			env ASAN_OPTIONS=detect_leaks=0 swim-export pages --format $format --folder $format
		# shellcheck disable=SC2154 # run sets it
		same "$(grep -c 'No space left' <<<"$stderr")" 1
		has "$stderr" 'stopped there'
		same "$(ls -A $format/h)" ''
	done
}

@test "frames are requisites, on the site and off it, and their links are not followed" {
	serve 2
	reply / "body=<iframe src=/near></iframe><iframe src=$OTHER/far></iframe><a href=/no>"
	reply /near 'body=<frameset><frame src=/inner></frameset>'
	reply /far 'body=<img src=/i><a href=/no>'
	page /inner /no
	swim --page-requisites --depth 0 "$SITE/"
	requested / /near /far /inner /i
	mirror
	has "$(<"copy/127.0.0.1+$PORT/index.html")" "<iframe src=../127.0.0.2+$PORT/far.html>"
}

@test "frames that nest without end do not escape the crawl's limits" {
	serve
	for n in {0..9}; do reply "/$n" "body=<iframe src=/$((n + 1))></iframe>"; done
	swim --page-requisites --depth 0 "$SITE/0"
	requested /0 /1 /2 /3
}

@test "a whole page loses the scripts of its router, but a shell keeps them" {
	policy='<meta http-equiv="Content-Security-Policy" content="script-src '\'none\''"/>'
	for mark in '<meta name=generator content="VitePress v1.6.4">' '<div id=__docusaurus>'; do
		becomes "$mark<script type=module>go()</script><a href=#a>a</a>" "$policy$mark<a href=#a>a</a>" 2>errors
		has "$(<errors)" 'took the scripts out of 1 page whose router'
		becomes "$mark<script>go()</script>" "$mark<script>go()</script>"
	done
}

@test "a rendered page shows its lazy images without its scripts" {
	policy='<meta http-equiv="Content-Security-Policy" content="script-src '\'none\''"/>'
	becomes '<img src="data:," data-src=/i><img data-lazy-srcset="/i 2x" src=/i><img data-original=/i src=/blank.gif>' \
		"$policy"'<img src=../i.png><img srcset="../i.png 2x" src=../i.png><img src=../i.png>' meta=rendered=1
}
