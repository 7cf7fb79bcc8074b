#!/usr/bin/env bats
# swim-report: its findings, and the HTML that shows them.
load ../helpers

# titled PATH TITLE [HREF...]
titled() {
	local href body="<title>$2</title>"
	for href in "${@:3}"; do body+="<a href=\"$href\">to $href</a>"; done
	reply "$1" "body=$body"
}

# whole PATH [HTML...]: a page with no fault, unless the HTML, which comes first, gives it one.
whole() {
	reply "$1" "body=${*:2}<title>$1</title><meta name=description content='About $1'><h1>Heading</h1>"
}

# found KIND: those findings, without the origin and the empty fields at the end.
found() {
	{ swim-report --format tsv || printf '%s\texit %s\n' "$1" $?; } | sed -n "s|$SITE||g; s/\(\t-\)*$//; s/^$1\t//p" | tr '\t' ' '
}

# shown SELECTOR: that text of the report, with | between lines.
shown() {
	swim-text --html --content "$1" <report.html | paste -sd'|'
}

@test "each kind of fault is found, with where it is" {
	serve
	reply /robots.txt $'body=User-agent: *\nDisallow: /private'
	titled / Home /old /round '/a#gone' /b /copy /bare /private "$OTHER/" /once
	reply /old status=301 'header=Location: /older'
	reply /older status=301 'header=Location: /dead'
	reply /round status=302 'header=Location: /about'
	reply /about status=302 'header=Location: /round'
	reply /once status=301 'header=Location: /moved'
	titled /moved Moved
	titled /a Same /b
	titled /b Same
	titled /copy Same
	reply /bare "body=<svg><title>no</title></svg>$(seq 1000)" delay=0.5
	titled /lost Lost /beyond
	titled /beyond Beyond /lost
	reply /sitemap.xml type=text/xml "body=<urlset>$(printf "<url><loc>$SITE%s</loc></url>" /moved /b /lost)</urlset>"
	swim --sitemaps "$SITE/"

	same "$(found broken-link)" $'/old 404 / to /old /dead\n/round redirects / to /round'
	same "$(found broken-anchor)" '/a#gone anchor / to /a#gone'
	same "$(found redirect-loop)" '/round - / - /about /round'
	same "$(found redirect-chain)" '/old 2 / - /older /dead'
	same "$(found missing-title)" '/bare - /'
	same "$(found duplicate-title | sort | paste -sd,)" '/a Same,/b Same,/copy Same'
	same "$(found duplicate-content | cut -d' ' -f1 | sort | paste -sd,)" '/b,/copy'
	same "$(found sitemap-only)" $'/lost - /sitemap.xml\n/beyond - /lost'
	same "$(found unchecked)" '/private robots / to /private'
	same "$(found skipped | sort)" "/private robots /"$'\n'"$OTHER/ scope /"
	same "$(found largest | head -1)" "/bare $(swim-ls -o size "$SITE/bare")"
	same "$(found slowest | grep '^/bare' | awk '{ print ($2 >= 0.5) }')" 1

	swim-report >report.html
	same "$(shown '.checklist b')" '2 links|1 loop|1 link|1 chain|1 page|3 pages|8 pages|8 pages|2 pages|2 pages'
	same "$(shown '//figure[1]//text')" '200|9|301|3|302|2|404|1'
	has "$(shown '#broken-link tbody')" 'To /dead 404 Not found 1 link|/ (home page) to /old /old'
}

@test "text from pages stays text, and the file loads nothing" {
	serve
	evil='&lt;script&gt;&quot;&amp;amp;&#x202e;=1'
	reply / "body=<title>$evil</title><a href='/a?\"><img&src=x'>$evil</a><a href='http://<i>'>=1+1</a><a href=/b></a><a href='/#\"><i>'></a>"
	reply /b "body=<title>$evil</title>"
	swim --run '<i>' "$SITE/"
	swim-report --run '<i>' >report.html
	same "$(shown 'count(//script | //img | //i | //link | //*[@src])')" 0
	has "$(shown '#duplicate-title th')" $'<script>"&amp;\xef\xbf\xbd=1'
	same "$(shown '//a[not(starts-with(@href, "#") or starts-with(@href, "http://127.0.0.1"))]/@href' 2>/dev/null)" ''
	has "$(swim-report --run '<i>' --format tsv)" "$TAB'=1+1"
}

@test "a long table is cut with a count, and the TSV has all" {
	swim-seed http://a.test/
	visit http://a.test/ http://a.test/{1..70}
	lease -n 100 | answer | swim-mark
	swim-report >report.html
	same "$(shown 'count(//*[@id="missing-title"]//tbody/tr)') $(shown '#missing-title td[colspan]')" '51 and 21 more pages'
	same "$(shown '#duplicate-content td[colspan]')" 'and 61 more pages'
	same "$(swim-report --format tsv | grep -c ^missing-title)" 71
}

@test "what was not looked at is not called good" {
	serve
	whole /
	swim "$SITE/"
	swim-report >report.html
	same "$(shown 'main > :first-child h2')" 'Nothing was found that needs fixing'
	has "$(shown .passed)" 'No missing titles'
	lacks "$(shown .passed)" sitemap
	has "$(shown .passed)" 'No broken links between pages'
	has "$(shown .caveat)" 'Assets were not checked'
	has "$(swim-report --format tsv 2>&1)" 'assets were not checked'

	swim --run none --bodies none "$SITE/"
	swim-seed --run none "$SITE/later"
	swim-report --run none >report.html
	lacks "$(shown .passed)" titles
	has "$(shown .caveat)" '1 URL still to be fetched'
	has "$(shown .caveat)" '1 page not kept'
}

@test "links that leave the site are said to be unchecked, until they are checked" {
	serve 2
	titled / Home "$OTHER/"
	swim --assets "$SITE/"
	swim-report >report.html
	same "$(shown .caveat)" '1 URL outside the site, linked to but not checked.'
	swim --run all --assets --check-external "$SITE/"
	swim-report --run all >report.html
	lacks "$(<report.html)" 'not checked'
}

@test "the answers to POSTs are no duplicates of their page, and a 204 needs no title" {
	serve
	titled / Home /nothing
	reply /nothing status=204
	swim-seed --data page=1 "$SITE/"
	swim-seed --data page=2 "$SITE/"
	swim "$SITE/"
	same "$(found duplicate-title)$(found duplicate-content)$(found missing-title)" ''
	same "$(found largest | wc -l)" 3
}

@test "each finding about a page's tags is made for the page that has the fault, and no other" {
	serve
	whole / "$(printf '<a href=%s></a>' /{bare,blank,twin1,twin2,copy,images,to-gone,to-moved,to-fine,en,de,fr,hidden,'both'} /linked-gone)" \
		'<link rel=canonical href=/>'
	reply /bare 'body=<title>Bare</title><template><h1>no</h1><meta name=description content=no></template>'
	reply /blank 'body=<title>Blank</title><meta name=description content=" "><h1> </h1>text'
	whole /twin1 '<meta name=DESCRIPTION content="The  same"><link rel=canonical href=/twin1>'
	whole /twin2 '<meta name=description content="The same">'
	whole /copy '<title>/twin1</title><meta name=description content="The same"><link rel=canonical href=/twin1>'
	whole /images '<img src=a.png><img src=b.png alt=""><img alt src=c.png><img src=d.png role=presentation><img src=e.png>'
	whole /to-gone '<link rel=canonical href=/gone>'
	whole /both '<link rel=canonical href=/linked-gone><a href=/linked-gone></a>'
	reply /to-moved 'body=<title>M</title><meta name=description content=M><h1><img alt=Logo></h1>' 'header=Link: </moved>; rel=canonical'
	reply /moved status=301 'header=Location: /'
	whole /to-fine '<link rel=canonical href=/>'
	whole /en "$(printf '<link rel=alternate hreflang=%s href=/%s>' en en de de fr fr x-default fr)"
	whole /de '<link rel=alternate hreflang=en href=en>'
	whole /fr '<a href=/en></a>'
	whole /hidden '<meta name=robots content=noindex>'
	whole /listed '<meta name=robots content="NOINDEX, follow">'
	reply /a.pdf type=application/pdf body=x 'header=X-Robots-Tag: noindex'
	reply /sitemap.xml type=text/xml "body=<urlset>$(printf "<url><loc>$SITE%s</loc></url>" /en /listed /a.pdf)</urlset>"
	swim --sitemaps --check-external "$SITE/"

	same "$(found missing-description | sort)" $'/bare - /\n/blank - /'
	same "$(found missing-h1 | sort)" $'/bare - /\n/blank - /'
	same "$(found duplicate-description | sort)" $'/twin1 The same\n/twin2 The same'
	same "$(found duplicate-title)$(found mixed-content)" ''
	same "$(found missing-alt)" '/images 2 - - /a.png /e.png'
	same "$(found bad-canonical | sort)" $'/both 404 - - /linked-gone\n/to-gone 404 - - /gone\n/to-moved redirect - - /moved'
	same "$(found broken-link)" $'/linked-gone 404 /\n/linked-gone 404 /both'
	same "$(found noindex-in-sitemap | sort)" $'/a.pdf - /sitemap.xml\n/listed - /sitemap.xml'
	same "$(found hreflang-no-return | cut -d' ' -f1,5)" '/en /fr'

	swim --run plain "$SITE/"
	same "$(asked /gone)" 1
	swim-report --run plain >report.html
	has "$(shown .caveat)" '2 pages with a canonical URL that was not checked'
}

@test "what an https page loads over http is mixed content, and what it links to is not" {
	mkdir public
	echo '<a href=clean></a><link rel=stylesheet href=a.css><script src=http://b.test/a.js></script><iframe src=http://b.test/f></iframe>' >public/index.html
	echo '<a href=http://b.test/></a><img src=//b.test/i.png><link rel=canonical href=http://b.test/>' >public/clean.html
	echo 'p { background: url(http://b.test/p.png) }' >public/a.css
	swim --assets --local https://a.test=public https://a.test
	same "$(SITE=https://a.test found mixed-content)" $'/ 2 - - http://b.test/a.js http://b.test/f\n/a.css 1 - - http://b.test/p.png'
}

@test "a folder's file is one page under the URL that links use, and two only if they use both" {
	mkdir -p public/dir
	echo '<title>Home</title><a href=pretty></a><a href=dir/index.html></a><a href=both></a><a href=both.html></a>' >public/index.html
	for name in pretty dir/index both orphan; do
		echo "<title>$name</title><a href=#top></a><a href=/gone></a>" >"public/$name.html"
	done
	for _ in 1 2; do
		run -1 swim-check -d swim.db --base https://a.test/ public
		same "$(SITE=https://a.test found duplicate-title | sort)" $'/both both\n/both.html both'
		same "$(SITE=https://a.test found broken-link | cut -d' ' -f3 | sort | xargs)" '/both /both.html /dir/index.html /orphan.html /pretty'
		same "$(found new)$(found fixed)" ''
	done
}

@test "the chart counts clicks from a seed, whatever the sitemap lists" {
	serve
	page / /a
	page /a /old
	reply /old status=301 'header=Location: /b'
	page /b /c
	page /c
	page /lost
	reply /sitemap.xml type=text/xml "body=<urlset>$(printf "<url><loc>$SITE%s</loc></url>" / /a /b /c /lost)</urlset>"
	swim --sitemaps "$SITE/"
	swim-report >report.html
	same "$(shown '//figure[3]//text')" '0 (start)|1|1|1|2|1|3|1|no path|1'
}

@test "after a second pass the report leads with what is new and what was fixed" {
	serve
	whole / "$(printf '<a href=%s></a>' /{mended,stays,breaks,busy,page,dropped})"
	whole /breaks
	reply /page 'body=<h1>Page</h1><meta name=description content=Page>'
	swim --tries 1 "$SITE/"
	same "$(found new)$(found fixed)" ''

	whole / "$(printf '<a href=%s></a>' /{mended,stays,breaks,busy,page})"
	whole /mended
	reply /breaks status=410
	reply /busy status=999
	whole /page '<img src=a.png>'
	swim --again
	same "$(found new)" $'/breaks broken-link /\n/page missing-alt - - /a.png'
	same "$(found fixed | sort)" $'/dropped broken-link /\n/mended broken-link /\n/page missing-title'
	same "$(found skipped)" ''
	swim-report >report.html
	same "$(shown 'main > :nth-child(-n+2) h2')" 'New since the last pass 2 faults|Fixed since the last pass 3 faults'

	swim --again
	swim-report >report.html
	same "$(shown 'main > :first-child h2')" 'Nothing is new or fixed since the last pass'
}

@test "the report stays under 5 MB however long its pages' URLs and texts are" {
	mkdir public
	long=$(printf '&%.0s' {1..900})
	images=$(printf "<img src='http://b.test/%s?$long'>" {1..25})
	for n in {1..60}; do
		echo "<title>$long</title><meta name=description content='$long'>$images<a href='gone$n?$long'>$long</a>" \
			"<a href='$((n + 1)).html?$long#no'>$long</a>" >"public/$n.html"
	done
	echo "<link rel=canonical href='http://[$(seq -s ' ' 500000)'>" >>public/1.html
	swim --local https://a.test=public https://a.test/1.html
	swim-report >report.html
	[ "$(wc -c <report.html)" -lt 5000000 ]
	has "$(shown '#missing-alt h2')" '60 pages'
}
