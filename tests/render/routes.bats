#!/usr/bin/env bats
# Hash routes: fragments that start with #/ or #! are pages of their own, where a run says so.
load ../helpers
load ../fetch/fetch
load render

@test "a site with hash routes is crawled to the end, each route with its own content" {
	serve
	reply /old status=301 'header=Location: /'
	links=$(printf '<a href="#%s"></a>' /{1..6} '/1#part' '!/bang' '!' top '/2?id=a' '/&eacute; b')
	scripted / 'if (location.hash == "#/6") location = "/end"; else say(location.hash || "home")' "$links"
	scripted /end 'say(location.hash || "end")'
	crawl --tabs 2 --strip-param id "$SITE/" "$SITE/old#/7"
	swim-cat >out
	for route in '#/'{1,2,3,4,5,7} '#!/bang' '#/%C3%A9%20b'; do same "$(said "/$route")" "$route"; done
	same "$(said /) $(said /end)" "home end"
	same "$(swim-ls | wc -l)" 12
	has "$(swim-cat --body "$SITE/#/3")" '<p>#/3</p>'
	same "$(requests | sort -u | paste -sd' ')" "/ /end /old"
}

@test "without --hash-routes a route is dropped, and with it no browser is needed" {
	serve
	page /docs/ '#/a' '/docs/#!b' '/other#/c'
	swim --scope prefix "$SITE/docs/#/start/here"
	same "$(listed --state 'done')" "${SITE#*//}/docs/"
	swim --run routes --scope prefix --hash-routes "$SITE/docs/#/start/here"
	same "$(swim-ls --run routes --state 'done' | cut -d'#' -f2 | paste -sd' ')" '/start/here /a !b'
}
