#!/usr/bin/env bats
# Sitemaps and feeds.
load ../helpers
load extract

URLSET='<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
<url><loc>http://h/a?x&amp;y</loc><image:image><image:loc>http://h/no</image:loc></image:image></url>
<!-- <url><loc>http://h/no</loc></url> -->
<url><lastmod>2020-01-01</lastmod><loc>
  <![CDATA[http://h/b?x&y]]> </loc></url>
</urlset>'

urlset_is_read() {
	same "$(page_from "$@" | links)" '/a?x&y /b?x&y'
}

@test "a sitemap is read whatever its type, and however it was saved" {
	for type in application/xml text/html text/plain application/octet-stream -; do
		urlset_is_read type=$type <<<"$URLSET"
	done
	printf '\xEF\xBB\xBF\n\n%s\n' "$URLSET" | sed 's/$/\r/' | urlset_is_read type=text/xml
	iconv -f utf-8 -t utf-16 <<<"$URLSET" | urlset_is_read type=text/xml
	sed -E 's,<(/?)(url|loc),<\1s:\2,g' <<<"$URLSET" | urlset_is_read type=text/xml
	gzip <<<"$URLSET" | urlset_is_read type=application/gzip
	{ head -n3 <<<"$URLSET" | gzip && tail -n+4 <<<"$URLSET" | gzip; } | urlset_is_read type=-
}

@test "bare ampersands and a declared encoding are understood" {
	finds '/a?x=1&copy=2 /b?x&y /%C3%A9' '<?xml version="1.0" encoding="ISO-8859-1"?><urlset><url><loc>/a?x=1&copy=2</loc></url>
		<url><loc>/b?x&amp;y</loc></url><url><loc>/\xE9</loc></url></urlset>'
}

@test "only an index's links have rel=sitemap" {
	{
		page_of '<sitemapindex><sitemap><loc>http://h/s</loc></sitemap></sitemapindex>'
		page_of '<urlset><url><loc>http://h/a</loc></url></urlset>'
	} >in
	same "$(extract <in | grep ^link | cut -f6 | paste -sd' ')" 'rel=sitemap rel=loc'
}

@test "text is a sitemap when its link or its name says so, or it is a seed" {
	printf '\xEF\xBB\xBFhttp://h/a\r\n\r\n# note\r\n  HTTP://h/b \rhttp://h/c' >list
	same "$(page_from type=text/plain meta=rel=sitemap <list | links)" '/a /b /c'
	same "$(gzip <list | page_from type=application/gzip meta=rel=sitemap | links)" '/a /b /c'
	same "$(page_from type=text/plain url=http://h/sitemap-1.txt <list | links)" '/a /b /c'
	same "$(page_from type=text/plain meta=depth=0 <list | links)" '/a /b /c'
	same "$(page_from type=text/plain meta=depth=1 <list | links)" ''
	same "$(page_of 'See\nhttp://h/no' type=text/plain meta=depth=0 | links)" ''
}

@test "a known sitemap is read even where rules replace the scanner" {
	same "$(page_of "$URLSET" meta=rel=sitemap | links --field title=h1)" '/a?x&y /b?x&y'
}

@test "RSS and Atom give their entries and further pages" {
	finds '/ /post' '<rss><channel><link>http://h/</link><atom:link rel="self" href="/no"/><image><url>/no</url></image>
		<item><description>a<br>b</description><link>http://h/post</link></item></channel></rss>'
	finds '/a /b' '<rss><item><guid>http://h/no</guid><link>/a</link></item><item><guid>http://h/b</guid></item>
		<item><guid isPermaLink="false">http://h/no</guid></item><item><guid>7</guid></item></rss>'
	finds /post '<rdf:RDF><item><link>/post</link></item></rdf:RDF>'
	finds '/b/2 /b/e/post?a&b /b/x' '<feed xml:base="/b/"><link rel="next" href="2"/><entry xml:base="e/"><link href="post?a&amp;b"/>
		<link rel="edit" href="no"/></entry><entry><link rel="alternate" href="x"/></entry></feed>'
}

@test "other XML and other gzip files have no links" {
	same "$(page_of '<data><url><loc>http://h/no</loc></url></data>' type=text/xml | links)" ''
	same "$(echo http://h/no | gzip | head -c 20 | page_from type=application/gzip | extract | cut -f1,6)" "page$TAB-"
}

@test "no entity is loaded or expanded, and that is said" {
	echo secret >file
	page_of "<!DOCTYPE urlset [<!ENTITY e SYSTEM 'file://$PWD/file'>]><urlset><url><loc>/&e;</loc></url><url><loc>/a</loc></url></urlset>" >in
	same "$(links <in 2>errors)" /a
	has "$(cat errors)" 'entities are not expanded'
}

@test "a sitemap cut short gives its whole entries, and that is said" {
	same "$(page_of '<urlset><url><loc>/a</loc></url><url><loc>/cu' | links 2>errors)" /a
	has "$(cat errors)" 'cut short'
}

@test "a gzip bomb or damaged gzip leaves the sitemap unprocessed" {
	same "$(head -c 60M /dev/zero | gzip | page_from type=- meta=rel=sitemap | metas)" 'rel=sitemap&unprocessed=large-sitemap'
	same "$(gzip <<<"$URLSET" | head -c -9 | page_from type=- | metas)" unprocessed=bad-gzip
}

@test "every sitemap and feed of crawler-commons has links" {
	needs_public_data crawler-commons
	local count=0
	for file in "$PUBLIC_DATA"/crawler-commons/{sitemaps/*.*,sitemaps/extension/*,rss/*}; do
		has "$file $(page_from type=- meta=rel=sitemap <"$file" | links)" ' http'
		count=$((count + 1))
	done
	[ "$count" -ge 15 ]
}

@test "an entry of a sitemap has its lastmod, wherever that stands" {
	page_of '<urlset><url><loc>/a</loc><lastmod>1970-01-02</lastmod></url><url><loc>/none</loc></url>
		<url><lastmod> 1970-01-01T02:00:01.5+01:00 </lastmod><loc>/b</loc></url>
		<url><loc>/c</loc><lastmod><![CDATA[1970-01-01T00:01:00Z]]></lastmod></url>
		<url><loc>/bad</loc><lastmod>1970-01-01T25</lastmod></url></urlset>' type=text/xml >in
	same "$(extract <in | grep ^link | cut -f6 | paste -sd' ')" \
		'lastmod=172799&rel=loc rel=loc lastmod=3601&rel=loc lastmod=60&rel=loc rel=loc'
}
