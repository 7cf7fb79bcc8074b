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
	dom() {
		chromium-headless-shell --no-sandbox --user-data-dir=profile --dump-dom "file://$PWD/copy/$1" \
			--host-resolver-rules='MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE 127.0.0.2' 2>/dev/null
	}
	has "$(dom "127.0.0.1+$PORT/index.html")" 42,7
	has "$(dom h/rendered.html)" '>once</body>'
	same "$(requests)" ''
}
