#!/usr/bin/env bats
# The programs that work on several pages at once. `make sanitize-threads` runs these too.
load ../helpers

# Forty pages whose sizes differ widely, so that they are finished out of order.
uneven_site() {
	serve
	local n
	for n in {1..40}; do
		{
			echo "<title>Page $n</title><main><h1>Kettle $n</h1><p class=price>€ $n,50</p>"
			echo "<button>Add to cart</button><a href=/p$((n % 40 + 1))>next</a>"
			yes "<p>Kettle $n boils water, and it keeps that warm for an hour or so.</p>" |
				head -n $((n % 4 ? 3 : 200))
			[ "$n" -ne 9 ] || printf '<!-- %1100000s -->' 'past the size that a task keeps'
		} >"page$n"
		reply "/p$n" "file=$PWD/page$n"
	done
	swim -q "$SITE/p1"
	mapfile -t URLS < <(swim-ls)
	same "${#URLS[@]}" 40
}

# one_by_one COMMAND...: runs it for each URL alone.
one_by_one() {
	local url
	for url in "${URLS[@]}"; do "$@" "$url"; done
}

@test "an export of text is that of each page in turn" {
	uneven_site
	for options in '--main --markdown' '--content //main/p --remove .price'; do
		read -ra words <<<"$options"
		swim-export pages "${words[@]}" >together
		one_by_one swim-export pages "${words[@]}" | cmp - together
	done
	swim-export pages --text --unique | jq -r .title | cmp - <(seq -f 'Page %g' 40)
	swim-export pages --main --format markdown --folder text | cut -f1 | cmp - <(swim-ls)
	for n in {1..40}; do
		has "$(head -c 300 "text/127.0.0.1+$PORT/p$n.md")" "# Kettle $n"$'\n'
	done
}

@test "an archive has each page whole, and in its place" {
	uneven_site
	for format in warc wacz; do
		swim-export pages --format $format >archive
		swim-cat --warc archive | cut -f3,10 | cmp - <(swim-cat | cut -f3,10)
	done
}

@test "swim-extract gives the same records on four threads as on one" {
	uneven_site
	swim-cat >pages
	rules=(--auto product --item heading=h1 --first-field title=//title --visit a)
	swim-extract --procs 1 "${rules[@]}" <pages >alone
	same "$(grep -c ^page alone) $(grep -c ^item alone)" "40 80"
	swim-extract --procs 4 "${rules[@]}" <pages | cmp - alone
	swim -q --again --procs 4 "${rules[@]}"
	same "$(swim-export items --name product | jq -r .price | xargs)" "$(seq -s' ' 1.5 40.5)"
}

@test "a page that a thread has is passed on while the input stays open" {
	mkfifo input
	exec 7<>input
	start swim-extract --procs 4 --field title=title <input >found 7>&-
	record page - http://a.test/ - - - 200 text/html - '<title>One</title>' . >&7
	eventually grep -q ^page found
	has "$(<found)" title=One
}
