#!/usr/bin/env bats
# swim-spool: bodies that stay on the worker.
# shellcheck disable=SC2154 # run sets $stderr
load ../helpers

read_warc() {
	python3 "$ROOT/tests/tools/read_warc.py" "$@"
}

# pages NAME COUNT: that many page records, each with its name as its body.
pages() {
	seq "$2" | awk -v OFS='\t' -v name="$1" \
		'{ print "page", "-", "https://example.org/" name $1, "-", "-", "-", 200, "-", "-", name $1, "." }'
}

# body_at META: the recipe of swim-spool(1).
body_at() {
	local meta=$1 file offset length
	field() { tr '&' '\n' <<<"$meta" | sed -n "s/^warc-$1=//p"; }
	file=$(field file) offset=$(field offset) length=$(field length)
	file=$(printf %b "${file//%/\\x}")
	tail -c +$((offset + 1)) "$file" | head -c "$length" | gzip -dc |
		LC_ALL=C sed '1,/^\r$/d' | LC_ALL=C sed '1,/^\r$/d' | head -c -4
}

crawl() {
	while swim-next | swim-fetch | swim-extract "$@" | swim-spool w/pages.warc.gz |
		swim-mark --fail-empty; do :; done
}

@test "a crawl keeps its links and items, and the database says where each body is" {
	serve
	head -c 20000 "$BUILD/bin/swim" >bytes
	reply / 'body=<b>5</b><a href=/bytes></a>'
	reply /bytes type=application/octet-stream "file=$PWD/bytes"
	swim-seed "$SITE/"
	crawl --links --item offer --field price=b
	same "$(swim-export items | jq -r .price)" 5
	same "$(sqlite3 swim.db 'SELECT count(*), count(body) FROM pages')" '2|0'
	meta=$(sqlite3 swim.db "SELECT meta FROM pages WHERE url LIKE '%/bytes'")
	has "$meta" "body=omitted&warc-host=$(uname -n)&"
	(cd / && body_at "$meta") | cmp - bytes
	same "$(read_warc w/pages.warc.gz | cut -d' ' -f1 | paste -sd' ')" 'warcinfo response response'

	run -1 swim-export pages --text
	has "$output" "swim-spool left it in $(pwd -P)/w/pages.warc.gz"
	swim-redo --older-than 0
	crawl --links --item offer --field price=b
	run -2 swim-diff
	has "$output" 'swim-spool left it'
	swim-diff --compare items
}

@test "a page that has lost its items and links loses them at home too" {
	serve
	reply / 'body=<p><b>5</b>'
	swim-seed "$SITE/"
	crawl --item offer=p --field price=b
	run -0 --separate-stderr swim-export items
	has "$output" price
	reply / body=nothing
	swim-redo --older-than 0
	crawl --item offer=p --field price=b
	run -0 --separate-stderr swim-export items
	same "$output" ''
}

@test "what brings no new body passes through in order" {
	{
		record link 1 /a
		record item 1 - - a=1
		record page 1 https://example.org/ - - error=dns 0 - - - .
		record page 2 https://example.org/ - - body=unchanged 304 - - - .
		record page 3 https://example.org/ - - stored=1 200 - - text .
		record job 4 https://example.org/ - - wait=1
		record future 5
	} >in.tsv
	swim-spool out.warc.gz <in.tsv >out.tsv
	cmp in.tsv out.tsv
	same "$(read_warc out.warc.gz)" 'warcinfo - - -'
}

@test "an unprocessed page takes its body home too" {
	record page 1 https://example.org/ - - unprocessed=exit 200 - - text . | swim-spool out.warc.gz >out.tsv
	same "$(cut -f10 out.tsv) $(body_at "$(cut -f6 out.tsv)")" 'text text'
	lacks "$(cat out.tsv)" omitted
}

@test "a malformed line is reported, and the rest goes on" {
	{ pages a 1 | cut -f1-10 && pages b 1; } >in.tsv
	run -1 --separate-stderr swim-spool out.warc.gz <in.tsv
	has "$stderr" 'line 1: page record is cut short'
	same "$(cut -f3 <<<"$output")" https://example.org/b1
}

@test "a page is in the file when it is passed on, while the input is still open" {
	mkfifo in
	start sh -c 'exec swim-spool out.warc.gz <in >out.tsv'
	exec 4>in
	pages a 1 >&4
	eventually test -s out.tsv
	kill -9 "$PID"
	same "$(body_at "$(cut -f6 out.tsv)")" a1
}

@test "several spools share one file" {
	local name pids=()
	for name in a b c d; do
		pages $name 40 | while read -r line; do echo "$line" && sleep 0.001; done |
			swim-spool out.warc.gz >$name.tsv &
		pids+=($!)
	done
	wait "${pids[@]}"
	same "$(read_warc out.warc.gz | cut -d' ' -f1 | uniq -c | xargs)" '1 warcinfo 160 response'
	for name in a b c d; do same "$(body_at "$(sed -n 27p $name.tsv | cut -f6)")" ${name}27; done
}

@test "a record torn anywhere is cut off, with or without the note of where the file ends" {
	pages a 1 | swim-spool whole.gz >/dev/null
	cp whole.gz.end note
	good=$(stat -c %s whole.gz)
	pages torn 1 | swim-spool whole.gz >/dev/null
	for size in $((good + 1)) $((good + 10)) $((good + 150)) -1; do
		for note in note /dev/null whole.gz.end; do
			head -c "$size" whole.gz >out.gz
			cp $note out.gz.end
			same "$(body_at "$(pages b 1 | swim-spool out.gz | cut -f6)")" b1
			gzip -dc out.gz >out
			same "$(grep -aA4 '^WARC-Type: response' out | grep -ao 'org/[a-z]*1' | xargs)" 'org/a1 org/b1'
		done
	done
}

@test "a write that fails passes no page on, and does no lasting harm" {
	pages a 50 >in.tsv
	run -1 --separate-stderr sh -c 'ulimit -f 4 && exec swim-spool out.warc.gz <in.tsv'
	same "$output" ''
	has "$stderr" 'File too large'
	pages b 1 | swim-spool out.warc.gz
	run -0 read_warc out.warc.gz
	has "${lines[-1]}" /b1
}

@test "a file of another kind is left as it is" {
	printf x >one
	echo 'my notes' >text
	gzip <text >text.gz
	for file in one text text.gz; do
		cp $file before
		run -1 swim-spool $file < <(pages a 1)
		has "$output" 'has no gzipped WARC record at byte 0'
		cmp before $file
		[ ! -e $file.end ]
	done
	run -2 swim-spool
}
