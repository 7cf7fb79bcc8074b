#!/usr/bin/env bats
# The nightly recipes of swim(7) and the README, as printed, on a site that changes between nights.
# shellcheck disable=SC2030,SC2031 # each test has its own variables
load ../helpers
set -o pipefail

# recipe HEADING: runs that recipe of swim(7) on the test's site.
recipe() {
	{ echo .Sh EXAMPLES && sed -n "/^\.Ss $1/,/^\.Ed/p" "$ROOT/man/swim.7"; } >recipe.7
	script=$(examples recipe.7)
	[ -n "$script" ]
	${SH:-sh} -c "${script//https:\/\/example.org/$SITE}"
}

# shop NAME=PRICE...: one page with those products.
shop() {
	local each body="<a class=next href=/>next</a>"
	for each; do body+="<div class=quote><span class=text>${each%=*}</span><a class=tag>${each#*=}</a></div>"; done
	reply / "body=$body"
}

@test "the export follows the shop, the alert tells each new price once, and a ban changes neither" {
	export SWIM_WAIT_SCALE=0.004
	serve
	shop a=1 b=1 c=1
	run -0 recipe 'Export a shop'
	same "$output" ""
	shop b=2 c=1 d=1
	run -0 recipe 'Export a shop'
	same "$output $(cut -d, -f1,2 shop.csv | tr -d '\r' | xargs)" " name,price b,2 c,1 d,1"
	run -0 recipe 'Get an alert'
	same "$(xargs <<<"$output")" "gone a $SITE/ price: 1 changed b $SITE/ price: 1 -> 2 added d $SITE/ price: 1"
	cp shop.csv good.csv
	for bad in status=403 body=Blocked; do
		reply / $bad
		run -0 recipe 'Export a shop'
		[[ $output =~ refused|"lost too much" ]]
		cmp shop.csv good.csv
		run -0 --separate-stderr recipe 'Get an alert'
		same "$output" ""
	done
	shop b=2 c=1 d=1
	run -0 recipe 'Export a shop'
	run -0 recipe 'Get an alert'
	same "$output" ""
	recipe 'Keep a history'
	same "$(cut -d, -f1,2,4 prices.csv | tr -d '\r' | xargs)" \
		'name,price,_change a,1,added b,1,added c,1,added a,1,gone b,2,changed d,1,added'
}

@test "last week's page is there once the job is a week old" {
	serve
	shop a=1
	SH='faketime -f -8d sh' FAKETIME_DONT_FAKE_MONOTONIC=1 recipe 'Export a shop'
	shop a=2
	recipe 'Export a shop'
	run -0 recipe "Read last week"
	has "$(<last-week.html)" '>1<'
	has "$output" "changed$TAB$SITE/"
}

@test "a watch with a filter for each site mails only what each filter keeps" {
	serve 2
	printf '%s\n' "$SITE/" "$OTHER/product/1" >urls.txt
	night() {
		reply / "body=<main><p>$1 is the first line of this page.<p>$2 is the first line of this page.<div class=comments>$RANDOM</div></main>"
		reply /product/1 "body=<main><p>$RANDOM people are looking at this<p class=price>$3</main>"
		recipe 'Watch a list' >/dev/null
		run -0 recipe 'Give each site'
	}
	night One Two 5
	night Two One 5
	same "$output" ''
	night Two One 6
	has "$output" $'\n-5\n+6'
}

@test "staging differs from production by its edit alone" {
	serve 2
	reply 127.0.0.1/ "body=<a href=$SITE/a>a</a>"
	reply 127.0.0.2/ "body=<a href=$OTHER/a>a</a>"
	reply /a 'body=<p>One'
	STAGING=$OTHER/ run -0 recipe 'Compare staging'
	same "$output" ''
	reply 127.0.0.2/a 'body=<p>Two'
	STAGING=$OTHER/ run -0 recipe 'Compare staging'
	same "${lines[0]} ${lines[*]: -2}" "changed$TAB$SITE/a -One +Two"
}

@test "the mail has each real change once, and nothing else" {
	serve
	article() { reply / "body=<main><h1>News</h1><p>$1 is what this page has to say today.<p>Updated $RANDOM<div class=comments>$RANDOM</div></main>"; }
	article One
	run -0 recipe 'Mail what'
	article One
	run -0 recipe 'Mail what'
	same "$output" ""
	article Two
	run -0 recipe 'Mail what'
	has "$output" $'\n+Two is what'
	run -0 recipe 'Mail what'
	same "$output" ""
}

@test "the link check finds on its second run what broke after the first, and then what was fixed" {
	serve
	page / a
	page /a
	run -0 recipe 'Check a live'
	lacks "$output" "404"
	reply /a status=404
	run -0 recipe 'Check a live'
	has "$output" "404$TAB$SITE/a"
	page /
	run -0 recipe 'Check a live'
	lacks "$output" "404"
}

@test "the makefile of rounds goes on after a round in which nothing was due" {
	serve
	page /
	page /later
	run -0 recipe 'Keep a file between'
	export SWIM_DB=rounds.db
	make -s round
	swim-seed "$SITE/later"
	make -s round
	counted 'done' 2
}

@test "the README's nightly lines list what has changed" {
	serve
	script=$(grep -E '^swim(-diff)? -d quotes.db' "$ROOT/README.md")
	script=${script//https:\/\/example.org/$SITE}
	shop a=1 b=1
	run -0 sh -c "$script"
	shop a=1 c=1
	run -1 --separate-stderr sh -c "$(tail -2 <<<"$script")"
	same "$(jq -r '.change + (.before // .after).text' <<<"$output" | sort | xargs)" "addedc goneb"
}

@test "a watch of a list mails nothing on a quiet night, and one line for a site in lasting trouble" {
	export SWIM_WAIT_SCALE=0.002
	serve 2
	reply / 'body=<p>One'
	printf '%s\n' "$SITE/" "$OTHER/" >urls.txt
	for _ in 1 2; do run -0 recipe 'Watch a list'; done
	same "$output" ''
	reply 127.0.0.1/ 'body=<p>Two'
	reply 127.0.0.2/ status=503
	run -0 recipe 'Watch a list'
	has "$output" $'-One\n+Two'
	run -0 recipe 'Watch a list'
	same "${#lines[@]}" 1
	has "$output" "stale on $OTHER"
}

@test "the price watch tells a new price in any shop's markup, and nothing else" {
	serve
	echo "$SITE/a $SITE/b" | tr ' ' '\n' >products.txt
	for night in '1 24 EUR' '2 24 EUR' '3 19 EUR'; do
		reply /a "body=<h1>Kettle</h1><p>SKU: K-${night%% *}0<p class=price>${night#* }<p><button>Add to cart</button>"
		reply /b 'body=<h1>Cup</h1><meta property=og:price:amount content=3>'
		run -0 --separate-stderr recipe 'Watch prices'
		[[ $night != 2* ]] || same "$output" ""
	done
	[[ $output == *"$SITE/a"*24*19* && $output != *"$SITE/b"* ]]
}
