#!/usr/bin/env bats
# --markdown, checked by what cmark-gfm makes of it.
# shellcheck disable=SC2016 # these are Markdown's backticks
load ../helpers
load text

markdown() {
	printed swim-text --html --markdown --base http://a.test/d/p
}

render() {
	cmark-gfm -e table -e strikethrough -e autolink -e tasklist
}

# becomes HTML [EXPECTED]: rendering its Markdown gives that HTML, or the same, newlines aside.
becomes() {
	same "$(markdown <<<"$1" | render | tr -d '\n')" "${2:-$1}"
}

@test "headings, quotations, rules and emphasis come back as they were" {
	becomes '<h1>a #</h1><h3>b</h3><blockquote><p>c</p><blockquote><p>d</p></blockquote><p>e</p></blockquote><hr /><p>f<br />g</p>'
	becomes '<p><strong>a</strong> <em>b</em>c <code>`d` *e*</code></p>'
	becomes '<b> a </b>b<i></i> <b>c,</b>d<br><br>e' '<p><strong>a</strong> b <strong>c</strong>,d</p><p>e</p>'
}

@test "lists keep their nesting and their numbers" {
	becomes '<ul><li>a<ol><li>b<ul><li>c</li></ul></li><li>d</li></ol></li><li>e</li></ul>'
	becomes '<ol start="9"><li>a</li><li>b<ul><li>c</li></ul></li></ol>'
	becomes '<ul><li>a</li><ul><li>b</ul><li></ul>' '<ul><li><p>a</p><ul><li>b</li></ul></li></ul>'
	becomes '<ul><li>a<ol start=3><li>b</ol></ul>' '<ul><li><p>a</p><ol start="3"><li>b</li></ol></li></ul>'
}

@test "code keeps its white space, its backticks and its language, also within a list" {
	code=$'  if a:\n\t```\n\n    b  &lt;c&gt;'
	has "$(markdown <<<"<ul><li><blockquote><pre><code class='x language-c++'>$code</code></pre></ul>" | render)" \
		"<pre><code class=\"language-c++\">$code"$'\n</code>'
	same "$(markdown <<<'<pre>a<br><br> <b>b</b></pre>')" $'```\na\n\n b\n```'
}

@test "links and images are absolute, and scripts are no links" {
	becomes '<a href="x(1)?a&amp;copy;#f g">a <b>b</b></a>!<a href=/><img src=i alt="[c]"></a><a href="javascript:x">d</a> <a href=mailto:a@a.test>e</a>' \
		'<p><a href="http://a.test/d/x(1)?a&amp;copy;#f%20g">a <strong>b</strong></a>!<a href="http://a.test/"><img src="http://a.test/d/i" alt="[c]" /></a>d <a href="mailto:a@a.test">e</a></p>'
	same "$(printed swim-text --html --markdown <<<'<a href=../x>a</a>')" '[a](../x)'
}

@test "a table keeps its columns through spans, and marks the headers of rows" {
	same "$(markdown <<<'<table><caption>T</caption><tr><td><th colspan=2>a<th>b<tr><th rowspan=2>r<td>1|2<td><p>3<p>4<td><code>|</code><tr><td colspan=2>5<td>6</table>')" \
		'T

| | a | | b |
| --- | --- | --- | --- |
| **r** | 1\|2 | 3<br>4 | `\|` |
| | 5 | | 6 |'
	becomes '<table><td>a<td>b</table>' '<table><thead><tr><th></th><th></th></tr></thead><tbody><tr><td>a</td><td>b</td></tr></tbody></table>'
	becomes '<table><tr><td>menu<td><h1>a</h1><pre> b</pre></table>' '<p>menu</p><h1>a</h1><pre><code> b</code></pre>'
}

@test "text that looks like markup stays text, wherever it stands" {
	python3 - >page.html <<-'END'
		import html, random
		random.seed(1)
		texts = "* ** _ __ ` ``` # ## - + 1. 2) 1 . > < <b> <!-- & &amp; amp; [ ] ( ) [x] ![ ! | \\ ~~ --- === :-: : a é http://a.test/ www.a.test".split()
		tags = "b i code a p br li h2 blockquote".split()
		def some():
		    return "".join(html.escape(random.choice(texts + [" "] * 9)) for _ in range(random.randint(0, 4)))
		for _ in range(3000):
		    one, two = random.choices(tags, k=2)
		    outer = random.choice(["<div>%s</div>", "<ul><li>%s</ul>", "<table><tr><th>x<td>%s</table>"])
		    print(outer % f"{some()}<{one} href=x>{some()}<{two} href=y>{some()}</{two}>{some()}</{one}>{some()}")
	END
	swim-text --html <page.html | tr -d ' \n' | fold >expected
	markdown <page.html | render | swim-text --html | tr -d ' \n' | fold | diff expected - | head -20 >differences
	same "$(<differences)" ''
	[ "$(wc -c <expected)" -gt 50000 ]
}

@test "a plain text file becomes a block of code" {
	same "$(record page - http://a.test/ - - - 200 text/plain - '# a\r\n  *b*\n' . | printed swim-text --markdown | jq -r .text)" $'```\n# a\n  *b*\n```'
}

@test "a long URL around many paragraphs does not multiply the output without bound" {
	{ printf '<a href="/%08000d">' 0 && yes '<p>x' | head -40000; } | markdown >out
	[ "$(wc -c <out)" -lt 70000000 ]
	same "$(grep -c x out)" 40000
}
