#!/usr/bin/env bats
# Links beyond the plain anchor, and what the scanner says about each.
load ../helpers
load extract

# tagged [OPTION...]: as links, but with each link's META after a colon.
tagged() {
	swim-extract "$@" | awk -F'\t' '$1 == "link" { sub("^http://h/", "/", $3); print $3 ":" $6 }' | paste -sd' '
}

@test "a link element is followed to the next, previous or alternate page, or to a feed" {
	same "$(page_of '<link rel=NEXT href=/n><link rel="previous x" href=/p><link rel=alternate hreflang=de href=/de>
		<link rel=alternate type="application/atom+xml; charset=utf-8" href=/atom><link rel=canonical href=/no>
		<link rel=alternate type=application/json+oembed href=/no><link rel="alternate stylesheet" href=/no>' | tagged)" \
		'/n:rel=next /p:rel=prev /de:rel=alternate /atom:rel=alternate'
	finds '' '<meta name=robots content=nofollow><link rel=next href=/no>'
}

@test "a Link header is followed on a response of any type" {
	local link='Link: </no>; rel=last; title="a, </no>; rel=next \\" b", <2,3>;REL = "first next"; rel=x'
	link+='\nlink: </p>; rel=prev, </no>; rel=next; anchor="/other", </s>; rel=preload; as=style'
	for type in application/json image/png text/html; do
		same "$(page_of '<base href=/b/>' type=$type "headers=$link" | tagged)" '/d/2,3:rel=next /p:rel=prev'
	done
	same "$(page_of x "headers=$link" | links --assets)" '/d/2,3 /p /s'
}

@test "--assets finds lazy images, and what SVG refers to" {
	finds '/a /b /c /d /e' '<img src="data:," data-src=/a data-srcset="/b 1x, /c 2x"><source data-srcset=/d>
		<video data-poster=/e><div data-src=no>' --assets
	finds '' '<img data-src=/no>'
	local svg='<svg><feImage xlink:href="/a"/><rect fill="url(/b#p) red" mask="url(#no)"/><use href="#no"/></svg>'
	finds '/a /b' "$svg" --assets
	same "$(page_of "<?xml version='1.0'?><?xml-stylesheet href='/s'?>$svg" type=image/svg+xml | links --assets)" '/s /a /b'
}

@test "a srcdoc is scanned, with its parent's base or its own" {
	local body='<base href=/b/><iframe srcdoc="<a href=in?a&amp;amp;b>x</a><img src=&quot;i&quot;>"></iframe>'
	finds '/b/in?a&b' "$body"
	finds '/b/in?a&b /b/i' "$body" --assets
	finds '/own/x /d/y' "<iframe srcdoc=\"<iframe srcdoc='<base href=/own/><a href=x>'></iframe>\"></iframe><a href=y>"
}

@test "--page-requisites marks each asset, even one that is also a link" {
	same "$(page_of '<a href=/i><img src=/i></a><p style="x:url(/c)">' | tagged --page-requisites)" \
		'/i:rel=a /i:requisite=1&rel=img /c:requisite=1&rel=css'
	same "$(page_of '<img src=/i>' | tagged --assets)" /i:rel=img
}

@test "--page-requisites adds the module that VitePress loads on a click" {
	body='<link rel=modulepreload href=/a.md.X1.lean.js><script src=/b.lean.js></script>'
	finds '/a.md.X1.lean.js /a.md.X1.js /b.lean.js' "$body" --page-requisites
	finds '/a.md.X1.lean.js /b.lean.js' "$body" --assets
}

@test "a link whose text, title or label logs out says so" {
	for anchor in '>Log out' '>\n <i class=icon></i> <b>Sign</b>&nbsp;out </a> now or never' '><img alt=Abmelden>' \
		' title="Se d&eacute;connecter">x' ' aria-label=Logout>' '><svg><title>Выйти</title></svg>'; do
		same "$(page_of "<a href=/a>a</a><a href=/x></a><a href=/x$anchor</a>" | tagged)" '/x:rel=a&logout=1 /a:rel=a'
	done
	same "$(page_of '<a href=/a>How to <b>log out</b></a><a href=/b></a>Log out<a href=#>Log out</a>' | tagged)" \
		'/a:rel=a /b:rel=a /d/p:rel=a'
}

@test "links that are no valid URL are noted in the page's META, within bounds" {
	same "$(page_of '<a href=http://><a href=" http:// "><a href="//a b/"><a href=mailto:x><a href=javascript:>' | metas)" \
		"$(page_of '<a href=http://><a href="//a b/">' | metas)"
	same "$(page_of '<a href=http://>' | extract | metas)" 'invalid-link=http://'
	page_of "$(repeat 60 "<a href=http://[@$(repeat 300 x)>")" | metas | tr '&' '\n' >noted
	same "$(wc -l <noted) $(grep -c 'x\{200\}' noted)" '50 0'
}

@test "a sitemap of 18 MB is read, though its languages make more links than a page may have" {
	{
		printf '<urlset>'
		repeat 50000 "<url><loc>http://h/@</loc>$(printf '<xhtml:link rel="alternate" hreflang="%s" href="http://h/%s/@"/>' {de,fr,es,it,nl}{,})</url>"
		printf '</urlset>'
	} | page_from type=application/xml | swim-extract >out
	same "$(grep -c ^link out)" 300000
}
