#!/usr/bin/env bats
# Requests and responses where swim-fetch does as a browser does.

load ../helpers
load fetch

# respond PATH HEADERS FILE: serves exactly these header lines and that body, and then closes.
respond() {
	{ printf 'HTTP/1.1 %b\r\n\r\n' "$2" && cat "$3"; } >"response${1//\//-}"
	reply "$1" "raw-file=$PWD/response${1//\//-}"
}

@test "compressed data that is whole is read, without its trailer or under a length that is too large" {
	serve
	printf 'text%.0s' {1..100} | tee text | gzip >whole
	head -c -8 whole >no-trailer
	head -c -3 whole >half-trailer
	head -c -12 whole >broken
	brotli <text >br
	gz='200 OK\r\nContent-Encoding: gzip'
	respond /1 "$gz" no-trailer
	respond /2 "$gz\r\nContent-Length: $(wc -c <half-trailer)" half-trailer
	respond /3 "$gz\r\nContent-Length: 9999" whole
	respond /4 "$gz\r\nContent-Length: 400" no-trailer
	respond /5 '200 OK\r\nContent-Encoding: br\r\nContent-Length: 400' br
	respond /6 "$gz" broken
	respond /7 "$gz\r\nContent-Length: 9999" no-trailer
	respond /8 "$gz\r\nContent-Length: 9999" /dev/null
	urls /{1..8} | swim-fetch -j1 >out
	same "$(column page 7)" '200 200 200 200 200 0 0 0'
	same "$(head -5 out | cut -f10 | sort -u)" "$(<text)"
}

@test "a redirect is followed though its body is short, stalls or is too large" {
	serve
	reply /1 status=302 'header=Location: /2' body=x short
	reply /2 status=302 'header=Location: /3' body=xy cut=1 hold=never
	reply /3 status=302 'header=Location: /4' body=far-too-much
	reply /4 body=end
	urls /1 | swim-fetch -L --max-size 5 --speed-time 0 --max-time 0 >out
	same "$(column page 10)" end
}

@test "a 206 that was not asked for is a page only if it is the whole" {
	serve
	reply /part status=206 'header=Content-Range: bytes 0-3/10' body=text
	reply /whole status=206 'header=Content-Range: bytes 0-3/4' body=text
	urls /part /whole | swim-fetch -j1 >out
	urls /part | swim-fetch -H 'Range: bytes=0-3' >>out
	same "$(column page 7) $(meta page error)" '0 206 206 network'
}

@test "several Content-Types give the type and charset that the Fetch Standard does" {
	serve
	body=$'body=<a href="?\xe9">x</a>'
	reply /1 'header=Content-Type: text/html; charset=koi8-r' type=text/html "$body"
	reply /2 'header=Content-Type: text/plain; charset=koi8-r' type=text/html "$body"
	reply /3 'type=text/plain;charset=gbk, text/html;x="a,b;charset=gbk";charset="koi8-r", */*' "$body"
	urls /1 /2 /3 | swim-fetch -j1 | swim-extract >out
	same "$(column page 8)" 'text/html text/html text/html'
	same "$(grep ^page out | grep -i 'charset=koi8-r&\|charset=koi8-r\s200' | cut -f3 | xargs)" "$SITE/1 $SITE/3"
}

@test "a page is asked for as HTML, an asset as anything, and JSON answers JSON" {
	serve
	{
		job "$SITE/page"
		job "$SITE/image" rel=img
		job "$SITE/api" 'data=1&content-type=application/json'
	} | swim-fetch >out
	urls /own | swim-fetch -H 'Accept: text/csv' >out
	[[ $(header_sent /page Accept) == text/html,*'*/*;q=0.8' ]]
	same "$(header_sent /image Accept) $(header_sent /api Accept) $(header_sent /own Accept)" \
		'*/* application/json text/csv'
}

@test "the Referer is the whole parent within an origin, its origin beyond, and nothing from https to http" {
	serve
	{
		job "$SITE/same" "referer=$SITE/dir/page?q"
		job "$SITE/cross" "referer=http://ann:secret@a.test/dir/page"
		job "$SITE/insecure" referer=https://a.test/page
		job "$SITE/seed"
	} | swim-fetch --referer auto >out
	urls /fixed | swim-fetch --referer https://a.test/page >out
	same "$(for path in same cross insecure seed fixed; do header_sent "/$path" Referer; done | xargs)" \
		"$SITE/dir/page?q http://a.test/ - - https://a.test/page"
	run -2 swim-fetch --referer $'http://a.test/\nX: y' </dev/null
}

@test "Apache's ETag of a compressed page is also sent as Apache knows it" {
	serve
	job "$SITE/a" 'etag=%22x-gzip%22' | swim-fetch >out
	same "$(header_sent /a If-None-Match)" '"x-gzip", "x"'
}

@test "the cookies of a Host header's site go to no other" {
	serve
	record a.test FALSE / FALSE 0 key secret >jar
	{ job "$SITE/a"; job "$OTHER/b"; } |
		swim-fetch -j1 --no-robots -b jar -H 'Host: a.test' --auth-origin "$SITE" >out
	same "$(header_sent /a Cookie) $(header_sent /b Cookie)" 'key=secret -'
}

@test "a cookie whose expiry is empty, missing or -1 lasts the session, and stays in the jar" {
	serve
	{
		record 127.0.0.1 FALSE / FALSE '' a 1
		record 127.0.0.1 FALSE / FALSE b 2
		record 127.0.0.1 FALSE / FALSE -1 c 3
		record 127.0.0.1 FALSE / FALSE 4102444800.25 d 4
		record 127.0.0.1 FALSE / FALSE 0 e
		record 127.0.0.1 FALSE / FALSE 1 expired 5
	} >jar
	reply /a 'header=Set-Cookie: f=6'
	urls /a | swim-fetch -c jar >out
	same "$(header_sent /a Cookie | tr -d ' ' | tr ';' '\n' | sort | xargs)" 'a=1 b=2 c=3 d=4 e='
	same "$(grep -v '^#' jar | cut -f6 | sort | xargs)" 'a b c d e f'
	record 127.0.0.1 FALSE / FALSE tomorrow a 1 >jar
	run -2 swim-fetch -b jar </dev/null
	has "$output" expiry
}

@test "a sitemap may have 50 MB, unless --max-size is given" {
	serve
	head -c 18000000 /dev/zero | tr '\0' ' ' >spaces
	{ echo '<urlset>' && cat spaces; } >map
	reply /map.xml "file=$PWD/map" type=text/xml
	reply /other "file=$PWD/spaces" type=text/xml
	{ job "$SITE/other" rel=sitemap; job "$SITE/map.xml" depth=0; job "$SITE/other" depth=0; } >list
	swim-fetch -j1 <list >out
	same "$(grep ^page out | cut -f7 | xargs)" '200 200 0'
	swim-fetch --max-size 16M <list >out
	same "$(grep ^page out | cut -f7 | xargs)" '0 0 0'
}

@test "--type does not end a crawl at the pages that lead to what it names" {
	serve
	page / /more /a.pdf /film
	page /more /b.pdf
	reply '*' type=application/pdf body=%PDF
	reply /film type=video/mp4 body=x endless=30
	swim -q --type application/pdf "$SITE/"
	requested / /more /a.pdf /b.pdf /film
	same "$(swim-cat | awk -F'\t' '$10 != "-" { print $3 }' | sort | xargs)" "$SITE/a.pdf $SITE/b.pdf"
	urls / | swim-fetch --type application/pdf >out
	same "$(meta page body)" omitted
}
