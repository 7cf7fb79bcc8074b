#!/usr/bin/env bats
# The link scanner reads HTML and CSS as a browser does.
load ../helpers
load extract

@test "the tokenizer agrees with html5lib-tests" {
	needs_public_data html5lib-tests
	python3 "$ROOT/tests/tools/tokenizer-cases.py" "$PUBLIC_DATA/html5lib-tests/tokenizer"
}

@test "attributes may be quoted in any way, and the first of two wins" {
	finds '/a /b /c /d/ /e' "<A HREF=/a><a href='/b'><a\n href = \"/c\" ><a x=y href=/d/><a/href=/e>"
	finds /yes "<a title='a > b' data-href=/no href=/yes href=/no><p title='<a href=/no>'>"
	finds '' '</a href=/no><a name=x><a href="/cut'
}

@test "area, frame and iframe are links, and say so in rel" {
	page_of '<area href=/a><frame src=/f><iframe src=/i></iframe><iframe src=""></iframe><img src=/no>' >in
	same "$(extract <in | grep ^link | cut -f6 | paste -sd' ')" 'rel=area rel=frame rel=iframe'
}

@test "comments hold no links, and end where a browser ends them" {
	finds '/a /b /c /d' '<!-- > -- <a href=/no> --><a href=/a><!--><a href=/b><!-- --!><a href=/c><?x <a href=/no><a href=/d>'
	finds '' '<!--!><a href=/no>'
}

@test "raw text holds no links, but noscript does" {
	for name in script style textarea title xmp iframe noembed noframes; do
		finds /yes "<$name/><a href=/no></${name}x><a href=/no></${name^^} ><a href=/yes>"
	done
	finds /yes '<noscript><a href=/yes></noscript><plaintext></plaintext><a href=/no>'
	finds /yes '<script><!-- <script></script><a href=/no> --></script><a href=/yes>'
	finds /yes '<script><!-- </script><a href=/yes>'
}

@test "within SVG and MathML, CDATA is text and title, style and script hold tags" {
	finds '/a /b' '<svg><title/><style><a href=/a></style><a xlink:href=/b><![CDATA[ > <a href=/no> ]]></svg>'
	finds /yes '<svg></svg><![CDATA[ > <a href=/yes> ]]>'
	finds /yes '<svg><foreignObject><style><a href=/no></style></foreignObject><style><a href=/yes>'
	finds '' '<svg><p><style><a href=/no></style><div><math></div><script><a href=/no>'
	finds '' '<math><mi><textarea><a href=/no>'
}

@test "character references are decoded, but not a parameter that looks like one" {
	finds '/q?a&b&copy=3&d&notx /hex /%C2%A9%E2%82%AC' '<a href="/q?a&amp;b&copy=3&#38;d&notx"><a href=&#x2F;hex><a href="/&copy&#128;">'
	finds '/a /b' '<a href=&#47;a><a href=&#47;b>'
}

@test "the first real base holds for the whole page, and goes into META" {
	page_of '<a href=x><!-- <base href=/no/> --><template><base href=/no/></template><base target=t><base href=../b/><base href=/no/>' >in
	same "$(links <in)" /b/x
	same "$(metas <in)" base=http://h/b/
	same "$(metas -x true <in)" base=http://h/b/
	finds /d/x '<base href="http://"><a href=x>'
}

@test "a refresh is a link, in a meta element or a header" {
	for content in '0; URL=/next' "5,url = '/next'x" '0.5 /next' '0;/next'; do
		finds /next "<meta http-equiv=Refresh content=\"$content\">"
	done
	finds '' '<meta http-equiv=refresh content=5><meta http-equiv=refresh content="url=/no">'
	same "$(page_of '<base href=/b/>' 'headers=refresh: 1;url=x' | links)" /d/x
}

@test "nofollow is obeyed when it is meant for swim" {
	finds '' '<a href=/no><meta name=ROBOTS content="noindex,NOFOLLOW">'
	finds '' '<meta name=swim content=none><a href=/no>'
	finds /yes '<meta name=otherbot content=nofollow><meta name=robots content="max-image-preview:none"><a href=/yes rel=nofollow>'
	finds /yes '<meta name=robots content=none><a href=/yes>' --ignore-nofollow
	finds /i '<meta name=robots content=none><a href=/no><img src=/i>' --assets
	for tag in none 'swim: nofollow' 'otherbot: noindex\nX-Robots-Tag: nofollow' 'unavailable_after: Fri, 25 Jun 2010 15:00:00 PST, nofollow'; do
		same "$(page_of '<a href=/no>' "headers=X-Robots-Tag: $tag" | links)" ''
	done
	same "$(page_of '<a href=/yes>' 'headers=X-Robots-Tag: otherbot: noindex, nofollow' | links)" /yes
}

@test "only HTML is scanned: by its type or, with none, by how it starts" {
	same "$(page_of '<a href=/no>' type=text/plain | links)" ''
	same "$(page_of '\n <!doctype HTML><a href=/yes>' type=- | links)" /yes
	same "$(page_of '<p><a href=/yes>' type=- | links)" /yes
	same "$(page_of 'see <a href=/no>' type=- | links)" ''
}

@test "in XHTML an empty script is closed, and CDATA is text" {
	for type in application/xhtml+xml application/xml; do
		same "$(page_of '<html><script/><![CDATA[ > <a href="/no"/> ]]><a href="/yes"/></html>' type=$type | links)" /yes
	done
}

@test "the encoding is the byte order mark's, else the header's, else the meta's, else UTF-8" {
	local header='headers=Content-Type: text/html; charset="Latin1"'
	same "$(page_of '\xEF\xBB\xBF<a href=/é>' "$header" | links)" /%C3%A9
	same "$(page_of '<meta charset=koi8-r><a href=/\xE9?\xE9>' "$header" | links)" '/%C3%A9?%E9'
	same "$(page_of '<p>' "$header" | metas)" charset=windows-1252
	finds /%D0%B4 '<!-- <meta charset=gbk> --><meta charset=nonsense><meta charset=cp1251><a href=/\xE4>'
	finds /%D0%B4 "$(repeat 200 '<link x=y>')<meta content='text/html; charset=windows-1251' http-equiv=content-type><a href=/\\xE4>"
	finds /%D0%B4 '<p><meta charset=cp1251><a href=/\xE4>'
	finds /%C3%A9 "<p>$(repeat 300 text)<meta charset=cp1251><a href=/é>"
	finds /%C3%A9 '<meta charset=utf-16><a href=/é>'
	finds /%EF%BF%BD '<a href=/\xE9>'
	same "$(printf '<a href=/é?é>' | iconv -f utf-8 -t utf-16 | page_from | links)" '/%C3%A9?%C3%A9'
}

@test "--assets adds what a browser loads, and no mere hints" {
	finds '/i /s /c /f /v /p /t /o /b /u' '<img src=/i><script src=/s></script><link rel="alternate StyleSheet" href=/c>
		<link rel="shortcut icon" href=/f><video src=/v poster=/p><track src=/t><object data=/o><input type=image src=/b>
		<svg><use href="/u#x"/></svg><link rel=preconnect href=/no><link rel=dns-prefetch href=/no><input src=/no>
		<img src=""><img src="data:,x">' --assets
	finds '/a /b,c /e /f' '<img srcset="/a 1x,/b,c 2x (x, /no), /e,, /f">' --assets
	finds '/a /b&amp; /c' '<p style="background: url(&quot;/a&quot;)"><style>p{x:url(/b&amp;)}</style>url(/no)<svg><style>a{x:url(/c)}' --assets
	finds /i '<a href=/no><img src=/i>' --assets -x true
}

@test "--assets reads a style sheet by its tokens" {
	cat >sheet <<-'END'
		@import /* c */ "a"; @IMPORT url('b') screen; @namespace url(http://no/);
		/* url(no) */ p { content: "url(no)"; x: URL( c\)\64  ); y: myurl(no) url(#no) url(n o) }
		q { x: image-set("e" 1x, url(f) type("no")); font: "no" }
	END
	same "$(page_from type=text/css <sheet | links --assets)" '/d/a /d/b /d/c)d /d/e /d/f'
	same "$(page_from type=text/css <sheet | links)" ''
	same "$(page_of '@charset "latin1"; p{x:url(/\xE9)}' type=text/css | links --assets)" /%C3%A9
}

text_of() {
	record "$@" | html text
}

@test "readable text has lines for blocks, and no scripts or styles" {
	same "$(text_of text/html '<title> A &amp;\n B </title><style>x</style><h1>Caf&eacute;</h1>a <b> b</b>c<br>d<script>x</script><table><tr><td>1<td>2<tr><td>3</table>')" \
		"A & B$TAB"'Café\na bc\nd\n1 2\n3'
	same "$(text_of text/html '<svg><title>no</title></svg><template><template></template>no</template><pre>\n a\n  b</pre>c  d')" \
		"-$TAB"' a\n  b\nc d'
	same "$(text_of text/plain '<b>  \xFF')" "-$TAB<b>  "$'\xEF\xBF\xBD'
	same "$(text_of image/png abc)" "-$TAB-"
}
