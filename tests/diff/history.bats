#!/usr/bin/env bats
# Any night and any item. tests/tools/trouble.py reads the past of random nights.
load ../helpers

RULES=(--item row=.row --field sku=b --field price=i)

# shelf SKU:PRICE...
shelf() {
	local each rows=
	for each; do
		rows+="<p class=row><b>${each%:*}</b><i>${each#*:}</i><u>fine</u>"
	done
	reply / "body=<title>Shelf</title>$rows"
}

# night DAY [ARGUMENT...]: a pass at 03:00 UTC on that day of March 2020.
night() {
	TZ=UTC FAKETIME_DONT_FAKE_MONOTONIC=1 faketime "2020-03-$1 03:00:00" swim --again -q "${@:2}"
}

three_nights() {
	serve
	shelf a:1 b:2
	night 01 "${RULES[@]}" "$SITE/"
	shelf a:3 b:2 c:4
	night 02
	shelf c:4 a:5
	night 04
}

price_at() {
	swim-export items --at "$1" | jq -r 'select(.sku == "a").price'
}

@test "a pass is named by its number, or by a date, a time or an age as people type them" {
	three_nights
	export TZ=UTC
	local when
	for when in 2 2020-03-02 2020-3-3 '2020-03-02 03:01' 2020-03-04T02:59:59Z 2020/03/02 \
		'2 March 2020' 'Mar 2, 2020' '3/3/2020' 2.3.2020 '2020-03-02 3:30 am' \
		'2020-03-01 23:30 -04:00' '2020-03-02 04:00:00.5 UTC' 20200302 \
		'Mon, 02 Mar 2020 03:30:00 GMT'; do
		same "$when: $(price_at "$when")" "$when: 3"
	done
	same "$(TZ=JST-9 price_at '2020-03-02 11:00') $(TZ=JST-9 price_at '2020-03-02 12:01')" '1 3'
	for when in 1d '30 hours ago' yesterday 02:00 'last day' 'Mar 2' '3 March 17:00'; do
		same "$when $(faketime '2020-03-04 12:00' swim-cat --at "$when" --body "$SITE/" | grep -c '<i>3')" "$when 1"
	done
	for when in '0.99 years ago' 12mo 'Mar 3'; do
		same "$when $(faketime '2021-02-26 12:00' swim-cat --at "$when" --body "$SITE/" | grep -c '<i>3')" "$when 1"
	done
	same "$(price_at now)" 5
	same "$(price_at "$(swim-status --passes --json | jq -r 'select(.number == 2).ended')")" 3
}

@test "a time that names no pass is refused with its cause" {
	three_nights
	refused() {
		run -2 swim-export items --at "$1"
		has "$output" "$2"
	}
	refused 02/03/2020 'the day or the month may come first'
	refused 2020-02-29 'before the first good pass, which ended at 2020-03-01T03:00'
	refused 4 'there is no pass 4'
	refused 0 'there is no pass 0'
	refused 2020-02-30 'a date such as'
	refused '2020-03-02 03:00 CET' 'a date such as'
	refused 7x 'an age such as 7d'
	run -2 swim-diff --since 3 --at 2
	has "$output" '--since is pass 3, which is after pass 2'
}

@test "--passes lists each pass, and a date passes over one that failed" {
	serve
	shelf a:1 b:2 c:3
	night 01 "${RULES[@]}" "$SITE/"
	shelf a:2
	run -1 night 02
	shelf a:3 b:2 c:3
	night 03
	same "$(swim-status --passes | awk '{ print $1, $4, $5, $6, $7, $8, $9 }')" "pass verdict pages items stale broken kept
1 good 1 3 0 0 all
2 failed 1 1 0 0 all
3 good 1 3 0 0 all"
	same "$(TZ=UTC price_at 2020-03-02)" 1
	swim-report >report.html
	has "$(<report.html)" '<g class="error"><title>Pass 2, 2020-03-02, failed: 1</title>'
	has "$(<report.html)" '<g class="note"><title>Pass 3, 2020-03-03, good: 3</title>'
	run -0 price_at 2
	has "$output" 'pass 2 lost too much'
	same "${lines[-1]}" 2
	same "$(swim-export items --key sku --history --fields sku,price --format tsv | cut -f 1,2,4 | xargs)" \
		'sku price _change a 1 added b 2 added c 3 added a 3 changed'
	same "$(swim-export items --key sku --history --at 2 | jq -r ._change | xargs)" 'added added added'
}

@test "what is added to a finished run on a later day is not in the pass of the earlier one" {
	serve
	reply / 'body=<p class=row><b>a</b><a href=/deep></a>'
	reply /deep 'body=<p class=row><b>deep</b>'
	reply /new 'body=<p class=row><b>new</b>'
	on() {
		TZ=UTC FAKETIME_DONT_FAKE_MONOTONIC=1 faketime "2020-03-$1" swim -q "${@:2}"
	}
	on '01 03:00' --depth 0 --links "${RULES[@]}" "$SITE/"
	on '02 03:00' "$SITE/"
	on '03 03:00' --depth 1
	on '04 03:00' "$SITE/new"
	on '04 03:10' "$SITE/missing"
	on '05 03:00' --extract-again --links --item row=.row --field name=b
	same "$(swim-status --passes --json | jq -r '.verdict + .ended[8:10]' | xargs)" 'good01 good03 good04 good05'
	same "$(for day in 2 3 4 5; do
		TZ=UTC swim-export items --at "2020-03-0$day" | jq -r '.sku // "-"' | xargs
	done)" 'a
a deep
a deep new
- - -'
	swim -q --again
}

@test "values that differ but would read alike are shown as JSON" {
	serve
	reply / 'body={"sku": "a", "size": 1, "note": null}'
	night 01 -x cat "$SITE/"
	reply / 'body={"sku": "a", "size": "1", "note": ""}'
	night 02 -x cat "$SITE/"
	same "$(swim-diff --key sku --unified | tail -n +2)" '  size: 1 -> "1"
  note: null -> ""'
}

@test "--since and --at compare any two passes, and a person can read the changes" {
	three_nights
	run -1 swim-diff --key sku --unified --since 1
	same "$output" "changed	a	$SITE/
  price: 1 -> 5
gone	b	$SITE/
  sku: b
  price: 2
added	c	$SITE/
  sku: c
  price: 4"
	same "$(swim-diff --key sku --at 2 | jq -r '.change + .key' | xargs)" 'changeda addedc'
	same "$(swim-diff --unified --content i --since 1 --at 2 | grep '^[-+][0-9]' | xargs)" '-1 +3 +4'
	run -0 swim-diff --since 3
	same "$output" ''
	same "$(swim-diff --key sku --since 1 --at 3 default default | wc -l)" 3
}

@test "a value from a page stays on its line" {
	serve
	shelf a:1
	night 01 -x 'printf %s\\n "{\"sku\": \"a\\u001b\", \"note\": \"x\\ny\"}"' "$SITE/"
	same "$(swim-diff --key sku --unified)" "added	a\\x1B	$SITE/
  sku: a\\x1B
  note: x\\ny"
}

@test "--history has a row for each change, and outlasts the bodies" {
	three_nights
	history() {
		swim-export items --key sku --history --fields sku,price --format csv "$@" | tr -d '\r' |
			sed -E 's/T03:00:..Z//'
	}
	local all='sku,price,_time,_change
a,1,2020-03-01,added
b,2,2020-03-01,added
a,3,2020-03-02,changed
c,4,2020-03-02,added
a,5,2020-03-04,changed
b,2,2020-03-04,gone'
	same "$(history)" "$all"
	same "$(history --at 2)" "$(head -5 <<<"$all")"
	same "$(history --fields sku | wc -l)" 5
	swim-drop -q --old-versions --keep-items
	same "$(history) $(price_at 1) $(swim-diff --key sku --at 3 | wc -l)" "$all 1 2"
	same "$(sqlite3 swim.db 'SELECT count(*) FROM responses WHERE size')" 1
	run -2 swim-cat --at 2
	has "$output" 'swim-drop has deleted the pages of pass 2, and kept only its items'

	swim-drop -q --old-versions
	run -2 swim-export items --at 1
	has "$output" 'swim-drop has deleted pass 1'
	run -2 swim-diff --at 3
	has "$output" 'swim-drop has deleted pass 2'
	run -0 history
	has "$output" 'the history begins at pass 3, since swim-drop has deleted 2 before it'
}

@test "a change on a detail page, behind a redirect, is in the history and in joined_items" {
	serve
	reply / 'body=<p class=row><b>a</b><a href=/go></a>'
	reply /go status=301 'header=Location: /a'
	local day
	for day in 1 2 3; do
		reply /a "body=<i>$day</i>"
		night "0$day" --item row=.row --field sku=b --detail a --field price=i "$SITE/"
	done
	same "$(swim-export items --key sku --history | jq -r .price | xargs)" '1 2 3'
	same "$(sqlite3 swim.db 'SELECT data FROM joined_items')" '{"sku":"a","price":"3"}'
}

@test "--fields gives the columns of any table in its order, and refuses one that there is not" {
	three_nights
	same "$(swim-export items --fields price,_url,sku | head -1)" "{\"price\":\"4\",\"_url\":\"$SITE/\",\"sku\":\"c\"}"
	same "$(swim-export pages --text --fields title,status,method --format tsv | xargs)" 'title status method Shelf 200 GET'
	local command
	for command in 'swim-export items' 'swim-export pages' 'swim-export links --format csv' \
		'swim-diff --key sku' 'swim-export items --key sku --history'; do
		run -2 sh -c "$command --fields prize"
		[[ $output == *"field 'prize'; the"*"fields are: "* ]]
	done
	same "$(swim-diff --key sku --fields sku | jq -r .change)" gone
}

@test "a field that the rules gain or lose is no change of each item, and stderr says so" {
	serve
	shelf a:1 b:2 c:3
	night 01 "${RULES[@]}" "$SITE/"
	night 02 "${RULES[@]}" --field note=u "$SITE/"
	local how
	for how in --key=sku --compare=items; do
		run -0 swim-diff "$how"
		same "$output" 'swim-diff: only the fields that both sides have are compared, and not note (new)'
	done
	shelf a:1 b:9 c:3
	night 03 "${RULES[@]}" "$SITE/"
	run -1 --separate-stderr swim-diff --key sku --unified
	same "$output" "changed	b	$SITE/
  price: 2 -> 9"
}

@test "an element that is missing for some nights is failing, and then compared with its last value" {
	serve
	watch() {
		reply / "body=<title>$1</title>$2"
		night "$1" "$SITE/"
		run --separate-stderr swim-diff --content .price --unified "${@:3}"
	}
	watch 01 '<p class=price>24.00'
	watch 02 '<p>sold out'
	same "$status $output" "1 failing	$SITE/"
	watch 03 '<p>still sold out'
	swim-diff --content .price --failures 2>&1 | grep -F "such as $SITE/"
	same "$status $output" '0 '
	# shellcheck disable=SC2154 # bats sets it
	has "$stderr" '--content no longer matches on 1 page'
	watch 04 '<p class=price>24.00'
	same "$status $output$stderr" '0 '
	same "$(swim-diff --content .price --failures)" "recovered	$SITE/"
	watch 05 none
	watch 06 '<p class=price>19.00'
	same "$(grep '^[-+][0-9]' <<<"$output" | xargs)" '-24.00 +19.00'
	watch 07 none
	swim-drop -q --old-versions
	watch 08 none
	has "$stderr" '--content no longer matches on 1 page'
}

@test "a redirect that nothing links to any more is gone" {
	serve
	page / old new
	reply /old status=301 'header=Location: /new'
	page /new
	night 01 "$SITE/"
	page / new
	night 02
	same "$(swim-diff --match old)" "gone	$SITE/old"
}

@test "--for gives each site its own filter, and --ignore-order passes over lines that moved" {
	serve 2
	sites() {
		reply 127.0.0.1/ "body=<p class=a>$1 at $3<p class=b>$3"
		reply 127.0.0.2/ "body=<p class=a>$3<ul class=b>$2</ul>"
		night "0$3" "$SITE/" "$OTHER/"
	}
	changes() {
		swim-diff --unified --ignore-text 'at \d' --for 127.0.0.1 --content .a \
			--for 127.0.0.2 --content .b --ignore-order | grep '^[-+][a-z]' | xargs
	}
	sites one '<li>x<li>y' 1
	sites one '<li>y<li>x' 2
	same "$(changes)" ''
	sites two '<li>z<li>x<li>y' 3
	same "$(changes)" '-one +two +z'
	run swim-diff --for nowhere --main
	has "$output" "--for 'nowhere' matches no URL"
	run -2 swim-diff --main --for 127.0.0.1
	has "$output" 'needs options of text after it'
}

@test "--map compares staging with production, in either order, and a site with its old address" {
	serve 2
	local host origin
	for origin in "$SITE" "$OTHER"; do
		host=${origin:7:9}
		reply "$host/" "body=<a href=$origin/a>a</a> <a href=/b>b</a> <a href=/c>c</a> <a href=/r>r</a>
			<script>x = \"${origin//\//\\/}\"</script>"
		reply "$host/r" status=301 "header=Location: $origin/a"
	done
	reply '*' body=same
	reply 127.0.0.2/b body=edited
	reply 127.0.0.2/c status=404
	swim -q --run live "$SITE/"
	swim -q --run staging "$OTHER/"
	local how
	for how in --compare=bytes --markdown; do
		run -1 swim-diff "$how" --map "$OTHER/=$SITE" live staging
		same "$output" "changed	$SITE/b
gone	$SITE/c"
	done
	same "$(swim-diff --map "$OTHER=$SITE" staging live | xargs)" "changed $SITE/b added $SITE/c"
	for origin in "$SITE" "$OTHER"; do
		same "$(swim-diff --map "$OTHER=$SITE" --match "^$origin/b" live staging)" "changed	$SITE/b"
	done
	run swim-diff --map "$OTHER/x=$SITE" live staging
	has "$output" "--map: no URL begins with $OTHER/x"

	swim -q --again "$SITE/"
	swim -q --again --max-loss 100 "$OTHER/"
	same "$(swim-diff --map "$SITE=$OTHER" | xargs)" "changed $OTHER/b gone $OTHER/c"
}
