#!/usr/bin/env bats
# Readable text: what is hidden, the main content, selectors, and what a page declares.
# shellcheck disable=SC2016,SC2154 # these are Markdown's backticks; run sets $stderr
load ../helpers
load article
load text

# declared HTML [HEADERS]: its author, date, language and description.
declared() {
	record page - http://a.test/ - - - 200 text/html "${2:--}" "$1" . | printed swim-text --main |
		jq -r '[.author, .published, .language, .description] | map(. // "-") | join("|")'
}

@test "hidden elements are left out, up to where a browser ends them" {
	same "$(text '<p hidden>no<p>a<div style="color:red; DISPLAY : none !important"><div>no</div>no</div>b')" 'a|b'
	same "$(text '<ul><li hidden>no<ul><li>no</ul><li>a</ul>b<span hidden>no<br></span> c')" 'a|b c'
	same "$(text '<table><tr hidden><td>no<tr><td hidden>no<td>a</table><input hidden>b')" 'a|b'
	same "$(text '<body hidden><p hidden=until-found>a<p style="display:none;display:block">b<p style="--display:none">c')" 'a|b|c'
	same "$(text '<p>a<p hidden>no' --markdown) $(text '<p>a<p hidden>no' --main)" 'a a'
}

@test "misnested tags hide what they hide in a browser" {
	for option in '' --main --markdown; do
		same "$(text '<b hidden><p>no</b>yes</p>' $option) $(text '<table hidden>yes' $option)" 'yes yes'
	done
	same "$(text '<table><tr><td>b</td>a</table>c')" 'a|b|c'
}

@test "a page with too many nodes is refused by name, and the others are printed" {
	{
		record page - http://a.test/large - - - 200 text/html - "$(yes '<p>x' | head -1500001 | tr -d '\n')" .
		record page - http://a.test/ - - - 200 text/html - small .
	} >pages
	run -1 --separate-stderr swim-text --main <pages
	has "$stderr" 'line 1: http://a.test/large: its tree has more than 3000000 nodes'
	same "$(jq -c .text <<<"$output" | paste -sd' ')" 'null "small"'
}

@test "--content takes each match once, in order, even one that is hidden" {
	page='<p>no<div class=c>a &amp; <b>é</b><div class=c>b</div><script>no</script></div>no<span class=c hidden title="<t>">c</span>'
	same "$(text "$page" --content .c)" 'a & é|b|c'
	same "$(text "$page" --content span@title) $(text "$page" --content 'count(//div)')" '<t> 2'
	same "$(text '<base href=/d/><pre>\n a  b</pre><p><a href=x>y</a>' --content 'pre, p' --markdown --base http://a.test/)" \
		'```|\n a  b|```||[y](http://a.test/d/x)'
	run -0 --separate-stderr swim-text --html --content .none <<<"$page"
	same "$output|$stderr" '|swim-text: --content matched nothing on 1 page'
}

@test "--remove leaves elements out, and keeps their neighbours apart" {
	page='<title>t</title>a<div class=x>no<p>no</div>b <i>no</i>c<table><tr><th>d<th class=x>no<th>e</table>'
	same "$(text "$page" --remove .x --remove //i)" 'a|b c|d e'
	same "$(text "$page" --remove .x --content 'table, p' --markdown)" '| d | | e ||| --- | --- | --- |'
	lacks "$(text "$(article First.)" --main --remove h2)" 'What comes next'
	same "$(record page - http://a.test/ - - - 200 text/html - "$page" . | printed swim-text --remove title | jq .title)" '""'
	run -1 swim-text --html --remove div@class <<<"$page"
	has "$output" 'must match elements'
	run -2 swim-text --remove 'p['
	has "$output" "--remove 'p['"
}

@test "half of a surrogate pair or a NUL in JSON-LD is one U+FFFD" {
	same "$(declared '<script type=application/ld+json>{"author":"a \\ud83d b \\ude00 c \\u0000 d \\ud83d\\ude00 \\\\u0000"}</script>')" \
		'a � b � c � d 😀 \u0000|-|-|-'
}

@test "the author, date, language and description are those that the page declares" {
	same "$(declared '<p>By Ann, 2020')" '-|-|-|-'
	same "$(declared '<html lang=fr><meta property=og:description content=no><meta name=Description content="a &amp; b"><meta name=author content=Ann><meta property=article:published_time content=2020-01-02>')" \
		'Ann|2020-01-02|fr|a & b'
	same "$(declared '<script type=application/ld+json>{"@graph":[{"@type":"WebSite","description":"no"},{"author":[{"@id":"#a"},"Bob"],"datePublished":"2021","comment":{"author":"no"}},{"@type":"Person","@id":"#a","name":"Ann"}]}</script>' 'Content-Language: de')" \
		'Ann, Bob|2021|de|-'
	same "$(declared '<script type=application/ld+json>{"author":</script><meta property=article:author content=https://a.test/ann><p itemprop=author>By <b itemprop=name>Ann</b></p><time itemprop=datePublished datetime=2022>then</time>')" \
		'Ann|2022|-|-'
}

@test "swim-text and swim-export give the same fields, and --text alone gains none" {
	serve
	reply / "body=$(article 'First.')"
	swim --depth 0 "$SITE/"
	fields='{url, status, type, title, text, author, published, language, description}'
	same "$(swim-cat | printed swim-text --main --markdown | jq -c .)" "$(printed swim-export pages --main --markdown | jq -c "$fields")"
	same "$(printed swim-export pages --text --content h2 --format tsv | cut -f2- | grep -o 'title.*\|News.*')" \
		"$(record title text author published language description && record News 'What comes next' - - en -)"
	lacks "$(printed swim-export pages --text --format tsv | head -1)" author
}

@test "a record's charset is used, and a missing body is null" {
	same "$({
		record page - http://a.test/ - - charset=windows-1252 200 text/html - 'caf\xe9' .
		record link - http://a.test/ - - -
		record page - http://a.test/ - - body=omitted 200 text/html - - .
	} | printed swim-text | jq -c .text | paste -sd' ')" '"café" null'
}

@test "wrong input and wrong usage are named" {
	run -1 swim-text <<<'<p>a'
	has "$output" 'add --html'
	run -1 swim-text < <(record page - http://a.test/)
	has "$output" 'line 1'
	run -1 swim-text --html < <(gzip <<<'<p>a')
	has "$output" compressed
	run -2 swim-text --main --content p
	run -2 swim-text --content 'p['
	has "$output" "--content 'p['"
	run -2 swim-export links --markdown
}

@test "a page nested 20,000 deep loses no word" {
	for tag in div blockquote 'ul><li' 'table><tr><td' b; do
		for option in '' --markdown; do
			same "$(yes "<$tag>x " | head -20000 | printed swim-text --html $option | tr -cd x | wc -c)" 20000
		done
	done
}

@test "--html sends no escape code to the terminal" {
	same "$(printf '<meta charset=utf-8><pre>a\e[2J\tb\302\233</pre>' | printed swim-text --html)" 'a\x1B[2J'"$TAB"'b\xC2\x9B'
}
