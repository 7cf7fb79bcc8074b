#!/usr/bin/env bats
# Writing a scraper: detail pages, --try, --extract-again, and what the summary says.
# shellcheck disable=SC2154 # run sets stderr
load ../helpers

RULES=(--visit a.next --item book=article --field title=h3 --detail 'h3 a' --first-field isbn=.isbn
	--list-field tags=.tag --json-field 'price=script | .offers.price')

book() {
	echo "<article><h3><a href='$2'>$1</a></h3></article>"
}

# A detail page lists other books too, which are no rows of their own.
detail() {
	reply "$1" "body=<p class=isbn>$2<p class=isbn>0<i class=tag>new</i>$(book Related /related)
		<script type=application/ld+json>{\"offers\":{\"price\":$3}}</script>"
}

shop() {
	serve
	reply / "body=$(book One /1 && book Again '/1#reviews' && book Moved /old && book Gone /404)<a class=next href=/p2>"
	reply /p2 "body=$(book Odd '/a/,b' && book Home /home)<article><h3>Unlinked</h3></article>"
	reply /old status=301 'header=Location: /2'
	reply /home status=302 'header=Location: /'
	detail /1 111 1.50
	detail /2 222 2
	detail /a/,b 333 3
}

@test "each item of a listing is one row, with the fields of its detail page" {
	shop
	run -0 swim "${RULES[@]}" "$SITE/"
	has "$output" 'items: 7 book;'
	lacks "$output" never
	requested / /p2 /1 /old /2 /404 /a/,b /home
	run -0 --separate-stderr swim-export items --format csv
	same "$(tr -d '\r' <<<"${output//$SITE/}")" 'title,isbn,tags,price,_url,_name
One,111,"[""new""]",1.50,/,book
Again,111,"[""new""]",1.50,/,book
Moved,222,"[""new""]",2,/,book
Gone,,[],,/,book
Odd,333,"[""new""]",3,/p2,book
Home,,[],,/p2,book
Unlinked,,[],,/p2,book'
	has "$stderr" '1 item lacks the fields of a detail page'
	same "$(swim-export items --name book "$SITE/p2" | jq -c '[.tags, .price]' | paste -sd' ')" '[["new"],3] [[],null] [[],null]'
}

@test "a detail page that was fetched before its listing is joined all the same" {
	shop
	reply /1 'body=<p class=isbn>111<a href=/list>'
	reply /list "body=$(book One /1 && book Two /2)"
	swim -q --links --item book=article --field title=h3 --detail 'h3 a' --first-field isbn=.isbn "$SITE/1"
	same "$(swim-export items "$SITE/list" | jq -r .isbn | paste -sd' ')" '111 222'
}

@test "a detail page may lead to another, and two kinds of item may share one" {
	serve
	reply / "body=$(book One /1)<p><a href=/1>Offer</a>"
	reply /1 'body=<h1>Book</h1><a href=/ann>'
	reply /ann 'body=<h1>Ann</h1><a href=/no>'
	swim -q --item book=article --detail a --field title=h1 --detail a --field author=h1 \
		--item offer=p --field text=a --detail a --field of=h1 "$SITE/"
	same "$(swim-export items | jq -c 'del(._url)')" '{"title":"Book","author":"Ann","_name":"book"}
{"text":"Offer","of":"Book","_name":"offer"}'
	requested / /1 /ann
}

@test "--try shows one page's links, items and matches, and stores nothing" {
	shop
	run -0 --separate-stderr swim --try --visit a.next --item book=article --field title=h3 --field 'oops=h33' "$SITE/home"
	same "${lines[0]}" "$SITE/p2"
	same "${lines[1]}" "{\"title\":\"One\",\"oops\":\"\",\"_url\":\"$SITE/\",\"_name\":\"book\"}"
	same "${#lines[@]}" 5
	same "$stderr" 'swim: --visit a.next matched 1 time
swim: --item book=article matched 4 times
swim: --field title=h3 matched 4 times
swim: --field oops=h33 matched nothing'
	requested /home /
	same "$(ls -A)" ''
}

@test "--try reads the detail pages of the first item" {
	serve
	reply / "body=$(book One /1 && book Two /2)"
	reply /1 'body=<p>€5<a href=/ann>'
	reply /ann 'body=<h1>Ann</h1>'
	run -0 --separate-stderr swim --try --item book=article --field t=h3 --detail a --number-field price=p --detail a --field by=h1 "$SITE/"
	same "$(grep '^{' <<<"$output" | jq -c '[.t, .price, .by]' | xargs)" '[One,5,Ann] [Two,null,]'
	has "$stderr" '--field by=h1 matched 1 time'
	requested / /1 /ann
}

@test "the manual's recipe for a Link header gives each item once, though pages link back" {
	serve
	reply /api type=application/json 'body=[{"n":1}]' 'header=Link: </api?page=2>; rel="next", </api?page=2>; rel="last"'
	reply '/api?page=1' type=application/json 'body=[{"n":1}]'
	reply '/api?page=2' type=application/json 'body=[{"n":2}]' 'header=link: </api?page=1>; rel="prev"'
	examples "$ROOT/man/swim-extract.1" | sed -n "/^cat >next.sh/,/^swim/ { s|https://.*|$SITE/api|; p }" | sh -e
	same "$(swim-export --run header items | jq .n | xargs)" '1 2'
}

@test "--try reads a stored page, with the run's rules unless others are given" {
	shop
	swim -q "${RULES[@]}" "$SITE/"
	local before asked
	before=$(cksum swim.db) asked=$(requests | wc -l)
	run -0 --separate-stderr swim --try "$SITE/old"
	same "$(jq -c '[.isbn, .price]' <<<"$output")" '["222",2]'
	run -0 --separate-stderr swim --try --on other --first-field t=h3 --handler other "$SITE/p2"
	same "$(jq -r .t <<<"$output")" Odd
	same "$(cksum swim.db) $(requests | wc -l)" "$before $asked"
}

@test "--try takes a command or a filter, and fails when a page does" {
	shop
	# shellcheck disable=SC2016 # the command expands it
	run -0 --separate-stderr swim --try --args 7 -x 'echo "{\"n\":$SWIM_ARGS}"' "$SITE/"
	same "$(jq .n <<<"$output")" 7
	run -0 --separate-stderr swim --try --filter 'swim-extract --visit a.next' "$SITE/"
	same "$output" "$SITE/p2"
	run -1 swim --try -x 'exit 3' "$SITE/"
	run -1 swim --try "$SITE/404"
	has "$output" 'its status is 404'
	run -2 swim --try --visit 'a[' "$SITE/p2"
	same "$(asked /p2)" 0
}

@test "--try tells a POST from a GET and from another POST, and an item has its POST's data" {
	serve
	reply /s 'body={"n":1}' times=1
	reply /s 'body={"n":2}'
	swim -q --data-json '[1]' -x cat "$SITE/s"
	run -0 --separate-stderr swim --try --data-json '[1]' -x cat "$SITE/s"
	same "$(jq .n <<<"$output")" 1
	swim --try --data-json '[2]' -x cat "$SITE/s" >posted
	swim --try -x cat "$SITE/s" >got
	same "$(jq .n posted got | paste -sd' ')" '2 2'
	same "$(header_sent /s :data | paste -sd' ')" '[1] [2] -'
	same "$(swim-export items | jq -r ._data) $(swim-export items --format tsv | cut -f1,4 | paste -s)" $'[1] n\t_data\t1\t[1]'
}

@test "--extract-again asks only for what the new rules find" {
	shop
	swim -q --visit a.next --field h=h3 "$SITE/"
	run -0 swim --extract-again "${RULES[@]}"
	lacks "$output" 'have changed'
	requested / /p2 /1 /old /2 /404 /a/,b /home
	same "$(swim-export items | jq -r .isbn | paste -sd,)" 111,111,222,,333,,
	swim -q -d none.db --bodies none --depth 0 "$SITE/"
	run -2 swim -d none.db --extract-again
}

@test "--extract-again gives the pages of a plain crawl to new handlers, and joins details" {
	shop
	swim -q "$SITE/"
	local asked
	asked=$(requests | wc -l)
	swim -q --extract-again --visit a.next --visit 'h3 a' --to book --on book --first-field isbn=.isbn
	same "$(swim-export items | jq -r .isbn | sort | paste -sd' ') $(swim-ls --unprocessed)" '111 222 333 '
	swim -q --run plain "$SITE/"
	swim -q --run plain --extract-again "${RULES[@]}"
	same "$(swim-export --run plain items "$SITE/" | jq -r .isbn | paste -sd,) $(requests | wc -l)" "111,111,222, $((2 * asked))"
}

@test "the summary names the rules that never matched, across resumes" {
	serve
	reply / 'body=<h1>A</h1><b>once</b><a href=/2>'
	reply /2 'body=<h1>B</h1>'
	swim --depth 0 --visit a --field h=h1 --field b=b --field 'x=p i' -e absent --on other --field o=h1 "$SITE/"
	run -0 swim --depth 1
	same "$(grep -E 'never|items' <<<"$output" | cut -d';' -f1)" "swim-status: items: 2 unnamed
swim-status: --field 'x=p i' never matched, on 2 pages
swim-status: -e absent never matched, on 2 pages
swim-status: --field o=h1 never matched, since no page or item reached it"
}

@test "the summary names the option for nofollow, a wrong encoding and a script shell" {
	serve
	reply /nofollow 'body=<meta name=robots content=nofollow><a href=/a>a</a>'
	reply /legacy $'body=<p>\xE4\xE0'
	reply /shell 'body=<title>App</title><noscript>Turn <a href=#>it</a> on</noscript><div id=app>Loading...</div><script src=a.js></script>'
	reply /fine 'body=<script>go()</script><p>Text'
	reply /data 'body=<script type=application/ld+json>{}</script>'
	run -0 swim -q --run 1 "$SITE/nofollow"
	has "$output" '1 page says nofollow, so the crawl ended there; --ignore-nofollow'
	run -0 swim --run 2 "$SITE/legacy"
	has "$output" '1 page is not valid in its encoding; --charset'
	run -0 swim --run 3 "$SITE/shell"
	has "$output" '1 page has scripts but no text and no links; --render'
	run -0 swim --run 4 --ignore-nofollow --charset cp1251 "$SITE"/{nofollow,legacy,fine,data}
	same "${#lines[@]}" 2
}

@test "the manual's scrapers get every quotation, from detail pages and from three kinds of API" {
	# shellcheck disable=SC2016 # SITE is set by serve
	"$ROOT/man/examples/serve" bash -c 'sh -ec "${1//https:\/\/example.org/$SITE}"' - \
		"$(examples "$ROOT/man/swim-extract.1")" </dev/null >/dev/null
	same "$(wc -l <quotes.csv) $(grep -c ',The Lighthouse,1871,' quotes.csv)" "31 $(grep -c ^lighthouse "$ROOT/man/examples/site/quotes.tsv")"
	for name in field header post; do
		same "$(swim-export --run $name items | jq -r .text | sort)" "$(cut -f3 "$ROOT/man/examples/site/quotes.tsv" | sort)"
	done
}
