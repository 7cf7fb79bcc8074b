#!/usr/bin/env bats
# swim-cat --warc, and importing what it prints.
# shellcheck disable=SC2210 # records are kept in numbered files, to be shuffled
load ../helpers

# warc TYPE PATH BLOCK [FIELD...]: prints a record. BLOCK is as printf's %b takes it, or - for stdin.
warc() {
	if [ "$3" = - ]; then cat; else printf %b "$3"; fi >block
	printf '%s\r\n' WARC/1.0 "WARC-Type: $1" "WARC-Target-URI: http://h$2" "${@:4}" "Content-Length: $(wc -c <block)" ''
	cat block
	printf '\r\n\r\n'
}

# response PATH BODY [HEADER] [FIELD...]
response() {
	warc response "$1" "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n${3:+$3\r\n}\r\n$2" "${@:4}"
}

# bodies FILE: each page's path and body, on one line.
bodies() {
	swim-cat --warc "$1" | cut -f3,10 | sed 's|^http://h||; s/\t/=/' | paste -sd' '
}

site() {
	serve
	page / /zipped /chunked /moved /missing
	reply /zipped gzip 'body=<h1>unzipped</h1>' 'header=Set-Cookie: s=secret'
	reply /chunked $'raw=HTTP/1.1 200 OK\r\nConnection: close\r\ntransfer-encoding: chunked\r\n\r\n2\r\nab\r\n1;x\r\nc\r\n0\r\n\r\n'
	reply /moved status=302 'header=Location: /zipped'
}

pages_in() {
	swim-export -d "$1" pages --text | jq -c '[.url, .status, .type, .text]' | grep -v robots.txt | sort
}

@test "the archives of wget and of swim, packed or not, import as the crawl that they record" {
	site
	swim -d live.db "$SITE/"
	swim-export -d live.db pages --format warc >swim.warc.gz
	wget -q -r --header 'Accept-Encoding: gzip' --warc-file wget "$SITE/" || [ $? -eq 8 ]
	gzip -dk wget.warc.gz
	gzip -c wget.warc >whole.gz
	for file in swim.warc.gz wget.warc.gz wget.warc whole.gz; do
		swim-cat --warc - <$file >pages
		lacks "$(<pages)" secret
		swim-extract --links --field 'h=h1' <pages | swim-mark -d $file.db
		same "$(pages_in $file.db)" "$(pages_in live.db)"
		same "$(swim-export -d $file.db items | jq -r .h)" unzipped
	done
	swim-export -d wget.warc.db pages --format mirror --folder copy
	same "$(grep -o 'href="[a-z.]*"' copy/*/index.html | xargs)" 'href=zipped.html href=chunked href=zipped.html'
}

@test "a request record has its POST's data and no secret, and comes back as that request" {
	serve
	reply /find type=application/json body=found
	swim -u ann:secret -H 'X-Token: secret' --data-json '{"q":1}' "$SITE/find"
	swim-export pages --format warc >site.warc.gz
	python3 "$ROOT/tests/tools/read_warc.py" site.warc.gz got
	same "$(tr -d '\r' <got/requests)" "POST /find HTTP/1.1
Host: 127.0.0.1:$PORT
Content-Type: application/json
Content-Length: 7

{\"q\":1}"
	swim-cat --warc site.warc.gz | swim-mark -d again.db
	same "$(swim-export -d again.db pages | jq -c '[.method, .data, .size]')" '["POST","{\"q\":1}",5]'
}

@test "a request is paired with its response whichever comes first" {
	{
		response /a 1
		warc request /a 'POST /a HTTP/1.1\r\n\r\nx=1'
		response /a 2
		warc request /a 'GET /a HTTP/1.1\r\n\r\n'
		warc request /a 'POST /a HTTP/1.1\r\n\r\nx=3'
		response /a 3
		warc request /b 'HEAD /b HTTP/1.1\r\n\r\n'
		response /b ''
		warc revisit /c 'HTTP/1.1 200 OK\r\n\r\n'
		warc resource /d 4 'Content-Type: text/plain' 'WARC-Date: 2001-09-09T01:46:40.25Z'
	} >a.warc
	run -0 --separate-stderr swim-cat --warc a.warc
	same "$(cut -f6,10 <<<"$output" | xargs)" \
		'archived=1&method=POST&data=x%3D1 1 archived=1 2 archived=1&method=POST&data=x%3D3 3 time=1000000000.25&archived=1 4'
	# shellcheck disable=SC2154 # run sets it
	same "$stderr" 'swim-cat: passed over answers to requests that swim does not make: 1
swim-cat: passed over revisits whose original is not in these files: 1'
}

@test "payloads are decoded, unless the archiver did that already, and may be truncated" {
	{
		{ printf 'HTTP/1.1 100 Continue\r\n\r\nHTTP/2 200\r\nContent-Encoding: br\r\n\r\n' && printf 1 | brotli; } | warc response /a -
		response /b '<p>2' 'Content-Encoding: gzip\r\nTransfer-Encoding: chunked'
		response /c '9\r\n3' 'Transfer-Encoding: chunked' 'WARC-Truncated: length'
		response /d '' '' 'WARC-Truncated: length'
	} >a.warc
	same "$(bodies a.warc)" '/a=1 /b=<p>2 /c=3 /d=-'
	same "$(swim-cat --warc a.warc | cut -f6 | tail -2 | xargs)" 'archived=1&truncated=length archived=1&body=omitted'
}

# survives MESSAGE: between two sound records, the file `bad` is reported by its offset.
survives() {
	cat first bad last >all
	same "$(swim-cat --warc all 2>errors >pages || echo $?) $(cut -f10 pages | xargs)" '1 1 3'
	same "$(<errors)" "swim-cat: all: the record at byte $(wc -c <first): $1"
}

@test "a damaged record is reported by its offset, and the rest is read" {
	response /a 1 >first
	response /c 3 >last
	response /b "$(seq -s, 2000)" >good
	sed 's/Length: 8/Length: 7/' good >bad && survives 'it does not end where its Content-Length says'
	head -c 500 good >bad && survives 'it is cut short'
	sed 's/Length: /&x/' good >bad && survives 'it has no valid Content-Length'
	echo junk >bad && survives 'it does not start with WARC/'
	response /b 2 '' "WARC-Block-Digest: sha1:$(printf 'A%.0s' {1..32})" >bad && survives 'its content does not match its digest'
	response /b '9\r\n2' 'Transfer-Encoding: chunked' >bad && survives 'its chunks are damaged or cut short'
	response /b '\x1F\x8B\x08' 'Content-Encoding: gzip' >bad && survives 'its compressed body is damaged or cut short'
	for file in first last good; do gzip -n $file && mv $file.gz $file; done
	{ head -c -8 good && printf 12345678; } >bad && survives 'its gzip data is damaged'
	head -c 2000 good >bad
	cat first bad last >all
	same "$(bodies all)" '/a=1 /c=3'
	run -1 sh -c 'cat first bad | swim-cat --warc - 2>&1 >/dev/null'
	same "$output" "swim-cat: stdin: the record at byte $(wc -c <first): its gzip data is cut short"
}

@test "a later archive brings new versions to compare, and an earlier one changes nothing" {
	import() { swim-cat --warc "$1" | swim-extract | swim-mark; }
	{ response /a old '' 'WARC-Date: 2020-01-01T00:00:00Z' && response /b same '' 'WARC-Date: 2020-01-01T00:00:00Z'; } >old.warc
	for page in a:new b:same c:more; do response "/${page%:*}" "${page#*:}" '' 'WARC-Date: 2021-01-01T00:00:00Z'; done >new.warc
	import old.warc
	import new.warc
	run -1 swim-diff
	same "$(cut -f1,2 <<<"$output" | xargs)" 'changed http://h/a added http://h/c'
	import old.warc
	run -0 --separate-stderr swim-cat --body http://h/a
	same "$output" new
}

# answers: each page's path, data and body, sorted, from the records on stdin.
answers() {
	sed -E 's/\t[^\t]*archived=1(&method=POST&data=)?/\t/' | cut -f3,6,10 | sed 's|^http://h||' | sort | xargs
}

@test "records are tied by their ids, in any order and across files" {
	id() { echo "WARC-Record-ID: <urn:x:$1>"; }
	warc request /s 'POST /s HTTP/1.1\r\n\r\nq1' "$(id q1)" 'WARC-Concurrent-To: <urn:x:r1>' >1
	warc request /s 'POST /s HTTP/1.1\r\n\r\nq2' "$(id q2)" >2
	response /s one '' "$(id r1)" >3
	response /s two '' "$(id r2)" 'WARC-Concurrent-To: <urn:x:meta>' 'WARC-Concurrent-To: <urn:x:q2>' >4
	response /s form '' "$(id r3)" >5
	response /long a '' "$(id long)" 'WARC-Segment-Number: 1' >6
	warc continuation /long b 'WARC-Segment-Origin-ID: <urn:x:long>' 'WARC-Segment-Number: 2' >7
	warc continuation /long c 'WARC-Segment-Origin-ID: <urn:x:long>' 'WARC-Segment-Number: 3' 'WARC-Segment-Total-Length: 47' >8
	response /a same '' "$(id a)" 'WARC-Payload-Digest: sha1:A' 'WARC-Date: 2020-01-01T00:00:00Z' >9
	warc revisit /by-id '' 'WARC-Refers-To: <urn:x:a>' >10
	warc revisit /by-digest 'HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n' 'WARC-Payload-Digest: sha1:A' >11
	warc revisit /by-date 'HTTP/1.1 304 No\r\nETag: 1\r\n\r\n' 'WARC-Refers-To-Target-URI: http://h/a' 'WARC-Refers-To-Date: 2020-01-01T00:00:00Z' >12
	warc conversion /wet text 'Content-Type: text/plain' >13
	expected='/a same /by-date same /by-digest same /by-id same /long abc /s form /s q1 one /s q2 two /wet text'
	for seed in {1..8}; do
		read -ra order <<<"$(perl -MList::Util=shuffle -e "srand $seed; print join ' ', shuffle 1 .. 13")"
		run -0 swim-cat --warc "${order[@]}"
		same "$(answers <<<"$output")" "$expected"
		gzip -c "${order[@]}" | swim-cat --warc - >piped
		same "$(<piped)" "$output"
		same "$(cut -f7 piped | sort -u)" 200
	done
}

@test "an archive whose requests stand beside their responses is printed as it arrives" {
	mkfifo in
	start sh -c 'swim-cat --warc in >pages'
	exec 4>in
	for n in 1 2; do
		warc request /$n 'GET / HTTP/1.1\r\n\r\n' "WARC-Record-ID: <urn:x:$n>"
		response /$n "$(seq -s, 20000)" '' "WARC-Concurrent-To: <urn:x:$n>"
	done >&4
	eventually test -s pages
	warc revisit /3 '' 'WARC-Refers-To: <urn:x:none>' >&4
	exec 4>&-
	finish
	same "$status $(cut -f3 pages | xargs)" '0 http://h/1 http://h/2'
}

@test "what an archive lacks or repeats is counted, and a missing segment is a fault" {
	{
		response /a part '' 'WARC-Record-ID: <urn:x:a>' 'WARC-Segment-Number: 1'
		warc continuation /a end 'WARC-Segment-Origin-ID: <urn:x:a>' 'WARC-Segment-Number: 3' 'WARC-Segment-Total-Length: 99'
		warc conversion /a text 'Content-Type: text/plain'
	} >a.warc
	run -1 --separate-stderr swim-cat --warc a.warc
	same "$(cut -f6,10 <<<"$output" | xargs)" 'archived=1&truncated=unspecified part'
	same "$stderr" 'swim-cat: a.warc: the record at byte 0: its segment 2 is missing
swim-cat: passed over conversions of pages that are there themselves: 1
swim-cat: passed over segments whose earlier parts are not in these files: 1'
}

@test "records with no blank lines between them are read, with a warning" {
	for n in 1 2 3; do response /$n $n | head -c -4; done >a.warc
	run -0 --separate-stderr swim-cat --warc a.warc
	same "$(cut -f10 <<<"$output" | xargs)" '1 2 3'
	has "$stderr" 'lack the blank lines at their end, and were read all the same: 2'
}

@test "passwords in URLs and echoed credentials are masked" {
	response /a '' 'Location: https://ann:p@ss@o/a@b?c=//d:e@f\r\nLink: </a@b>, <//t@o>\r\nX-Got-Authorization: Digest x\r\nX-Echo: Bearer x\r\nWWW-Authenticate: Basic realm=a' >a.warc
	run -0 swim-cat --warc a.warc
	same "$(cut -f9 <<<"$output")" 'Content-Type: text/html\nLocation: https://***@o/a@b?c=//d:e@f\nLink: </a@b>, <//***@o>\nX-Got-Authorization: ***\nX-Echo: ***\nWWW-Authenticate: Basic realm=a'
}

@test "an archive imports as the same crawl in any order, and only links can be broken" {
	status() { warc response "$1" "HTTP/1.1 $2 X\r\n${3:+$3\r\n}\r\n" "${@:4}"; }
	response / '<a href=/b></a><a href=/a></a><a href=/gone></a><a href=/old></a><iframe src=http://h2/frame></iframe>' >1
	response /a '<a href=/></a><a href=/deep></a><a href=/down></a><a href=/flaky></a>' >2
	response /b '<a href=/deep></a><a href=/lacking></a>' >3
	response /deep '<a href=/></a>' >4
	status /gone 404 >5
	status /down 500 >6
	status /favicon.ico 404 >7
	status /old 301 'Location: /new' >8
	response /new new >9
	response 2/frame '<a href=/beyond></a>' >10
	response /orphan '<a href=/deep></a>' >11
	response /flaky good >12
	sed -i '1a WARC-Date: 2020-01-01T00:00:00Z\r' {1..12}
	status /flaky 503 '' 'WARC-Date: 2020-01-02T00:00:00Z' >13
	for seed in {1..6}; do
		rm -f swim.db*
		read -ra order <<<"$(perl -MList::Util=shuffle -e "srand $seed; print join ' ', shuffle 1 .. 13")"
		swim-cat --warc "${order[@]}" | swim-extract --links --page-requisites | swim-mark
		same "$(swim-ls -o url,state,depth,parent | LC_ALL=C sort | sed 's|http://h||g; s/\t/:/g' | xargs)" \
			'/:done:0:- /a:done:1:/ /b:done:1:/ /deep:done:1:/orphan /down:failed:2:/a /favicon.ico:failed:0:- /flaky:done:2:/a /gone:failed:1:/ /lacking:pending:2:/b /new:done:1:/old /old:done:1:/ /orphan:done:0:- 2/beyond:skipped:2:2/frame 2/frame:done:1:/'
		run -1 --separate-stderr swim-ls --broken --fail-if-any
		same "$(cut -f2 <<<"$output" | sort | xargs)" 'http://h/down http://h/gone'
	done
}

@test "a capture that a later one replaces leaves no link behind, in either order" {
	response / '<a href=/was></a><a href=/both></a>' '' 'WARC-Date: 2020-01-01T00:00:00Z' >1
	response / '<a href=/both></a>' '' 'WARC-Date: 2020-01-02T00:00:00Z' >2
	for order in '1 2' '2 1'; do
		rm -f swim.db*
		xargs swim-cat --warc <<<"$order" | swim-extract | swim-mark
		same "$(swim-ls -o url,state | xargs)" 'http://h/ done http://h/both pending'
	done
}

@test "the revisits that wget writes get their bodies from its earlier archive" {
	serve
	page / /a
	reply /a body=same
	wget -q -r --warc-cdx --warc-file one "$SITE/" || [ $? -eq 8 ]
	wget -q -r -P again --warc-dedup one.cdx --warc-file two "$SITE/" || [ $? -eq 8 ]
	has "$(zcat two.warc.gz)" 'WARC-Type: revisit'
	run -0 swim-cat --warc two.warc.gz one.warc.gz
	same "$(grep -F "$SITE/a" <<<"$output" | cut -f7,10 | xargs)" '200 same 200 same'
}
