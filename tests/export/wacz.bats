#!/usr/bin/env bats
# swim-export pages --format wacz, and reading one with swim-cat --warc.
# shellcheck disable=SC2154 # run sets $stderr
load ../helpers
load ../extract/extract

read_wacz() {
	python3 "$ROOT/tests/tools/read_wacz.py" "$@"
}

small_site() {
	{
		page_of '<title>A "home"</title>' id=- url=https://www.example.org/ 'headers=Content-Type: text/html'
		page_of 'b{}' id=- 'url=https://cdn.example.org:81/S.css?b=2&a=1' type=text/css 'headers=Content-Type: text/css'
		page_of '' id=- url=https://www.example.org/old status=301 'headers=Location: /'
		page_of gone id=- url=https://www.example.org/gone status=404
	} | swim-mark
	swim-export pages --format wacz >site.wacz
}

@test "the index finds every response, and the list has the pages that a reader would open" {
	small_site
	run -0 read_wacz site.wacz
	same "$output" 'org,example)/ 200 text/html
org,example)/gone 404 text/html
org,example)/old 301 text/html
org,example,cdn:81)/s.css?a=1&b=2 200 text/css
page https://www.example.org/ Z A "home"'
}

@test "a POST is indexed by its data, in the form that replay tools look for" {
	swim-seed </dev/null
	{
		record page - http://h/f - - 'method=POST&data=q%3Da%2520b%2526' 200 text/html - a .
		record page - 'http://h/j?v=1' - - 'method=POST&content-type=application/json&data={"a":[1,"x y"],"b":{"a":null}}' 200 text/html - b .
		record page - http://h/o - - 'method=POST&content-type=text/xml&data=<a/>' 200 text/html - c .
	} | swim-mark
	swim-export pages --format wacz >site.wacz
	run -0 read_wacz site.wacz
	same "$output" 'h)/f?__wb_method=post&q=a%20b%26 200 text/html q=a b%26
h)/j?__wb_method=post&a.2_=x+y&a.3_=null&a=1&v=1 200 text/html a=1&a.2_=x+y&a.3_=null
h)/o?__wb_method=post&__wb_post_data=pgevpg== 200 text/html __wb_post_data=PGEvPg=='
}

@test "an index of several blocks, a large file and a failure are written through a pipe" {
	head -c 600000 /dev/urandom >big
	serve
	reply /big type=application/zip "file=$PWD/big"
	reply /down hangup
	swim --tries 1 --max-size 100K --large-files files "$SITE/big" "$SITE/down"
	seq 1500 | awk -v OFS='\t' '{ print "page", "-", "http://h/" $1, "-", "-", "-", 200, "text/html", "-", $1, "." }' | swim-mark
	swim-export pages --format wacz | cat >site.wacz
	read_wacz site.wacz >list
	same "$(grep -vc ^page list) $(grep ^page list | sort -u | wc -l)" '1501 1500'
	same "$(python3 -c 'import zipfile; print(zipfile.Path("site.wacz", "indexes/index.idx").read_text().count("offset"))')" 2
	swim-cat --warc site.wacz "$SITE/big" | swim-cat --body - | cmp - big
}

@test "under --bodies wire, only codings that readers undo are offered, and a WACZ has no other" {
	echo -n plain | zstd -q >zst
	serve
	reply / "file=$PWD/zst" 'header=Content-Encoding: zstd'
	swim --bodies wire "$SITE/"
	same "$(header_sent / Accept-Encoding)" 'gzip, br'
	swim-export pages --format wacz >site.wacz
	python3 -m zipfile -e site.wacz parts
	zgrep -aqx $'plain\r' parts/archive/data.warc.gz
}

@test "swim-cat reads it from a file or a pipe, also as other tools pack it, and writes no file" {
	small_site
	swim-export pages --format warc >site.warc.gz
	swim-cat --warc site.warc.gz >expected
	python3 -c '
import gzip, zipfile
with zipfile.ZipFile("other.wacz", "w", zipfile.ZIP_DEFLATED) as archive:
    archive.writestr("../outside", "x")
    archive.writestr("archive/é.warc", gzip.open("site.warc.gz").read())'
	before=$(find .. -type f)
	swim-cat --warc site.wacz | cmp - expected
	swim-cat --warc other.wacz | cmp - expected
	swim-export pages --format wacz | swim-cat --warc - | cmp - expected
	same "$(find .. -type f)" "$before"
}

@test "a damaged or truncated one is reported by name" {
	small_site
	for size in 2 200 -1 -30; do
		head -c "$size" site.wacz >short.wacz
		run -1 swim-cat --warc short.wacz
		same "$output" 'swim-cat: short.wacz: it is a zip file that is damaged or cut short'
	done
	: >empty.wacz
	run -1 swim-cat --warc empty.wacz
	same "$output" 'swim-cat: empty.wacz: it is empty'
	sed 's/json-pages/json-rages/' site.wacz >list.wacz
	run -1 --separate-stderr swim-cat --warc list.wacz
	has "$stderr" 'list.wacz: pages/pages.jsonl: ZIP bad CRC'
	same "${#lines[@]}" 4
	{ head -c 600 site.wacz && printf XXXX && tail -c +605 site.wacz; } >record.wacz
	run -1 --separate-stderr swim-cat --warc record.wacz
	has "$stderr" 'record.wacz: archive/data.warc.gz: the record at byte'
	has "$output" /gone
	python3 -m zipfile -c plain.zip swim.db
	run -1 swim-cat --warc plain.zip
	has "$output" 'plain.zip: it is a zip file, but no WACZ'
}

@test "URLs, --match, --status and --type select among an archive's pages" {
	small_site
	chosen() { swim-cat --warc site.wacz "$@" | cut -f3 | sed 's|.*/|/|' | xargs; }
	same "$(chosen HTTPS://www.example.org 'https://cdn.example.org:81/S.css?a=1&b=2')" '/ /S.css?b=2&a=1'
	same "$(chosen --match '/(old|gone)')" '/old /gone'
	same "$(chosen --status 2xx --type 'text/html')" /
	run -1 swim-cat --warc site.wacz https://example.org/none
	same "$output" 'swim-cat: https://example.org/none: it is not in these files'
	run -2 swim-cat --warc site.wacz --match '('
	run -2 swim-cat --warc site.wacz --state 'done'
}
