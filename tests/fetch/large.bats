#!/usr/bin/env bats
# --large-files: bodies that go to files, and downloads that go on from where they were.

load ../helpers
load fetch

LARGE=(--no-robots --max-size 10K --large-files big)

# Serves `one` as /a.bin, once for each argument: more keys for that reply. The last one lasts.
serve_file() {
	local keys
	[ -n "${SITE:-}" ] || serve
	seq 100000 199999 >one
	seq 200000 299999 >two
	while [ $# -gt 0 ]; do
		read -ra keys <<<"$1"
		[ $# -eq 1 ] || keys+=(times=1)
		reply /a.bin "file=$PWD/one" type=application/zip "${keys[@]}"
		shift
	done
}

# saved FILE: the one page in `out` names a copy of it, and nothing else is in the folder.
saved() {
	same "$(column page 7) $(column page 8) $(column page 10) $(meta page body)" '200 application/zip - omitted'
	same "$(meta page size) $(meta page sha256)" "$(wc -c <"$1") $(sha256sum "$1" | cut -d' ' -f1)"
	same "$(meta page file)" "$(echo "$PWD"/big/*)"
	cmp "$1" big/*-a.bin
}

part_has() {
	[ "$(cat big/*.part 2>/dev/null | wc -c)" -eq "$1" ]
}

@test "a body over --max-size goes to a file, whether it is announced, compressed or neither" {
	for keys in '' gzip; do
		serve_file "$keys"
		urls /a.bin | swim-fetch "${LARGE[@]}" >out
		saved one
	done
	reply /a.bin "raw=HTTP/1.0 200 OK"$'\r\nContent-Type: application/zip\r\n\r\n'"$(head -c 20000 one)"
	reply /small body=text
	rm big/*
	urls /a.bin | swim-fetch "${LARGE[@]}" >out
	head -c 20000 one >start
	saved start
	urls /small | swim-fetch "${LARGE[@]}" >out
	same "$(column page 10) $(meta page file)" 'text '
}

@test "--max-file-size refuses an announced or endless body, and leaves nothing behind" {
	serve_file etag='"1"'
	reply /endless "file=$PWD/one" endless etag='"1"'
	urls /a.bin /endless | swim-fetch "${LARGE[@]}" --max-file-size 100K >out
	same "$(meta page error) $(ls big)" 'too-large too-large '
}

@test "a download that is cut again and again goes on from where it was, and costs no try" {
	serve_file 'etag="1" ranges cut=100000'
	job "$SITE/a.bin" | swim-fetch "${LARGE[@]}" >out
	saved one
	same "$(header_sent /a.bin Range | xargs)" "- $(echo bytes={1..6}00000-)"
	same "$(header_sent /a.bin If-Range | tail -1)" '"1"'
	has "$(column page 9)" 'Content-Length: 700000'
}

@test "a download goes on after kill -9, by its date if it has no ETag" {
	serve_file ''
	dated=("file=$PWD/one" type=application/zip 'header=Last-Modified: Sun, 06 Nov 1994 08:49:37 GMT' ranges)
	reply /a.bin "${dated[@]}" cut=300000 hold=never times=1
	reply /a.bin "${dated[@]}"
	urls /a.bin >list
	start swim-fetch "${LARGE[@]}" <list >out
	eventually part_has 300000
	kill -9 "$PID"
	finish
	swim-fetch "${LARGE[@]}" <list >out
	saved one
	same "$(header_sent /a.bin Range | xargs)" '- bytes=300000-'
}

@test "a stop hands a download back without waiting for its end" {
	serve_file 'etag="1" ranges cut=300000 hold=never'
	job "$SITE/a.bin" >list
	start swim-fetch "${LARGE[@]}" <list >out
	eventually part_has 300000
	kill -INT "$PID"
	finish
	same "$status $(meta job reason) $(count page)" '75 stopped 0'
	part_has 300000
}

@test "a file that has changed is never mixed, whatever the server makes of Range and If-Range" {
	for ranges in ranges ranges=careless no-ranges; do
		serve_file 'etag="1" cut=300000' "etag=\"2\" file=$PWD/two $ranges"
		urls /a.bin | swim-fetch "${LARGE[@]}" >out
		saved two
		rm big/*
	done
}

@test "without a strong validator a cut is an error, and no part is kept" {
	for keys in '' 'etag=W/"1"' 'etag="1" gzip'; do
		serve_file "$keys ranges cut=100000"
		urls /a.bin | swim-fetch "${LARGE[@]}" >out
		same "$(meta page error) $(ls big)" 'network '
	done
}

@test "a server that ignores Range and always breaks off is not asked for ever" {
	serve_file 'etag="1" cut=100000'
	urls /a.bin | swim-fetch "${LARGE[@]}" >out
	same "$(meta page error) $(asked /a.bin)" 'network 2'
}

@test "two downloads of one URL at once do not write to one file" {
	serve_file 'etag="1" ranges drip=0.02'
	urls /a.bin /a.bin | swim-fetch "${LARGE[@]}" >both
	for line in 1 2; do
		sed -n "${line}p" both >out
		saved one
	done
}

@test "--max-time does not end a download that makes progress" {
	serve_file drip=0.25
	urls /a.bin | swim-fetch "${LARGE[@]}" --max-time 1.5 >out
	saved one
}

@test "a full disk leaves the URL pending, and the same command then finishes the file" {
	serve_file 'etag="1" ranges'
	head -c 12000000 /dev/urandom >one
	run -1 bash -c 'ulimit -f 10000; swim "$@"' - "${LARGE[@]}" "$SITE/a.bin"
	has "$output" "cannot write $PWD/big/"
	counted pending 1
	swim "${LARGE[@]}" "$SITE/a.bin"
	counted "done" 1
	cmp one big/*
	same "$(header_sent /a.bin Range | xargs)" '- bytes=10240000-'
}

@test "a crawl counts a large file's bytes, and says when one is a page that it cannot read" {
	serve_file ''
	reply /long "file=$PWD/two"
	run -0 swim "${LARGE[@]}" "$SITE/a.bin" "$SITE/long"
	has "$output" '1.4 MB in'
	has "$output" '/long: it is a large file, so its links are not read'
	lacks "$output" a.bin
	run -0 swim-export pages --text
	has "$output" 'the text of large files is not read: 2 of these pages'
	lacks "$output" 'only checked'
}

@test "--max-time ends a body with no length that drips for ever" {
	serve_file ''
	reply /endless "file=$PWD/one" endless=0.1 'etag="1"'
	urls /endless | timeout 20 swim-fetch "${LARGE[@]}" --max-time 1 >out
	same "$(meta page error) $(asked /endless)" 'timeout 1'
}

@test "a large file that was cut short on the disk is fetched again" {
	serve_file 'etag="1"'
	swim "${LARGE[@]}" "$SITE/a.bin"
	swim --again
	truncate -s 100 big/*
	swim --again
	cmp one big/*
	same "$(header_sent /a.bin If-None-Match | paste -sd' ')" '- "1" -'
}
