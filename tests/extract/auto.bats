#!/usr/bin/env bats
# --auto: products, articles and declared things, without selectors.
# shellcheck disable=SC2016,SC1112,SC1003 # pages have dollar signs, curly quotes and backslashes
load ../helpers
load extract

# found KIND FILTER BODY [FIELD=VALUE...]: each item of that kind, through jq.
found() {
	page_of "${@:3}" | extract --auto "$1" | grep ^item | cut -f5 | jq -c "$2"
}

ld() {
	printf '<script type="application/ld+json">%s</script>' "$1"
}

# shop MARKUP: a product's page that declares nothing, with a basket, a banner and related products.
shop() {
	printf '%s' '<title>Blue kettle | Shop</title><div class=top>Free shipping over $50</div>
		<div class=minicart><span class=price>$12.00</span></div><h1><a href=/>Shop</a></h1>
		<div><h1>Blue kettle</h1>' "$1" '<form><button name=add-to-cart>+</button></form></div><h2>More</h2>'
	repeat 4 '<div><a href=/p@><img src=i>Cup</a><p class=price>$@.50</div>'
}

# costs PRICE_AND_CURRENCY MARKUP
costs() {
	same "$(found product '"\(.price) \(.currency)"' "$(shop "$2")") for $2" "\"$1\" for $2"
}

@test "a product is read from JSON-LD, from microdata and from Open Graph" {
	local all='{"name":"Tea & cups","price":1299.5,"currency":"EUR","availability":"InStock","sku":"K-1","gtin":"4006381333931","brand":"Acme","image":"http://h/k.jpg"}'
	same "$(found product . "$(ld '{"@graph":[{"@type":"Brand","@id":"#b","name":"Acme"},{"@type":["Product"],"name":"Tea &amp; cups",
		"sku":"K-1","gtin13":4006381333931,"brand":{"@id":"#b"},"image":[{"name":"A kettle","url":"/k.jpg"}],
		"offers":[{"price":"1299.50","priceCurrency":"eur","availability":"https://schema.org/InStock"}]}]}')")" "$all"
	same "$(found product . '<div itemscope itemtype=http://schema.org/Product itemref=o><h1 itemprop=name>Tea &amp; cups</h1><img itemprop=image src=/k.jpg>
		<a itemprop=brand href=/acme>Acme</a><i itemprop=sku>K-1</i><meta itemprop=gtin13 content=4006381333931></div>
		<p id=o itemprop=offers itemscope><b itemprop=price>1.299,50 €</b><link itemprop=availability href=http://schema.org/InStock>')" "$all"
	same "$(found product . "$(printf '<meta property="%s" content="%s">' og:title 'Tea &amp; cups' og:image /k.jpg product:price:amount 1,299.50 \
		product:price:currency EUR product:availability 'in stock' product:retailer_item_id K-1 product:ean 4006381333931 product:brand Acme)")" "$all"
}

@test "what a page does not tell is null" {
	same "$(found product . "$(shop '<p class=price>$24</p>')")" \
		'{"name":"Blue kettle","price":24,"currency":null,"availability":"InStock","sku":null,"gtin":null,"brand":null,"image":null}'
	same "$(found product .currency "<html lang=en-CA>$(shop '$24')")" '"CAD"'
	same "$(found product .currency "<html lang=sv>$(shop '24 kr')")" '"SEK"'
	same "$(found product .currency "<script>shop = {currency: 'AUD'}</script>$(shop '$24')")" '"AUD"'
}

@test "a shown price is read however its language writes it" {
	costs '1299 EUR' '<p>1.299,00 €'
	costs '1299 EUR' '<p>€ 1.299,-'
	costs '1299.9 PLN' '<p>Cena: 1&nbsp;299,90 zł'
	costs '12990 RUB' '<p>12 990 ₽'
	costs '1299.5 CHF' '<p>CHF 1’299.50'
	costs '129999 INR' '<p>₹1,29,999'
	costs '150000 IDR' '<p>Rp 150.000'
	costs '3980 JPY' '<p>3,980円（税込）'
	costs '39000 KRW' '<p>39,000원'
	costs '250 SAR' '<p>٢٥٠ ر.س'
	costs '12.5 KWD' '<p>KWD 12.500'
	costs '24 CAD' '<p>$24.00 CAD'
	costs '19.99 GBP' '<p>£19<sup>99</sup>'
	costs '19.99 EUR' '<p>19<sup>€99</sup>'
	costs '19.99 EUR' '<div><div>19</div><div>,99</div><div>€</div></div>'
	costs '19.99 EUR' '<p>€ 19 <span class=cents>99</span>'
	costs '24 EUR' '<table><tr><td>2<td>24 €</table>'
	costs '19.99 null' '<p class=product-price>19,99'
	costs '2490 null' '<p>Цена: 2490'
	costs '2490 null' '<p>2 490,-'
	costs '2490 EUR' '<p>2.490,–&nbsp;€'
	costs '24.9 EUR' '<p class=price><b>24,90 €</b><s>29,90 €</s>'
}

@test "the old price, the price of a unit, instalments, shipping and the price before tax are passed over" {
	costs '15 GBP' '<p class=price><del>£20</del> <ins>£15</ins>'
	costs '15 GBP' '<p><span class=a>£20</span> <span class=b>£15</span>'
	costs '15 GBP' '<p class=price>RRP: £20<p class=price>You save £5<p class=price>£15'
	costs '15 EUR' '<p class=price>UVP 20,00 €<p class=price>3,00 € / 100 g<p class=price>15,00 €<p>zzgl. Versand 4,90 €'
	costs '150 BRL' '<p class=price>10x de R$ 15,00<p class=preco-por>R$ 150,00'
	costs '24 EUR' '<p class=price>20,00 € HT<p class=price>24,00 € TTC<p>dont 0,50 € d’éco-participation'
	costs '121 CZK' '<p class=price>Cena bez DPH: 100 Kč<p class=price>Cena s DPH: 121 Kč'
	costs '900 RUB' '<p class=old-price>1 200 ₽<p class=price>900 ₽<p>Доставка 300 ₽'
	costs '24 GBP' '<p class=price style="display:none">£30<p class=price>£24<p>or 3 payments of £8'
}

@test "a lower sum under the price, with words of its own, does not take its place" {
	for remark in 'Sin IVA 20,58 €' '20,08 € (alv 0%)' '1 kg = 19,92 €' '19,92 € / m²' 'Member price: 22 €' \
		'Niedrigster Preis der letzten 30 Tage: 22 €' 'Sconto 10 €' '10 € gespart' '<table><tr><td>10+<td class=price>22 €</table>'; do
		costs '24.9 EUR' "<div class=price>24,90 €</div><div class=price>$remark</div>"
	done
	costs '2490 JPY' '<p class=price>2,264円（税込2,490円）'
	costs '24 GBP' '<p class=price>£30<p class=price>Sale price: £24'
	costs '24 GBP' '<p class=price>£30 each £24 each'
}

@test "words near a price that are not about it do not count against it" {
	for markup in '<p>Free delivery<p>£24' '<p>Save 20%<p>£24' '<p>£24 + shipping' '<p class="price with-list-price">£24' '<div class=relative>£24</div>'; do
		costs '24 GBP' "$markup<p>Gift wrap £3"
	done
	same "$(found product .price "<meta property=og:type content=product>$(shop '')")" null
}

@test "a declared price is read however it is written, and the shown one corrects its rounding, cents and tax" {
	for declared in '"1\u00a0299,00"' '"1&nbsp;299"' 1.299E3; do
		same "$(found product .price "$(ld '{"@type":"Product","offers":{"price":'"$declared"'}}')")" 1299
	done
	for declared in 24.8999 2490 20.75; do
		same "$(found product .price "$(ld '{"@type":"Product","offers":{"price":'$declared'}}')$(shop '<p>£24.90')")" 24.9
	done
}

@test "of the declared prices the shown one counts, and a shown price counts over a declared old one" {
	local variants='{"@type":"ProductGroup","name":"Blue kettle","hasVariant":[{"sku":"S","offers":{"price":19}},{"sku":"L","offers":{"price":24}}]}'
	same "$(found product '[.price, .sku]' "$(ld "$variants")$(shop '<p class=price>£24')")" '[24,"L"]'
	same "$(found product '[.price, .sku]' "$(ld "$variants")")" '[19,"S"]'
	for declared in 30 2400 0; do
		same "$(found product .price "$(ld '{"@type":"Product","offers":{"price":'$declared'}}')$(shop '<p class=price><s>£30</s> £24')")" 24
	done
	same "$(found product .price "$(ld '{"@type":"Product","offers":{"priceSpecification":[{"price":30,"priceType":"https://schema.org/ListPrice"},{"price":24}]}}')")" 24
	same "$(found product .price "$(ld '[{"@type":"Product","name":"Cup","offers":{"price":3}},{"@type":"Product","name":"Blue kettle","offers":{"price":24}}]')<h1>Blue kettle</h1>")" 24
}

@test "an sku stands beside a label, in an element that is named for it, or in the address" {
	for markup in '<p>SKU: AB-123' '<table><tr><th>Art.-Nr.<td>AB-123</table>' '<p>Référence : <b>AB-123</b>' '<p>Артикул: AB-123' \
		'<p>商品コード：AB-123' '<p>Kod produktu: AB-123.' '<p class=product-code>AB-123' '<script>track({sku: "AB-123"})</script>'; do
		same "$(found product .sku "$(shop "<p>£24$markup")") $markup" "\"AB-123\" $markup"
	done
	same "$(found product .sku "$(shop '£24')" url=http://h/2024/kettle-1500w-p-884213.html)" '"884213"'
	same "$(found product .sku "$(shop '£24')" url=http://h/product/812/bank-10000mah)" '"812"'
	same "$(found product .sku "$(shop '£24')" 'url=http://h/index.php?route=p&product_id=42')" '"42"'
	same "$(found product '[.sku, .gtin]' "$(shop '£24<p>EAN: 4006381333931')<div class=related>SKU: C-99</div>")" '[null,"4006381333931"]'
}

@test "an sku is told from its label, from the text after it, and from other codes" {
	for markup in '<b>Acme</b><b>SKU: AB-123</b><b>In stock</b>' '<p>Stok Kodu: (AB-123)' "<p>N° d'article : AB-123" '<p>Nr katalogowy: AB-123' \
		'<p>Use code SAVE20<p>Herst.-Art.-Nr.: Z-991<p>Art.-Nr.: AB-123' '<div class=position-relative>SKU: AB-123</div>' \
		'<i data-x="{&quot;sku&quot;:&quot;AB-123&quot;}"></i>' '<i data-product-code="AB-123"></i>' \
		"<script>[{name: 'Cup', sku: 'C-99'}, $(repeat 150 0,) {name: 'Blue kettle', sku: 'AB-123'}]</script>" \
		"$(ld '{"@type":"Product","sku":"Артикул: AB-123"}')" "$(ld '{"@type":"Product","sku":"{{sku}}"}')<p>SKU: AB-123"; do
		same "$(found product .sku "$(shop "<p>£24</p>$markup")") $markup" "\"AB-123\" $markup"
	done
	for code in 'AB 1234' '123 456 789' КТ-123 BLUE-KETTLE; do
		same "$(found product .sku "$(shop "<p>£24<p>SKU: $code")")" "\"$code\""
	done
}

@test "a page that says it is sold out, and has no button that works, is out of stock" {
	same "$(found product .availability '<h1>Kanne</h1><p class=price>24 €<p>Leider ausverkauft<p><button disabled>In den Warenkorb</button>')" '"OutOfStock"'
	same "$(found product .availability "$(shop '£24<p class=badge>Sold out')")" '"InStock"'
}

@test "a listing, a story and a review are no product's page" {
	local cards
	cards=$(repeat 12 '<li><a href=/p@><img src=i>Cup</a><p class=price>$@.50<p><button>Add to cart</button>')
	same "$(found product . "<h1>Cups</h1><ul>$cards</ul>")" ''
	same "$(found product . "$(ld '{"@type":"ItemList","itemListElement":[{"item":{"@type":"Product","name":"Cup","offers":{"price":3}}}]}')")" ''
	same "$(found product . '<h1>Kettles get dearer</h1><p>A kettle that cost $20 a year ago now costs $24, and shops expect more to come.')" ''
	same "$(found product . "$(ld '{"@type":"Review","itemReviewed":{"@type":"Product","name":"Cup"}}')<h1>Cup</h1>")" ''
}

@test "an article has its title, its author and its dates in ISO 8601" {
	same "$(found article . '<html lang=de><title>Tee kochen | Blog</title><h1>Blog</h1><article><header><h1>Tee kochen</h1><a rel=author>Ann</a>
		<time datetime="2026-03-04 10:00">gestern</time></header></article><aside><time datetime=2020-01-01></time></aside>')" \
		'{"title":"Tee kochen","author":"Ann","published":"2026-03-04T10:00:00","modified":null,"language":"de"}'
	for pair in 'March 4, 2026|"2026-03-04"' 'Wed, 04 Mar 2026 10:00:00 GMT|"2026-03-04T10:00:00Z"' '2026/03/04|"2026-03-04"' \
		'2026-03-04T10:00:00.123-0530|"2026-03-04T10:00:00-05:30"' '03/04/2026|null'; do
		same "$(found article .modified "$(ld '{"@type":"NewsArticle","dateModified":"'"${pair%|*}"'"}')")" "${pair#*|}"
	done
}

@test "a date in an article's header is the text's date too, but one in a list of articles is not" {
	same "$(page_of '<article><header><h1>A</h1><time datetime=2026-03-04>today</time></header><p>Text' | swim-text --main | jq .published)" '"2026-03-04"'
	same "$(found article .published "<h1>News</h1>$(repeat 3 '<article><h2>A</h2><time datetime=2026-03-0@></time></article>')")" null
}

@test "a type of schema.org gives each such thing, with what it refers to" {
	same "$(found Event . "$(ld '{"@context":"https://schema.org","@graph":[{"@type":"MusicEvent","name":"Gig","location":{"@id":"#p"},"offers":[{"price":5.0}],"free":false,"tags":[]},
		{"@type":"Place","@id":"#p","name":"Hall"}]}')"'<div itemscope itemtype=https://schema.org/Event><b itemprop=performer>A</b><time itemprop=startDate datetime=2026>x</time><b itemprop=performer>B</b></div>')" \
		'{"@type":"MusicEvent","name":"Gig","location":{"@type":"Place","@id":"#p","name":"Hall"},"offers":[{"price":5}],"free":false,"tags":[]}
{"@type":"Event","performer":["A","B"],"startDate":"2026"}'
	refused 'must be product, article, or a type of schema.org' --auto products
}

@test "cycles in JSON-LD and in itemref end, and what is repeated too often is reported" {
	same "$(found Event .a.a "$(ld '[{"@type":"Event","@id":"e","a":{"@id":"f"}},{"@id":"f","a":{"@id":"e"}}]')")" '{"@id":"e"}'
	same "$(found product .price "$(ld '{"@type":"Product","@id":"p","price":2,"offers":[{"@id":"p"},{"@id":"p"}],"hasVariant":{"@id":"p"}}')")" 2
	same "$(found Event . '<p itemscope itemtype=Event itemref=a><p id=a itemprop=a itemscope itemref=b><p id=b itemprop=b itemscope itemref=a>')" '{"@type":"Event","a":{"b":{}}}'
	page_of "<p itemscope itemtype=Event itemref=all></p><div id=all>$(repeat 25 '<p itemprop=a@ itemscope itemref=all>')" >in
	run -0 --separate-stderr swim-extract --auto Event <in
	# shellcheck disable=SC2154 # run sets it
	has "$stderr" 'repeated too often'
}

@test "JSON-LD with a template's faults is read by --json-field, by --auto and by swim-text alike" {
	for json in $'// <![CDATA[\n{"author":"A"}\n// ]]>' '{"author":"A"};' '{"author":"A", "b":[1,],}' '/* a */{"author":"A","b":"it\\'\''s, ]"}'; do
		page_of "$(ld "$json")" >in
		same "$(items --json-field 'a=script | .author' <in)" '-|{"a":"A"}'
		same "$(extract --auto article <in | grep ^item | cut -f5 | jq .author)" '"A"'
		same "$(swim-text --main <in | jq .author)" '"A"'
	done
}

@test "fields after --auto are added to its item, and one of the same name takes the place of its own" {
	same "$(page_of "$(shop '£24<p class=colour>Blue')" | items --auto product --field colour=.colour --field name=title | cut -d'|' -f2- | jq -c '[.name, .price, .colour]')" \
		'["Blue kettle | Shop",24,"Blue"]'
	same "$(page_of '<p class=colour>Blue' | items --auto product --field colour=.colour)" ''
}

@test "--auto follows links, unless another rule says which" {
	finds '/a /b' '<a href=/a class=p></a><a href=/b></a>' --auto product --field x=p --auto Event
	finds /a '<a href=/a class=p></a><a href=/b></a>' --auto product --visit .p
}
