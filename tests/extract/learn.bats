#!/usr/bin/env bats
# swim-learn: rules from examples, and broken rules from the last good pass.
# shellcheck disable=SC2016,SC2154 # prices have dollar signs, and run sets stderr
load ../helpers
load extract

URL=http://127.0.0.1

# learn BODY NAME=VALUE...: learns on a page with that body, and sets `rules` as a shell reads them.
learn() {
	mkdir -p site && printf %s "$1" >site/index.html
	run -0 --separate-stderr swim-learn --local $URL/=site $URL/ "${@:2}"
	eval "rules=($output)"
}

# gives JSON BODY: the rules that were learned make these items of another page.
gives() {
	same "$(page_of "$2" url=$URL/ | items "${rules[@]}" | cut -d'|' -f2- | paste -sd' ')" "$1"
}

ld() {
	printf '<script type="application/ld+json">%s</script>' "$1"
}

@test "values in one of several rows give an item for each row, and the next page" {
	local cards
	cards=$(repeat 3 '<div class="card css-@x9a@b"><a href=/p@><img src=/@.jpg></a><h2>Cup @</h2><p class=price>@.200,50 €</div>')
	learn "<html lang=de><nav><a href=/p2>Cup 2</a></nav><div>$cards</div><div>$cards</div><a class=next href=?page=2>»</a>" \
		'name=cup 2' price=2200.5 image=/2.jpg
	same "$output" "--visit a.next --item row=.card --first-field name=h2 --number-field price=.price --url-field image=img"
	has "$stderr" '{"name":"Cup 1","price":1200.5,"image":"http://127.0.0.1/1.jpg"}'
	has "$stderr" '6 items'
	[ ! -e swim.db ]
}

@test "rows may be those of a table, or a term and its definition" {
	learn "<table class=data><tr><th>a<th>b$(repeat 4 '<tr><td>Tea @<td>@0')</table><table><tr><td>Footer<td>1</table><a href=/2>Next page</a>" 'a=Tea 2' b=20
	gives '{"a":"x","b":7}' '<table class=data><tr><th>a<th>b<tr><td>x<td>7</table><table><tr><td>Footer<td>1</table>'
	has "$output" 'a:contains("Next page")'
	learn "<dl>$(repeat 4 '<dt>Term @<dd>Sense @')</dl>" 'term=Term 2' 'sense=Sense 2'
	gives '{"term":"a","sense":"b"} {"term":"c","sense":"d"}' '<dl><dt>a<dd>b<dt>c<dd>d</dl>'
	has "$stderr" 'no link to a next page'
}

@test "a page's own values give one item, by what is declared, named or labelled and not by position" {
	learn "$(ld '{"@type":"Product","offers":{"price":"24.00"}}')<h1>Kettle</h1><b class=x>\$24</b>" price=24
	gives '{"price":9.5}' "$(ld '{"offers":[{"price":9.5}]}')"
	learn '<h1>Kettle</h1><div id=price-1041 class="mt-2 price"><del>$30</del><ins class=special-price>$24.00</ins></div><p>Ships in 3 days from Leeds.
		<table><tr><th>Weight<td>2 kg<tr><th>Colour<td>Blue<tr><th>Lid<td>Steel</table>' name=Kettle price=24 colour=Blue from=Leeds
	gives '{"name":"Cup","price":3,"colour":"Red","from":"New York"}' \
		'<h1>Cup</h1><p>Note<div id=price-77 class=price>$3</div><p>Ships in 12 days from New York.<table><tr><th>Colour<td>Red</table>'
	learn '<table><tr><th>Weight<td>2 kg<tr><th>Colour<td>Blue<tr><th>Lid<td>Steel</table>' colour=Blue
	has "$stderr" '1 item on'
	learn '<p class=Product_cost__x7Kq2>24 €<p>Code <i class=code>00123</i>' price=24 code=00123
	gives '{"price":5,"code":"A7"}' '<p>1<p class=Product_cost__9bZ1d>5 €<p><i class=code>A7</i>'
}

@test "a price that is learned in a sale holds outside one, and the other way round" {
	local usual='<h1>Cup</h1><div class=price-box><span class=regular-price><b class=price>$9</b></span></div>'
	local sale='<h1>Kettle</h1><div class=price-box><p class=old-price><b class=price>$30</b><p class=special-price><b class=price>$24</b></div>'
	learn "$sale" price=24
	gives '{"price":9}' "$usual"
	learn "$usual" price=9
	gives '{"price":24}' "$sale"
}

@test "a value that is not found is named with the nearest texts, and no rule is printed" {
	mkdir site && echo '<h1>Blue kettle</h1><p>Steel<p>25.00' >site/index.html
	run -1 --separate-stderr swim-learn --local $URL/=site $URL/ 'name=Blue kettel' lid=Steel price=24
	same "$output" ''
	has "$stderr" $'name: \'Blue kettel\' is not on the page; the nearest texts are:\n  Blue kettle'
	has "$stderr" $'price: \'24\' is not on the page; the nearest texts are:\n  25.00'
	run -1 swim-learn --local $URL/=site $URL/none a=b
	has "$output" 404
	run -2 swim-learn $URL/ 'Blue kettle'
	run -2 swim-learn $URL/ a=b a=c
	run -2 swim-learn --repair $URL/
}

@test "a rule is safe in a shell, a crontab and a terminal, whatever the page holds" {
	local class=$'a\'$(touch${IFS}x)`id`;%"\\\e[2J|.b' label=$'it\'s 5% $(touch x)\e"):'
	learn "<p>other<p class='${class//\'/&#39;}'>one<p>$label two<dl><dt>${label/5/}<dd>three</dl><dl><dd>other</dl>" a=one b=two c=three
	[ ! -e x ]
	[[ $output != *[$'\e\n%']* ]]
	has "$stderr" '{"a":"one","b":"two","c":"three"}'
	same "$(page_from url=$URL/ <site/index.html | items "${rules[@]}")" 'page|{"a":"one","b":"two","c":"three"}'
}

@test "a stored page is used, and the database is not changed" {
	mkdir site && echo '<h1>Old</h1>' >site/index.html
	swim -q --local $URL/=site $URL/
	echo '<h2>New</h2>' >site/index.html
	before=$(cksum <swim.db)
	same "$(swim-learn $URL/ t=Old 2>/dev/null)" '--item page --first-field t=h1'
	same "$(cksum <swim.db)" "$before"
}

# shop ROW NEXT DETAIL: two pages of four rows, and a page for each row. @ is the row's number.
shop() {
	mkdir -p site
	echo "<ul>$(repeat 4 "$1")</ul>$2" >site/index.html
	echo "<ul>$(repeat 4 "${1//@/1@}")</ul>" >site/2.html
	for n in 1 2 3 4 11 12 13 14; do echo "${3//@/$n}" >site/p$n.html; done
}

night() {
	swim -q --again --local $URL/=site "${rules[@]}" $URL/ 2>/dev/null
}

@test "after a redesign, the repaired rules give the same items, and those that work stay" {
	shop '<li class=row><a class=name href=p@.html>Cup @</a><b class=price>$@.50</b><i>t@</i><i>u@</i>' '<a class=next href=2.html>more</a>' '<p id=sku>SKU K-@'
	rules=(--visit a.next --item cup=li.row --field name=.name --number-field price=.price --list-field tags=i --detail a.name --field sku='#sku' --cut 'K.*')
	night
	swim-export items >before
	shop '<li><div class=tile><h3><a href=p@.html>Cup @</a></h3><s>$99</s><span class=cost>@,50 USD</span><i>t@</i><i>u@</i></div>' \
		'<a class=onward href=2.html>more</a>' '<p id=sku>SKU K-@'
	run -1 night
	run -0 --separate-stderr swim-learn --repair
	has "$stderr" 'the same values for 4 of 4 old items'
	has "$stderr" '--field sku=#sku: not checked'
	has "$output" "--number-field price=.cost --list-field tags=i --detail"
	eval "rules=($output)"
	night
	swim-export items | cmp - before
}

@test "a field that is not found again is named and left as it was, and a changed price is not broken" {
	shop '<li><a href=p@.html>Cup @</a><b class=price>$@0</b><i class=maker>Maker @</i><u class=size>Size @</u>'
	rules=(--item cup=li --field name=a --number-field price=.price --field maker=.maker --field size=.size)
	night
	shop '<li><a href=p@.html>Cup @</a><span class=was>$@0</span><b class=price>$@</b><i class=by>Maker 1</i><u class=fit>Size @</u>'
	night || true
	run -1 --separate-stderr swim-learn --repair
	same "$output" '--item cup=li --field name=a --number-field price=.price --field maker=.maker --field size=.fit'
	has "$stderr" '--field maker=.maker: not found again, and left as it was; it gives 0 of the 4 values'
}
