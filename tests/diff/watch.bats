#!/usr/bin/env bats
# Choosing what counts as a change: --key, --ignore-text, --remove, --markdown and --failures.
# shellcheck disable=SC2154,SC2016 # run sets $stderr, and swim the variable of a command
load ../helpers

again() {
	swim --again -q --max-loss 100 "${EXTRACTOR[@]}" 2>/dev/null
}

# diffs STATUS [OPTION...]: runs swim-diff. $output has no site, and is on one line.
diffs() {
	run "-$1" --separate-stderr swim-diff "${@:2}"
	output=${output//$SITE/} stderr=${stderr//swim-diff: /}
	output=${output//[$'\t\n']/ }
}

# shelf PATH ITEM...: serves a page whose lines are these JSON items.
shelf() {
	reply "$1" type=text/plain "body=$(printf '%s\n' "${@:2}")"
}

changes() {
	jq -c '[.change, .key, .before.price, .after.price]' <<<"$output" | tr -d '"' | xargs
}

@test "--key lists items added, changed and gone, whatever page they are on" {
	serve
	shelf /1 '{"sku":"a","price":1}' '{"sku":"b","price":2}' '{"sku":"é","price":3,"tags":{"x":1,"y":2}}' '{"price":0}'
	shelf /2 '{"sku":"d","price":4}' '{"sku":"a","price":9}'
	EXTRACTOR=(-x cat)
	swim -q "${EXTRACTOR[@]}" "$SITE/1" "$SITE/2"
	diffs 1 --key sku
	same "$(changes)" '[added,a,null,1] [added,b,null,2] [added,d,null,4] [added,é,null,3]'
	same "$stderr" '1 item has no key, and is not compared'

	shelf /1 '{"sku":"a","price":1}' '{"sku":"e","price":5}'
	shelf /2 '{"tags":{"y":2,"x":1},"price":3,"sku":"\u00e9"}' '{"sku":"b","price":2.5}' '{"sku":"a","price":9}'
	again
	diffs 1 --key sku
	same "$(changes) $stderr" '[changed,b,2,2.5] [gone,d,4,null] [added,e,null,5] '
	has "$output" '{"change":"changed","key":"b","before":{"sku":"b","price":2,"_url":"/1","_name":null},"after":{"sku":"b","price":2.5,"_url":"/2","_name":null}}'
	diffs 1 --key sku,price --match '/1$'
	same "$(changes)" '[gone,[b,2],2,null] [added,[e,5],null,5] [gone,[é,3],3,null]'
	run -0 --separate-stderr swim-export items --previous --key sku
	same "$(jq -r .sku <<<"$output" | xargs)" 'a b é d'

	shelf /2 '{"tags":{"y":2,"x":1},"price":3,"sku":"\u00e9"}' '{"sku":"b","price":2.5}' '{"sku":"a","price":8}'
	again
	diffs 0 --key sku
	has "$stderr" '1 key has several items, of which a later one has changed'
}

@test "--key joins each night's own detail pages, and skips no change behind a failure" {
	serve
	reply / 'body=<p><a href=/a>a</a><p><a href=/old>b</a><h1>shop</h1>'
	reply /old status=301 'header=Location: /b'
	for name in a b; do reply /$name 'body=<b>1</b>'; done
	rules=(--tries 1 --item shop=h1 --field sku=. --item book=p --field sku=a --detail a --field price=b)
	swim -q "${rules[@]}" "$SITE/"
	swim -q --run one "${rules[@]}" "$SITE/"
	reply /b 'body=<b>2</b>'
	reply /a status=500
	again
	diffs 1 --key sku --name book
	same "$(changes)" '[changed,b,1,2]'
	has "$stderr" '1 page is stale'
	swim -q --run two "${rules[@]}" "$SITE/"
	diffs 1 --key sku one two
	same "$(changes)" '[changed,b,1,2]'
	reply /a 'body=<b>3</b>'
	again
	diffs 1 --key sku --failures
	has "$output" '{"change":"recovered","url":"/a"} {"change":"changed","key":"a"'
	diffs 0 --key sku --name shop
}

@test "a bad pattern, selector, key or kind is refused with its cause" {
	serve
	shelf / '{"sku":"a","price":1}'
	swim -q -x cat "$SITE/"
	refused() { diffs 2 "${@:2}" && has "$stderr" "$1" && same "$output" ''; }
	refused "--ignore-text: bad pattern '(': missing closing parenthesis" --ignore-text '('
	refused "--remove 'a[':" --remove 'a['
	refused "no item has a field 'id'; their fields are: sku, price" --key id
	refused 'has an empty name' --key ,sku
	refused "has no items named 'book'" --key sku --name book
	refused 'only for --compare items' --key sku --compare text
	refused 'only for --compare text' --key sku --main
}

@test "what --ignore-text matches is no change, in text, bytes and items" {
	serve
	page / /clock /appears /real
	reply /clock 'body=<p id=t1>Updated 10:00<p>same'
	reply /appears 'body=<p>one<p>stock low<p>two'
	reply /real 'body=<p>Updated 10:00<p>old'
	swim -q --links --field p=p "$SITE/"
	reply /clock 'body=<p id=t2>Updated 11:00<p>same'
	reply /appears 'body=<p>Updated now<p>one<p>Updated now<p>stock (3 viewing) low<p>two (4 viewing)<p>Updated now'
	reply /real 'body=<p>Updated 11:00<p>new'
	again
	for form in --compare=text --markdown; do
		diffs 1 --ignore-text '^Updated .*' --ignore-text '\(\d+ viewing\)|x*' $form
		same "$output" 'changed /real'
	done
	diffs 1 --ignore-text 'Updated .*' --unified --match real
	has "$output" '-old +new'
	lacks "$output" Updated
	diffs 1 --compare bytes --ignore-text '\d\d:00' --match clock
	diffs 0 --compare bytes --ignore-text '\d\d:00|id=t\d' --match clock
	diffs 1 --compare items --ignore-text 'Updated .*|\(\d+ viewing\)'
	same "$output" 'changed /real'
	diffs 1 --key _url --ignore-text 'Updated .*' --match 'clock|real'
	same "$(jq -r .key <<<"$output")" /real
}

@test "--remove leaves elements out, and --markdown sees a link's target" {
	serve
	page / /comments /only /link
	reply /comments 'body=<p>text<div class=c>1</div>'
	reply /only 'body=<div class=c>1</div>'
	reply /link 'body=<a href=mailto:a>mail</a>'
	swim -q "$SITE/"
	reply /comments 'body=<p>text<div class=c>2</div><aside>new</aside>'
	reply /only 'body=<div class=c>2</div>'
	reply /link 'body=<a href=mailto:b>mail</a>'
	again
	diffs 0 --remove .c --remove aside
	diffs 1 --remove .c --remove aside --markdown
	same "$output" 'changed /link'
}

@test "--failures lists a page once when it starts to fail, and once when it stops" {
	serve
	page / /a /never
	page /a
	reply /never status=500
	swim -q --tries 1 "$SITE/"
	reply /a status=500
	again
	diffs 0
	has "$stderr" '1 page is stale'
	diffs 1 --failures
	same "$output" 'failing /a'
	again
	diffs 0 --failures
	page /a /
	again
	diffs 1 --failures
	same "$output $stderr" 'recovered /a changed /a '
	again
	diffs 0 --failures
}

@test "pages that lie behind a failure in the second run are counted, and not gone" {
	serve
	page / /list /dropped
	page /list /1 /2
	page /1 /deeper
	for path in /2 /deeper /dropped; do page $path; done
	swim -q --run one --links --field p=p "$SITE/"
	page / /list
	reply /list status=500
	swim -q --run two --tries 1 --links --field p=p "$SITE/"
	diffs 1 one two
	same "$output" 'changed / gone /dropped'
	has "$stderr" '3 pages are not compared, since the links to them are on pages that failed'
	diffs 0 one two --match deeper
	diffs 1 one two --key _url
	same "$(changes)" '[gone,/dropped,null,null]'
}

@test "a pass that failed or is unfinished lists nothing, and --previous exports the last good one" {
	serve
	page / /1 /2 /3
	for n in 1 2 3; do reply /$n "body=<b>$n</b>"; done
	swim -q --links --field n=b "$SITE/"
	run -1 swim-export items --previous
	has "$output" 'has no earlier pass'
	good=$(swim-export items)
	reply / body=closed
	run -1 swim --again -q
	diffs 2 --key n
	same "$output" ''
	has "$stderr" 'the last pass lost too much'
	run -1 --separate-stderr swim-export items
	same "$output" "$good"
	has "$stderr" 'the latest lost too much'
	run -0 --separate-stderr swim-export items --previous
	same "$output$stderr" "$good"
	run -0 --separate-stderr swim-export pages --previous --format markdown --folder md
	same "${#lines[@]} $stderr" '4 '
	run -1 --separate-stderr swim-export pages --format markdown --folder md
	same "${#lines[@]}" 4

	page / /1 /2
	swim-seed --again </dev/null
	diffs 2
	same "$output" ''
	has "$stderr" 'the pass is not finished'
	swim --again -q
	diffs 1
	same "$output $stderr" 'changed / gone /3 '
	run -0 --separate-stderr swim-export pages --format markdown --folder md
	same "$stderr" 'swim-export: removed 1 file of pages that are gone or left out'
}

@test "a price that changes on a night when the extractor fails is shown on the next" {
	serve
	shelf /1 '{"sku":"a","price":1}'
	shelf /2 '{"sku":"b","price":1}'
	EXTRACTOR=(-x 'grep -qs "$SWIM_URL" broken && exit 3; cat')
	swim -q "${EXTRACTOR[@]}" "$SITE/1" "$SITE/2"
	shelf /1 '{"sku":"a","price":2}'
	echo "$SITE/1" >broken
	again || true
	diffs 2 --key sku
	same "$output" ''
	has "$stderr" '/1: its items are not known'
	rm broken
	again
	diffs 1 --key sku
	same "$(changes)" '[changed,a,1,2]'
	diffs 1 --compare items
	same "$output" 'changed /1'
}
