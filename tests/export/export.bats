#!/usr/bin/env bats
# swim-export's tables and graph.
# shellcheck disable=SC2154 # run sets $stderr
load ../helpers

URL=https://example.org/

# store ITEM...: a run of one page with these items, each a name, a tab and its data.
store() {
	local id item
	swim-seed "$URL" 2>/dev/null
	swim-next >jobs.tsv
	id=$(awk '$1 == "job" { print $2 }' jobs.tsv)
	{
		for item; do record item "$id" "${item%%"$TAB"*}" - "${item#*"$TAB"}"; done
		record page "$id" "$URL" - - - 200 text/html - text .
	} | swim-mark
}

# The rows of CSV on stdin, as Python reads them, without the last two columns.
csv_rows() {
	python3 -c 'import csv, json
for row in csv.reader(open(0, newline="", encoding="utf-8"), strict=True):
    print(json.dumps(row[:-2], ensure_ascii=False, separators=(",", ":")))'
}

@test "an item is one JSON object, with its page and kind beside its fields" {
	store "quote${TAB}text=a\\nb${TAB}tag=x${TAB}tag=y" $'-\t{ "id": 12345678901234567890,\r"n": {"a": [1.10]} }' \
		"empty$TAB{ }"
	run -0 --separate-stderr swim-export items
	same "$output" '{"text":"a\nb","tag":["x","y"],"_url":"'$URL'","_name":"quote"}
{"id": 12345678901234567890,"n": {"a": [1.10]},"_url":"'$URL'","_name":null}
{"_url":"'$URL'","_name":"empty"}'
}

@test "a field named like one of swim's own is neither hidden nor doubled" {
	store "a${TAB}url=1${TAB}name=2" "b$TAB"'{"\u005furl":"3","__url":"4","_name":"5"}'
	same "$(swim-export items | jq -c 'select(.__url)')" \
		'{"_url":"3","__url":"4","_name":"5","___url":"'$URL'","__name":"b"}'
	same "$(swim-export items --format csv | tr -d '\r')" "url,name,_url,__url,_name,___url,__name
1,2,,,,$URL,a
,,3,4,5,$URL,b"
}

@test "CSV has one header of all keys as first seen, and reads back as it was" {
	store "a${TAB}z=x,\"y\"${TAB}m=1\\r\\n2" "b$TAB"'{"a,b":"é\ud83d\ude00","z":null,"l":["p", "q"],"o":{"k":true}}'
	swim-export items --format csv >out.csv
	same "$(csv_rows <out.csv)" '["z","m","a,b","l","o"]
["x,\"y\"","1\r\n2","","",""]
["","","é😀","[\"p\",\"q\"]","{\"k\":true}"]'
	same "$(grep -c $'\r$' out.csv)" "$(wc -l <out.csv)"
}

@test "a cell keeps a number's spelling, and what follows a NUL" {
	store "a$TAB"'{"a b":1.10,"id":12345678901234567890,"f":false,"q\"":0.5,"":2.5,"s":"x\u0000y\\u0000","l":["\u0000"]}'
	same "$(swim-export items --format tsv | sed 1d | cut -f1-7)" \
		"$(record 1.10 12345678901234567890 false 0.5 2.5 'x\x00y\\u0000' '["\\u0000"]')"
}

@test "formulas stay text in cells and headers, and numbers stay numbers" {
	local value items=()
	for value in '=1+1' '@SUM(A1)' '+A1' '-2+3' '\t =1' '＝1' -5 +1.5e3 -.5 a=b -; do
		items+=("-$TAB@h=$value")
	done
	store "${items[@]}"
	same "$(swim-export items --format csv | csv_rows | jq -r '.[0]' | paste -sd'|')" \
		"'@h|'=1+1|'@SUM(A1)|'+A1|'-2+3|'$TAB =1|'＝1|-5|+1.5e3|-.5|a=b|-"
	same "$(swim-export items --format tsv | cut -f1 | paste -sd'|')" \
		"'@h|'=1+1|'@SUM(A1)|'+A1|'-2+3|'\\t =1|'＝1|-5|+1.5e3|-.5|a=b|\\x2D"
	run -0 --separate-stderr swim-export items --format csv --keep-formulas
	lacks "$output" "'"
}

@test "a quote or a semicolon does not let a formula out of its cell" {
	store "-${TAB}a=\"=1+1\"${TAB}b=x;=1+1"
	run -0 --separate-stderr swim-export items --format tsv
	has "$output" '\x22=1+1"'
	run -0 --separate-stderr swim-export items --format csv
	has "$output" '"x;=1+1"'
}

@test "every format is UTF-8 with no control codes, whatever an item holds" {
	store "k\\x1B\\xFF${TAB}a\\x1B=\\x1B[2J\\xFF\\x00" "-$TAB"$'{"b":"\xc2\x9b\x7f\xe2\x80\xa8\\ud800\\ud83d\\ude00\\udc00\\u001b"}'
	for format in jsonl csv tsv; do
		swim-export items --format $format >out
		python3 -c 'assert all(c.isprintable() or c in "\t\r\n" for c in open("out", encoding="utf-8").read())'
	done
	run -0 --separate-stderr swim-export items --format csv
	has "$output" '\x1B[2J'
	same "$(swim-export items | jq -ac '.b // empty')" '"\u009b\u007f\u2028\ufffd\ud83d\ude00\ufffd\u001b"'
}

@test "--name picks a kind, and an unknown one lists the kinds" {
	store "quote${TAB}a=1" "author${TAB}b=2" "-${TAB}c=3"
	run -0 --separate-stderr swim-export items --name author --format tsv
	same "$output" "$(record b _url _name && record 2 $URL author)"
	same "$(swim-export items --name - | jq -r .c)" 3
	for format in jsonl csv; do
		run -1 swim-export items --name quotes --format $format
		same "$output" "swim-export: the run 'default' has no items named 'quotes'; its kinds of item are: -, author, quote"
	done
	run -0 swim-export items --name quote --match nothing
	same "$output" ''
}

@test "a blocked export holds no transaction, and reports a field that arrives late" {
	local big
	serve
	reply / tree=3
	reply '*' tree=3
	big=$(head -c 70000 /dev/zero | tr '\0' x)
	printf 'item\t-\t-\t-\ta=%s\n' "$big" "$big" "$big" >item.tsv
	swim --links -x 'cat item.tsv' "$SITE/"
	mkfifo pipe
	start sh -c 'swim-export items --format csv >pipe 2>errors'
	exec 4<pipe
	read -r -u 4 header
	swim-cat "$SITE/p2" | swim-extract -x "printf 'item\t-\t-\t-\tlate=1\n'" | swim-mark
	same "$(sqlite3 swim.db 'PRAGMA wal_checkpoint(TRUNCATE)')" '0|0|0'
	cat <&4 >/dev/null
	finish
	same "$status $header" $'1 a,_url,_name\r'
	has "$(cat errors)" "$SITE/p2: the field 'late' arrived after the header"
}

site() {
	serve
	page / /moved /missing /latin /down "/q?a\\N&amp;amp;b\\"
	reply /moved status=301 'header=Location: latin'
	reply /latin 'type=text/html; charset=iso-8859-1' \
		$'body=<title>caf\xe9</title><script>hidden</script><p>one<p>two'
	reply /down hangup
	swim --tries 1 "$@" "$SITE/"
}

@test "pages have their facts, can be selected, and with --text their title and text" {
	site
	same "$(swim-export pages --match '/[mld]' | jq -c '[.status, .depth, .location, .error]')" \
		'[301,1,"'"$SITE"'/latin",null]
[404,1,null,null]
[200,1,null,null]
[0,1,null,"network"]'
	same "$(swim-export pages --status 2xx | jq -r .url | paste -sd' ')" "$SITE/ $SITE/latin"
	same "$(swim-export pages --text "$SITE/latin" | jq -c '[.type, .size, .title, .text]')" \
		'["text/html",54,"café","one\ntwo"]'
	same "$(swim-export pages --text --format tsv "$SITE/latin" | cut -f1,9,10)" \
		"$(record url title text && record "$SITE/latin" café 'one\ntwo')"
	run -1 swim-export pages "$SITE/never"
	has "$output" 'is not in the run'
}

@test "--text without bodies says why, once" {
	site --bodies none
	run -1 --separate-stderr swim-export pages --text --status 2xx
	same "$(jq -c .text <<<"$output" | paste -sd' ')" 'null null'
	same "$stderr" "swim-export: $SITE/: its body was not kept: it was fetched with --bodies none
swim-export: the bodies of 2 pages in all were not kept"
}

@test "links come as a table, and as a graph that dot draws with the same URLs" {
	site
	swim-export links --format tsv >links.tsv
	same "$(head -1 links.tsv)" "$(record source target rel)"
	has "$(cat links.tsv)" "$(record "$SITE/moved" "$SITE/latin" redirect)"
	swim-export links --format dot | dot -Tjson >graph.json
	same "$(jq -r '.objects[]._ldraw_[].text // empty' graph.json | sort)" "$(swim-ls | sed 's/\\\\/\\/g' | sort)"
	same "$(jq -c '[.edges[].style]' graph.json)" '[null,null,null,null,null,"dashed"]'
}

@test "dot reads a link longer than its own limit on strings" {
	serve
	page / "/$(printf %020000d 0)"
	swim "$SITE/"
	same "$(swim-export links --format dot | gc -e | awk '{ print $1 }')" 1
}

@test "what does not go together is refused by name" {
	while IFS='|' read -r words message; do
		# shellcheck disable=SC2086 # several words
		run -2 swim-export $words
		has "$output" "$message"
	done <<-END
		|items, pages or links
		item|items, pages or links
		items --format warc|is for pages, not items
		pages --format dot|is for links, not pages
		pages --name a|--name is only for items
		pages --format warc --text|--text is only for
		pages --format files|needs --folder
		pages --folder out|--folder is only for
		items --keep-formulas|only for --format csv or tsv
	END
}

@test "a full disk is an error" {
	store "-${TAB}a=1"
	run -1 sh -c 'swim-export items >/dev/full'
	has "$output" 'No space left'
}

@test "a page is selected by its own status, not by that of a passing fault since" {
	swim-seed --tries 1 "$URL"
	lease | answer | swim-mark
	swim-redo --older-than 0
	lease | answer 503 | swim-mark
	same "$(listed -o status)" 503
	same "$(swim-export pages --status 2xx | jq .status) $(swim-cat --status 2xx | cut -f7)" "200 200"
	run -0 --separate-stderr swim-cat --status 5xx
	same "$output" ""
}

@test "a run with POSTs has their method and data in its tables, graph and file names" {
	swim-seed http://h/
	visit http://h/ '/s - data=p%3D1' '/s - data=p%3D2/3'
	lease | answer | swim-mark
	same "$(swim-export pages --format csv | cut -d, -f1,9- | tr -d '\r' | xargs)" \
		'url,method,data http://h/,GET, http://h/s,POST,p=1 http://h/s,POST,p=2/3'
	same "$(swim-export links --format tsv | cut -f2,4- | xargs)" \
		'target method data source_method source_data http://h/s POST p=1 GET - http://h/s POST p=2/3 GET -'
	run -0 --separate-stderr swim-export links --format dot
	has "$output" '"http://h/s POST p=1"'
	same "$(swim-export pages --format files --folder out | cut -f2 | xargs)" 'h/index.html h/s@POST-p=1 h/s@POST-p=2%2F3'
	same "$(swim-export pages --format mirror --folder copy | cut -f2 | xargs)" 'h/index.html h/s@POST-p=1.html h/s@POST-p=2%2F3.html'
}

@test "cells that get an apostrophe are counted" {
	{ record item - - - 't=-5 C' n=-5 && record page - "$URL" - - - 200 text/html - x .; } | swim-mark
	run -0 --separate-stderr swim-export items --format csv
	has "$output" "'-5 C,-5,"
	same "$stderr" 'swim-export: put an apostrophe before 1 cell that a spreadsheet would run as a formula; --keep-formulas leaves it out'
	run -0 --separate-stderr swim-export items --format csv --keep-formulas
	same "$stderr" ''
}

@test "--key writes the first item of each key, and counts the others" {
	{
		for item in '{"sku":"a","v":1}' '{"sku":"\u0061","v":2}' '{"sku":"a","v":1}' '{"sku":null,"v":4}' '{"v":5}' '{"sku":7,"v":6}'; do
			record item - - - "$item"
		done
		record page - "$URL" - - - 200 text/html - x .
	} | swim-mark
	run -0 --separate-stderr swim-export items --key sku --format tsv
	same "$(cut -f1,2 <<<"$output" | xargs)" 'sku v a 1 7 6'
	same "${stderr//swim-export: /}" $'2 items are left out for having no key\n2 items are left out for repeating a key'
	run -0 --separate-stderr swim-export items --key 'sku, v'
	same "$(jq .v <<<"$output" | xargs)" '1 2 6'
	run -2 swim-export items --key SKU --format csv
	has "$output" "no item has a field 'SKU'; their fields are: sku, v"
	run -2 swim-export items --key sku,
	has "$output" 'has an empty name'
}

@test "a run with rendered pages has a column that says whether each settled" {
	for page in 1:rendered=1 '2:rendered=1&settled=0' 3:-; do
		record page - "http://h/${page%:*}" - - "${page#*:}" 200 text/html - x .
	done | swim-mark
	run -0 swim-export pages --format tsv
	same "$(cut -f9 <<<"$output" | xargs)" 'settled 1 0 -'
}

@test "a long number keeps its digits in an item of any size" {
	swim-seed http://h/
	job=$(lease)
	{
		record item "$(cut -f2 <<<"$job")" - - "{\"n\":12345678901234567891,\"list\":[0.10000000000000000001],\"pad\":\"$(printf '%070000d' 0)\"}"
		answer <<<"$job"
	} | swim-mark
	same "$(swim-export items --format csv | tail -1 | cut -d, -f1,2)" '12345678901234567891,[0.10000000000000000001]'
}

@test "a mark of direction in a cell is spelled out on a terminal, and kept in a file" {
	swim-seed http://h/
	job=$(lease)
	{
		record item "$(cut -f2 <<<"$job")" - - '{"name":"a\u202Eb"}'
		answer <<<"$job"
	} | swim-mark
	run -0 python3 -c 'import pty; pty.spawn(["swim-export", "items", "--format", "csv"])' </dev/null
	has "$output" 'a\xE2\x80\xAEb'
	has "$(swim-export items --format csv)" $'a\xE2\x80\xAEb'
}
