#!/usr/bin/env bats
# What swim-fetch makes of responses: encodings, redirects, faults and limits.

load ../helpers
load fetch

@test "gzip, brotli and zstd are decoded, and a body that cannot be is an error" {
	serve
	echo -n plain | brotli >br
	echo -n plain | zstd -q >zst
	reply /gz gzip body=plain
	reply /br "file=$PWD/br" 'header=Content-Encoding: br'
	reply /zst "file=$PWD/zst" 'header=Content-Encoding: zstd'
	reply /bad body=this-is-not-gzip 'header=Content-Encoding: gzip'
	urls /gz /br /zst /bad | swim-fetch -j1 >out
	same "$(column page 10) $(meta page error)" 'plain plain plain - encoding'
}

# coded NAME CODING: serves the file NAME with that Content-Encoding.
coded() {
	reply "/$1" "file=$PWD/$1" "header=Content-Encoding: $2"
}

@test "compressed data that ends early is a network error, in a response that is whole" {
	serve
	for pair in gzip:gzip brotli:br zstd:zstd; do
		seq 50000 | tr -d '\n' | tee text | "${pair%:*}" -c >whole
		head -c -10 whole >short
		coded whole "${pair#*:}"
		coded short "${pair#*:}"
		urls /whole /short | swim-fetch -j1 >out
		same "$(column page 7) $(meta page error)" '200 0 network'
		head -1 out | cut -f10 | tr -d '\n' | cmp - text
	done
}

@test "endless compressed data that holds nothing is refused" {
	serve
	python3 -c 'import gzip, sys; sys.stdout.buffer.write(gzip.compress(b"") * 3000)' >nothing
	reply /a "file=$PWD/nothing" endless 'header=Content-Encoding: gzip'
	urls /a | swim-fetch >out
	same "$(meta page error)" encoding
}

@test "codings are read as servers send them" {
	serve
	{ echo -n a | gzip && echo -n b | gzip; } >members
	{ echo -n c | gzip && echo '<!-- cached -->'; } >trailing
	echo -n d | gzip | tail -c +11 | head -c -8 >bare
	python3 -c 'import sys, zlib; sys.stdout.buffer.write(zlib.compress(b"e"))' >wrapped
	echo -n f | gzip | brotli >twice
	echo -n g | tee misnamed | gzip >small
	touch empty
	coded members X-Gzip
	coded trailing gzip
	coded bare deflate
	coded wrapped deflate
	coded twice 'gzip, br'
	coded misnamed UTF-8
	coded small gzip,gzip,gzip,gzip
	coded empty gzip
	reply /moved status=301 body=not-gzip 'header=Content-Encoding: gzip'
	urls /members /trailing /bare /wrapped /twice /misnamed /small /empty /moved |
		swim-fetch -j1 --max-size 2 >out
	same "$(column page 7)" '200 200 200 200 200 200 0 200 301'
	same "$(column page 10) $(meta page error) $(meta page body)" 'ab c d e f g - - - encoding omitted'
}

@test "validators make the request conditional, and cannot add a header" {
	serve
	reply '*' 'etag="v1"' body=text
	{
		job "$SITE/a" 'etag=%22v1%22&modified=Sun,%2006%20Nov%201994%2008:49:37%20GMT'
		job "$SITE/b"
		job "$SITE/c" 'etag=x%0D%0AX-Evil:%201'
	} | swim-fetch -j1 >out
	same "$(column page 7) $(meta page body)" '304 200 200 unchanged'
	same "$(header_sent /a If-Modified-Since)" 'Sun, 06 Nov 1994 08:49:37 GMT'
	same "$(header_sent /b If-None-Match) $(header_sent /c X-Evil)" '- -'
}

@test "follow=0 and --type leave a body out without downloading it" {
	serve
	reply /film type=video/mp4 body=x endless=30
	reply /small type=image/gif body=x
	reply /text type=text/css body=css
	reply /pdf type=application/pdf body=pdf
	reply /untyped type= body=what
	{ urls /film /small /text /pdf /untyped; job "$SITE/text" follow=0; } |
		swim-fetch -j1 --type 'text/*, image/png' --type Application/PDF >out
	same "$(column page 7)" '200 200 200 200 200 200'
	same "$(column page 10)" '- - css pdf what -'
	same "$(meta page body)" 'omitted omitted omitted'
}

@test "-L follows a bare URL, and each hop obeys robots.txt and the rate" {
	serve
	reply 127.0.0.2/robots.txt $'body=User-agent: *\nDisallow: /no'
	reply /a status=301 'header=Location: b#part'
	reply /b status=308 "header=Location: $OTHER/é"
	reply /%C3%A9 body=end
	reply /c status=302 "header=Location: $OTHER/no"
	urls /a | swim-fetch -L --rate 5 >out
	same "$(column page 3) $(meta page final) $(column page 10)" "$SITE/a $OTHER/%25C3%25A9 end"
	spans_at_least 0.15 1 127.0.0.1
	urls /c | swim-fetch -L >out
	same "$(meta page error) $(asked /no)" 'robots 0'
}

@test "-L ends a loop, and follows no other scheme" {
	serve
	echo secret >file
	reply /loop status=302 'header=Location: /loop'
	reply /file status=302 "header=Location: file://$PWD/file"
	urls /loop /file | swim-fetch -L -j1 >out
	same "$(column page 7) $(meta page error) $(asked /loop)" '0 302 redirects 21'
}

@test "a response cut short is a network error, wherever the cut falls" {
	serve
	reply /body short body=abc
	reply /chunk $'raw=HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n3\r\nabc\r\n'
	reply /headers $'raw=HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n'
	reply /nothing hangup
	urls /body /chunk /headers /nothing | swim-fetch >out
	same "$(column page 7) $(meta page error)" '0 0 0 0 network network network network'
}

@test "HEADERS are those of the final response, unfolded and without trailers" {
	serve
	reply /a $'raw=HTTP/1.1 103 Early Hints\r\nLink: </x>\r\n\r\nHTTP/1.1 200 OK\r\nA: one\r\n two\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nok\r\n0\r\nLate: 1\r\n\r\n'
	urls /a | swim-fetch >out
	same "$(cut -f7-10 out)" "$(record 200 - 'A: one two\nTransfer-Encoding: chunked' ok)"
}

@test "--max-size counts decoded bytes, and refuses an endless or announced body" {
	serve
	head -c 1024 /dev/zero >fits
	head -c 1025 /dev/zero >over
	reply /fits "file=$PWD/fits"
	reply /packed "file=$PWD/over" gzip
	reply /endless "file=$PWD/fits" endless
	reply /announced 'header=Content-Length: 99999' endless=30
	urls /fits /packed /endless /announced | swim-fetch -j1 --max-size 1K >out
	same "$(column page 7) $(meta page error)" '200 0 0 0 too-large too-large too-large'
}

@test "headers that are too large, in one line or in many, are refused" {
	serve
	reply /one "header=A: $(printf '%0120000d' 0)"
	line="header=A: $(printf '%090000d' 0)"
	reply /many "$line" "$line" "$line"
	urls /one /many | swim-fetch >out
	same "$(meta page error)" 'too-large too-large'
}

@test "a response that drips or stalls times out" {
	serve
	reply /drip body=x endless=0.05
	reply /stall delay=30
	urls /drip | swim-fetch --max-time 0.3 >out
	urls /stall | swim-fetch --speed-time 1 >>out
	same "$(meta page error)" 'timeout timeout'
}

@test "bodies beyond the allowance of memory go through temporary files, and arrive whole" {
	serve
	seq 4600000 | tr '\n' ' ' >big
	reply /big "file=$PWD/big"
	mkdir tmp
	urls /big | TMPDIR=tmp swim-fetch --max-size 40M | cut -f10 | tr -d '\n' | cmp - big
	same "$(ls tmp)" ''
}

@test "a 304 for another version than the stored one is fetched in full, in the same job" {
	serve
	old='Wed, 01 Jan 2020 00:00:00 GMT' stored=modified=Thu%2C%2001%20Jan%202026%2000:00:00%20GMT
	reply '*' body=whole
	reply /date status=304 "header=Last-Modified: $old" times=1
	reply /tag status=304 'header=ETag: "2"' times=1
	reply /weak status=304 'header=ETag: W/"1"' "header=Last-Modified: $old"
	reply /silent status=304
	{
		job "$SITE/date" "$stored"
		job "$SITE/tag" etag=%221%22
		job "$SITE/weak" "etag=%221-gzip%22&$stored"
		job "$SITE/silent" "$stored"
	} | swim-fetch -j1 >out
	same "$(column page 7) $(column page 10)" '200 200 304 304 whole whole - -'
	same "$(header_sent /date If-Modified-Since | tail -1) $(header_sent /tag If-None-Match | tail -1)" '- -'
}
