#!/usr/bin/env bats
# The shapes of fields, and the text, numbers and encodings in them.
load ../helpers
load extract

# gives JSON BODY OPTION...: an HTML page with that body has one item, with this data.
gives() {
	same "$(page_of "$2" | items "${@:3}" | cut -d'|' -f2-)" "$1"
}

ld() {
	printf '<script type=application/ld+json>%s</script>' "$@"
}

@test "a list is always a list, and a first value never is" {
	local rules=(--field h=h1 --list-field all=i --first-field one=i --field any=i)
	gives '{"h":"T","all":[],"one":"","any":""}' '<h1>T</h1>' "${rules[@]}"
	gives '{"h":"","all":["a"],"one":"a","any":"a"}' '<i>a</i>' "${rules[@]}"
	gives '{"h":"","all":["a\"","b"],"one":"a\"","any":["a\"","b"]}' '<i>a"</i><i>b</i>' "${rules[@]}"
	gives '' '<p>none' "${rules[@]}"
	refused "two fields named 'a'" --field a=b --list-field a=c
}

@test "--html-field gives the markup, as outerHTML does" {
	gives '{"h":"<p class=\"a&quot;\">1 &lt; 2&nbsp;<br><b>x<script>a<b</script></b></p>"}' \
		"<P class='a\"'>1 < 2&nbsp;<br/><b>x<script>a<b</script>" --html-field h=p
}

@test "--json-field gives parsed JSON, or null, and keeps what is not JSON as a string" {
	gives '{"j":{"price":1.10,"name":"a  b\u000Ac"}}' "$(ld $' {\n"price" : 1.10, "name": "a  b\nc"} ')" --json-field j=script
	gives '{"j":[{"a":1},[2]]}' "$(ld '{"a":1}' '/*<![CDATA[*/[2]/*]]>*/')" --json-field j=script
	gives '{"j":{"a":1},"k":null}' '<p data-x={&quot;a&quot;:1}>' --json-field j=p@data-x --json-field k=script
	gives '{"j":"[1 2]"}' "$(ld '[1 2]')" --json-field j=script 2>errors
	has "$(<errors)" 'not valid JSON'
}

@test "a path finds the first such value, through lists, @graph and several scripts" {
	local body
	body=$(ld broken '{"@type":"BreadcrumbList"}' '{"@graph":[{"a b":0},{"offers":[{"price":9.50},{"price":"7"}]}]}')
	gives '{"p":9.50,"q":"7","r":0,"s":null,"t":"BreadcrumbList"}' "$body" --json-field 'p=script | .offers.price' \
		--json-field 'q=//script|.offers[1].price' --json-field 'r=script | ."a b"' \
		--json-field 's=script | .offers[2]' --json-field 't=script[type*="| .x"], script | .[0].@type'
	refused 'is not a path' --json-field 'p=script | .a[x]'
}

@test "a JSON object on a line is an item, and a command sees its request and the headers" {
	page_of '{"results":[{"a":1},{"a":2}],"next":"?p=2"}' type=application/json >in
	same "$(extract -x 'jq -cr ".results[], .next"' <in | grep -v ^page | cut -f1,3,5 | tr '\t\n' ': ')" \
		'item:-:{"a":1} item:-:{"a":2} link:http://h/d/p?p=2:- '
	# shellcheck disable=SC2016 # the command expands them
	local show='echo "$SWIM_METHOD|$SWIM_DATA|$SWIM_RESPONSE_HEADERS" >seen'
	page_of x 'meta=data=a%3D1+%24x' 'headers=Link: <a>\nB: c' | swim-extract -x "$show" >/dev/null
	same "$(<seen)" $'POST|a=1 $x|Link: <a>\nB: c'
	page_of x "headers=A: 1\\nB: $(repeat 140000 x)" | SWIM_DATA=stale swim-extract -x "$show" >/dev/null
	same "$(<seen)" 'GET||A: 1'
}

@test "links that differ only in their data are two links" {
	record link - /s - - data=1 >printed
	record link - /s - - data=2 >>printed
	same "$(page_of x | links -x 'cat printed printed; echo /s')" '/s /s /s'
}

@test "spaces of any kind are trimmed from a field's ends, and stay within it" {
	gives $'p=12\xC2\xA0345|t=a' '<p title="&nbsp;a&#x202F;">&nbsp; 12&nbsp;345&#x3000;&nbsp;\n' --field p=p --field t=p@title
	gives 'p=secret' '<p hidden style=display:none>secret' --field p=p
}

@test "a number has no exponent" {
	gives 'a=9780306406157|b=0.00000012|c=-19.99|d=0.3|e=n9780306406157|f=13|g=NaN' '<p>9780306406157' \
		--field 'a=number(//p)' --field 'b=(0.00000012)' --field 'c=(0 - 19.99)' --field 'd=(0.1 + 0.2)' \
		--field 'e=concat("n", sum(//p))' --field 'f=string-length(number(//p))' --field 'g=number("x")'
	gives 'a=1000000000000 0.0000002|b=3' '<p>' --field 'a=concat(1e12, " ", 2E-7)' --field 'b=(1e1-7)'
}

@test "xml:lang can be selected, and lang() reads it or lang" {
	for type in text/html application/xhtml+xml; do
		same "$(page_of '<html lang="de"><p xml:lang="en-GB"><b>a</b></p><i>b</i></html>' type=$type | items --field a=p@xml:lang \
			--field 'b=//p[@xml:lang]' --field 'c=//b[lang("EN")]' --field 'd=//i[lang("de")]' --field 'e=//b[lang("e")]' \
			--field 'f=[xml:lang|=en]')" '-|a=en-GB|b=a|c=a|d=b|e=|f=a'
	done
}

@test "the values that HTML lists match in any case, but not in XML or with the s flag" {
	local body='<form method="POST" id="A"><a rel="NEXT x" href="/n">t</a></form>'
	gives 'a=t|b=t|c=|d=' "$body" --field 'a=form[method=post]' --field 'b=[REL~=Next]' --field 'c=[id=a]' --field 'd=[method=post s]'
	same "$(page_of "$body" type=text/xml | items --field 'a=[method=post]' --field 'b=[method=POST]')" '-|a=|b=t'
}

@test "--charset is the encoding of pages that declare none" {
	gives 'p=да' '<p>\xE4\xE0' --charset cp1251 --field p=p
	gives 'p=é' '<meta charset=utf-8><p>é' --charset cp1251 --field p=p
	same "$(page_of '<a href=?q=\xE4>' | metas --charset cp1251)" charset=windows-1251
	same "$(page_of '\xE4' type=text/plain | items --charset cp1251 -e '(?P<w>.)')" '-|w=д'
	same "$(page_of 'é' type=application/json | items --charset cp1251 -e '(?P<w>.)')" '-|w=é'
	refused "no encoding 'latin'" --charset latin
}

@test "a missing converter is reported, and leaves its page unprocessed" {
	echo 'module EUC-JP-MS// INTERNAL absent 1' >gconv-modules
	same "$(page_of x 'headers=Content-Type: text/html; charset=euc-jp' | GCONV_PATH=$PWD metas 2>errors)" unprocessed=no-converter
	has "$(<errors)" 'iconv cannot open EUC-JP-MS'
}

@test "of several Content-Types, the charset is the one that the Fetch Standard extracts" {
	while IFS='|' read -r expected values; do
		same "$values $(page_of x "headers=Content-Type: ${values//|/\\nContent-Type: }" | metas)" "$values $expected"
	done <<-'EOF'
		charset=GBK|text/html;charset=gbk|text/html
		charset=GBK|text/html|text/html; charset="gbk"
		charset=GBK|text/html;charset=gbk, */*, nonsense
		charset=GBK|text/html;charset=gbk|text/html;charset=big5|TEXT/HTML
		charset=Big5|text/html;charset=gbk, text/html;x="a,;charset=gbk";charset=big5;charset=gbk
		-|text/plain;charset=gbk|text/html
		-|text/html;charset=gbk, x/x, text/html
		-|text/html;xcharset=gbk
	EOF
}

@test "--number-field reads numbers as shops print them, and gives null for what it could misread" {
	local body='' expected='' number language text
	while IFS='|' read -r number language text; do
		body+="<p lang='$language'>$text</p>" expected+="$text: $number"$'\n'
		echo "$text:" >>texts
	done <<-'EOF'
		1299||£1,299.00
		1299||1.299,00 €
		1299||1 299 kr
		1299.5||1&#x202F;299,50&nbsp;€
		1299.9||CHF 1’299.90
		1299||1.299,-
		129999||₹1,29,999
		1234567||1.234.567
		1299||$1,299
		1299|de-AT|1.299
		1.299|de|1,299
		1.299|en|1.299
		1299|es-MX|1,299
		null||1.299
		null|xx|1,299
		0.299||0,299
		1234.567||1234.567
		0.99||$.99
		500||Rs.500
		7||007.
		-5.5||-£5.50
		-5||Now −5 °C
		42||Item-42
		5||Price - 5
		10||10–20
		4.5||4.5 out of 5
		12||12, 300 left
		2024||2024 500
		19.99||$19<sup>99</sup>
		19.99||19€99
		19.99||<b>19<i>.</i></b><b>99</b>
		15||<del>$20</del>$15
		1299||１，２９９.００
		12.5||١٢٫٥
		5||5kg
		null||<b>19</b><b>99</b>
		null||10<sup>12</sup>
		null||12.05.2024
		null||1,23,4
		null||1.2k
		null||3 million
		null||1½
		null||1e6
		null||3 1/2
		null||1.5 k€
		null||<b>19</b> <b>,99</b> €
		null||$1, 299.00
		null||$19 <sup>99</sup>
		38||38, 39, 40
		5||$5 25% off
		19.99||$19.99, 20 left
		12.99||£12·99
		-1299||-&#x200E;1&#x200B;299
		null||Sold out
	EOF
	page_of "$body" | items --item p=p --number-field n=. 2>errors | sed 's/.*"n"://; s/}//' >numbers
	same "$(paste -d' ' texts numbers)" "${expected%$'\n'}"
	has "$(<errors)" 'could misread'
	gives '{"a":1.125,"b":1299,"c":null,"d":4.667}' '<html lang=de><p title=1.299>1</p><p>2</p><meta itemprop=r content=4.667>' \
		--number-field 'a=(9 div 8)' --number-field b=p@title --number-field c=i --number-field d=meta@content
	same "$(page_of '<p>1.299' 'headers=Content-Language: it' | items --number-field n=p)" '-|{"n":1299}'
}

@test "--markdown-field gives Markdown, with absolute links" {
	gives '{"m":"## T\n\nA [*b*](http://h/d/c)","n":""}' '<p>no<div><h2>T</h2>A <a href=c><i>b</i></a></div>' \
		--markdown-field m=div --markdown-field n=pre
}

# shellcheck disable=SC2016 # prices have dollar signs
@test "a number that is struck out does not count beside another" {
	gives '{"p":15}' '<p class=price><del>$20</del> <ins>$15</ins>' --number-field p=.price
	gives '{"p":15}' '<p><span style="text-decoration: line-through">20</span>15' --number-field p=p
	gives '{"p":15,"q":15}' '<p><del><b>$20</b></del><i class=screen-reader-text>Was: $20.</i><ins><b>$15</b></ins>' --number-field p=p --number-field q=b
	gives '{"p":20,"old":20}' '<p>Sold out: <s>$20</s></p><div><del>$20</del> $15</div>' --number-field p=p --number-field old=del
}

@test "nor does a number that is named as an old price, or the percentage beside it" {
	gives '{"p":15,"q":15,"old":20}' '<p><i class=old-price><b>20</b></i> <b>15</b>' --number-field p=p --number-field q=b --number-field old=i
	gives '{"p":15}' '<p><b>-25%</b> <i id=productOldPrice>20</i> 15' --number-field p=p
	gives '{"p":20,"q":20}' '<p><i class=gold-price>20</i> 15<div><i class=has-old-price>20</i> 15' --number-field p=p --number-field q=div
}

@test "what is hidden within a match is left out, unless a selector names it" {
	local table='<table><tr><th>n<th hidden>key<tr><td><span style="display:none">0000950</span>950<td hidden>k<tr style="color:red; DISPLAY: none"><td>1</table>'
	same "$(page_of "$table" | items --table table)" '-|{"n":"950"}'
	gives '{"n":"950","m":950,"key":"0000950"}' "$table" --first-field n=td --number-field m=td --field key=span
	gives '{"t":"a b"}' '<div><p role=tabpanel>a<p role=tabpanel hidden>b' --first-field t=div
}

@test "--cut keeps the first group, or else the match, before a field is read as a number or as JSON" {
	gives '{"a":"K-1","b":["4","12"],"c":12,"d":"7","e":3,"f":""}' '<p>SKU: K-1<li>4 stars<li>none<li>12 reviews <a href=/p/7></a><script>x = {"n":3}; f()</script>' \
		--field a=p --cut 'SKU: (.*)' --field b=li --cut '\d+' --number-field c=body --cut '(\d+) reviews' --url-field d=a --cut 'h/p/(.*)' \
		--json-field 'e=script | .n' --cut '{.*}' --field f=p --cut none
	refused 'it must come after a field' --visit a --cut x
	refused 'it must come after a field' --field b=p --cut x --cut y
	refused 'missing closing parenthesis' --field b=p --cut '('
	same "$(page_of "<p>$(repeat 50 a)!" | metas --field a=p --cut '(a+)+$')" unprocessed=regex-limit
}

@test "--number-field takes a path into JSON, in which the decimal mark is a point" {
	gives '{"a":1.299,"b":24,"c":null}' '<html lang=de><script>{"a":"1.299","b":[{"p":24.00}]}</script>' \
		--number-field 'a=script | .a' --number-field 'b=script | .b.p' --number-field 'c=script | .c'
}
