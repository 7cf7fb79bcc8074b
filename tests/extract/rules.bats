#!/usr/bin/env bats
# Selectors: links to follow and items to make, without a command.
load ../helpers
load extract

LISTING='<!doctype html><title>Quotes</title>
<div class="quote first"><span class=text>One &mdash;
  <b>bold</b><br>two<script>no</script></span><a class=author href="../a/x#top">X</a><a class=tag>t1</a><a class=tag>t2</a></div>
<div class=quote><span class=text>Three\tfour</span></div>
<div class=quote></div><div class=quotes><span class=text>no</span></div>
<a class=next href=2>next</a><a href=/no>other</a>'

SAMPLE='<ul id=u><li id=a class="x y" lang=en-GB><i id=i></i><li id=b title="it'\''s &quot;B&quot;">Bee
<li id=c class=xy><p id=p><i id=j>eye</i><li id=d data-K=Value></ul><my-El id=e class="w-1/2"></my-El>'

# selects IDS SELECTOR: these elements of the sample match.
selects() {
	same "$2 $(page_of "$SAMPLE" | items --item "e=$2" --field id=@id | cut -d= -f2 | paste -sd' ')" "$2 $1"
}

@test "each match is an item, whose fields are text, attributes and absolute URLs" {
	same "$(page_of "$LISTING" | items --item quote=div.quote --field text=.text --field tag=a.tag \
		--field 'raw=a.author@href' --url-field author=a.author)" \
		'quote|text=One — bold two|tag=t1|tag=t2|raw=../a/x#top|author=http://h/a/x
quote|text=Three four|tag=|raw=|author='
}

@test "without a selector, or without --item, the item is the page" {
	# shellcheck disable=SC2016 # these are XPath's variables
	same "$(page_of "$LISTING" args=hi | items --field title=title --item page --field 'url=$url' --field 'args=$args')" \
		$'-|title=Quotes\npage|url=http://h/d/p|args=hi'
}

@test "--visit replaces the scanner, and --to names the links' handler" {
	same "$(page_of "$LISTING" | extract --visit a.next --visit .author --to author -e 'href=(/n.)' --to other | grep ^link | cut -f3,4,6)" "$(
		record http://h/d/2 - rel=selector
		record http://h/a/x author rel=selector
		record http://h/no other rel=regex
	)"
	finds '/i /b/x' '<base href=/b/><img src=/i><p data-next=x>text</p>' --visit 'img, p' --visit p@data-next
}

@test "rules after --on are for that handler, which needs no executable" {
	{ page_of '<h1>A</h1><a href=/no>' handler=author && page_of '<h1>B</h1><a href=/scanned>'; } >in
	same "$(items --on author --field name=h1 <in)" '-|name=A'
	same "$(links --on author --field name=h1 <in)" /scanned
	same "$(items --on author --field name=h1 --on - --field other=h1 <in)" $'-|name=A\n-|other=B'
}

@test "XPath gives nodes, strings and numbers" {
	same "$(page_of "$LISTING" | items --item 'q=//div[a]' --field 'tags=count(a[@class="tag"])' \
		--field 'first=./span/text()[1]' --url-field 'to=.//a/@href' --field 'next=following-sibling::div[1]')" \
		'q|tags=2|first=One —|to=http://h/a/x|next=Three four'
}

@test "text is UTF-8, and keeps its lines only where they are preformatted" {
	same "$(page_of '<meta charset=cp1251><p>\xE4\xE0<pre>a\n  b</pre><script>{\n}</script>' | items --field p=p --field pre=pre --field s=script)" \
		'-|p=да|pre=a\n  b|s={\n}'
}

@test "selectors work on XML, and pass over what is not markup" {
	page_of '<rss><item><link>/a</link><pubDate>today</pubDate><dc:creator>Z</dc:creator></item></rss>' type=text/xml >in
	same "$(items --item i=item --field d=pubDate --field 'c=dc\:creator' --url-field u=link <in)" 'i|d=today|c=Z|u=http://h/a'
	same "$(page_of '<p>x' type=image/png | extract --field p=p | cut -f1)" page
}

@test "CSS: types, classes, attributes and lists" {
	selects 'a' '.x.y'
	selects 'a c e' '#e, LI[class]'
	selects e 'my-el.w-1\/2'
	selects b "[title='it\\'s \"B\"']"
	selects 'a c' '[class^=x]'
	selects 'a c' '[class$="y"]'
	selects c '[class*=xy]'
	selects a '[class~=y]'
	selects a '[lang|=en]'
	selects d '[ data-k = vALUE i ]'
	selects '' '[data-k=value], [class^=""], [class~="x y"], [nothing=""]'
}

@test "CSS: combinators" {
	selects 'i j' 'ul i'
	selects i 'ul>li > i'
	selects b '.x + li'
	selects 'c d' '#b~*'
	same "$(page_of '<dl><dt>a<dd>1<dd>2<dt>b<dd><p>3</dl>' | items --item d=dt --field term=. --field 'means=+ dd' --field 'deep=+ dd > p')" \
		$'d|term=a|means=1|deep=\nd|term=b|means=3|deep=3'
}

@test "CSS: pseudo-classes" {
	selects 'a d' 'li:first-child, li:last-of-type'
	selects 'i p j' 'li :only-child'
	selects 'a c' 'li:nth-child(odd)'
	selects 'a b' 'li:nth-child(-n + 2)'
	selects 'a c' 'li:nth-child(-2n+3)'
	selects b 'li:nth-child(3n-1), li:nth-child(0), li:nth-child(-n)'
	selects 'b c d' 'li:nth-child(n+2)'
	selects 'a c' 'li:nth-of-type(1), li:nth-last-child(2)'
	selects 'b d' 'li:not(.x, :has(p))'
	selects a 'li:has(> i)'
	selects 'i j' ':is(#a, ul p) > i'
	selects 'i d' 'ul :empty'
	selects b 'li:contains("Bee")'
}

@test ":contains takes text without quotes, as jQuery does" {
	same "$(page_of "<p id=a>hello  world<p id=b>it's 5.00 (net), a@b<p id=c>hello :)" | items --field 'a=p:contains( hello world )@id' \
		--field "b=p:contains(it's 5.00 (net), a@b)@id" --field 'c=p:not(:contains(o w), :contains(5))@id' --field 'd=:contains(o :\))@id')" \
		'-|a=a|b=b|c=c|d=c'
	refused 'ends too soon' --visit 'a:contains(a (b)'
	refused "not understood from ')' on" --visit 'a:contains( )'
}

@test "a selector that is not supported is refused by name" {
	refused 'the pseudo-class :hover is not supported' --visit a:hover
	refused 'the pseudo-class :lang() is not supported' --visit 'a:lang(en)'
	refused 'the pseudo-element ::text is not supported' --field t=p::text
	refused ":first-of-type needs an element's name" --visit .a:first-of-type
	refused "'2 of a' is not a position" --visit 'a:nth-child(2 of a)'
	refused "not understood from '|a' on" --visit 'svg|a'
	refused 'longer than 4096 bytes' --visit "$(repeat 2100 'a ')b"
	refused 'no function swim-once()' --visit 'swim-once(9)'
	refused 'ends too soon' --visit 'a >'
	refused 'not valid XPath' --visit '//a['
	refused 'no function ends-with()' --visit '//a[ends-with(@href, "x")]'
	refused 'no namespaces' --visit '//a/dc:b'
}

@test "rules out of place are refused" {
	refused 'must come after a --visit' --to author
	refused '--item q=div needs a --field' --item q=div --visit a
	refused '--on a needs a rule' --visit a --on a
	refused 'must start with a name' --item div.quote --field a=b
	refused 'must start with a name' --field 'a[href=x]'
	refused 'the selector is missing' --field title
	refused 'not a plain file name' --visit a --to ../x
}

# builds SOURCE BODY: the body of the page's tree is this.
builds() {
	same "$(record text/html "<!doctype html>$1" | html tree)" "<html><head></head><body>$2</body></html>"
}

@test "the tree is the one that a browser builds" {
	builds '<p>a<section>b</section><p>c<p>d</p></p>' '<p>a</p><section>b</section><p>c</p><p>d</p><p></p>'
	builds '<ul><li>a<ul><li>b</ul><li>c</ul>' '<ul><li>a<ul><li>b</li></ul></li><li>c</li></ul>'
	builds '<table>x<td>a<td><table><tr><th>b</table><tr><td>c</div></table>' \
		'x<table><tbody><tr><td>a</td><td><table><tbody><tr><th>b</th></tr></tbody></table></td></tr><tr><td>c</td></tr></tbody></table>'
	builds '<b>1<i>2</b>3</i><a>4<p>5</a>6' '<b>1<i>2</i></b><i>3</i><a>4</a><p><a>5</a>6</p>'
	builds '<select><option>a<option>b</select><div/>c<wbr>d' '<select><option>a</option><option>b</option></select><div>c<wbr></wbr>d</div>'
	builds '<pre>\na<br>\nb</pre>' '<pre>a<br></br>\nb</pre>'
	builds '<svg><path/><g><p>a' '<svg><path></path><g></g></svg><p>a</p>'
}

@test "a page that is too much for selectors is left unprocessed, and a deep one is not" {
	same "$(page_of "<p $(repeat 600 'a@ ')>" | metas --field p=p)" unprocessed=large-tree
	same "$({ repeat 500 '<div>' && repeat 300000 'text'; } | page_from | metas --item d=div --field t=.)" unprocessed=too-much-found
	same "$(repeat 20000 '<p>' | page_from | metas --visit '//p[count(../p) = 1]')" unprocessed=selector-limit
	same "$({ repeat 20000 '<div>' && echo '<p>deep'; } | page_from | items --field p=p)" '-|p=deep'
}

@test "selectors stay within their limit of steps on a long list" {
	{ echo '<title>T</title><ul><li class=first>' && repeat 20000 '<li><p><a href=/@>x</a>'; } | page_from >in
	same "$(items --item i=li --field t=//title --first-field 'a=//li/p/a/@href' --field 'n=concat(., count(//li//a))' --field 'up=../../..//title' <in | tail -1)" \
		'i|{"t":"T","a":"/1","n":"x20000","up":"T"}'
	same "$(links --visit '.first ~ li:nth-child(5000n+2):has(~ li) a' <in)" '/1 /5001 /10001 /15001'
}
