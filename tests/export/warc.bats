#!/usr/bin/env bats
# swim-export pages --format warc.
load ../helpers

read_warc() {
	python3 "$ROOT/tests/tools/read_warc.py" "$@"
}

@test "every response reads back to the same bytes, however it travelled" {
	python3 -c 'import random; random.seed(1); open("bytes", "wb").write(random.randbytes(300000))'
	serve
	page / /bytes /zipped /chunked /empty /moved /missing /down
	reply /bytes type=application/octet-stream "file=$PWD/bytes"
	reply /zipped gzip body=unzipped
	reply /chunked $'raw=HTTP/1.1 200 OK\r\nConnection: close\r\ntransfer-encoding: chunked\r\n\r\n2\r\nab\r\n1\r\nc\r\n0\r\n\r\n'
	reply /empty status=204
	reply /moved status=302 'header=Location: /empty'
	reply /missing status=404 body=sorry
	reply /down hangup
	swim --tries 1 "$SITE/"
	swim-export pages --format warc >site.warc.gz
	run -0 read_warc site.warc.gz got
	same "${output//$SITE/}" 'warcinfo - - -
response / 200 -
response /bytes 200 -
response /zipped 200 -
response /chunked 200 -
response /empty 204 -
response /moved 302 -
response /missing 404 -
metadata /down - -'
	cmp bytes got/bytes
	same "$(cat got/{zipped,chunked,empty,missing})" unzippedabcsorry
	for line in 'Location: /empty' 'X-Crawler-Content-Encoding: gzip' 'error: network'; do
		zgrep -aqx "$line"$'\r' site.warc.gz
	done
}

@test "a body that was not kept is marked as truncated, with a message" {
	serve
	page / "$OTHER/far"
	page /far
	swim --check-external "$SITE/"
	swim-export pages --format warc >checked.warc.gz 2>errors
	has "$(cat errors)" 'no body was kept for 1 of these pages'
	has "$(read_warc checked.warc.gz)" "response $OTHER/far 200 unspecified"

	swim --run bare --bodies none "$SITE/"
	run -1 sh -c 'swim-export --run bare pages --format warc >bare.warc.gz'
	has "$output" "$SITE/: its body was not kept: it was fetched with --bodies none"
	has "$(read_warc bare.warc.gz)" "response $SITE/ 200 unspecified"
}

@test "gzip is not written to a terminal" {
	run -0 python3 -c 'import pty; pty.spawn(["swim-export", "pages", "--format", "warc"])' </dev/null
	has "$output" 'will not write gzip to a terminal'
}

@test "beside a rendered page, the server's own response has the URL, and both come back" {
	swim-seed --hash-routes </dev/null
	{
		record page - http://h/a - - 'rendered=1&has-original=1' 200 text/html 'Content-Type: text/html' dom .
		record page - 'http://h/a#!original' - - 'rendered=1&original=1' 200 text/html 'Content-Type: text/html' shell .
	} | swim-mark
	swim-export pages --format warc >site.warc.gz
	same "$(zcat site.warc.gz | tr -d '\r' | awk '/^WARC-(Type|Target)/ { print $2 }' | xargs)" \
		'warcinfo response urn:rendered:http://h/a request http://h/a response http://h/a'
	run -0 swim-cat --warc site.warc.gz
	same "$(cut -f3,6,10 <<<"$output" | sed 's/time=[^&]*&//' | xargs)" \
		'http://h/a archived=1&rendered=1&has-original=1 dom http://h/a#!original archived=1&rendered=1&original=1 shell'
	run -0 swim-export pages --format mirror --folder copy
	same "$output" "$(record http://h/a h/a.html)"
}

@test "a password in a Location and an echoed Authorization header are neither stored nor exported" {
	serve
	reply / status=302 "header=Location: http://ann:secret@127.0.0.1:$PORT/in"
	reply /in 'header=Authorization: Basic c2VjcmV0' body=in
	swim "$SITE/"
	requested / /in
	{ swim-cat && swim-export pages && swim-export pages --format warc | zcat; } >all
	has "$(<all)" "Location: http://***@127.0.0.1:$PORT/in"
	run -1 grep -a 'secret\|c2VjcmV0' all
}
