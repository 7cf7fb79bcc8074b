#!/usr/bin/env bats
# swim-export pages --format sitemap.
# shellcheck disable=SC2154 # run sets $stderr
load ../helpers
load ../extract/extract

at() {
	page_of "$2" id=- "url=http://h$1" "${@:3}"
}

# entries FILE: its root's name, and the text of each entry, as an XML parser reads them.
entries() {
	python3 -c '
import sys, xml.etree.ElementTree as xml
root = xml.parse(sys.argv[1]).getroot()
print(root.tag.removeprefix("{http://www.sitemaps.org/schemas/sitemap/0.9}"))
for entry in root: print(*entry.itertext())' "$1"
}

@test "it lists what a search engine should index, and counts the rest" {
	{
		at / '<link rel=canonical href=/>' 'headers=Last-Modified: Tue, 01 Dec 2026 10:00:00 GMT'
		at '/q?a=[1]&b=2' '<noscript><meta http-equiv=refresh content="0;url=/"></noscript>'
		at /a.pdf %PDF type=application/pdf
		at /copy '<link rel=canonical href=/>'
		at /b.pdf %PDF type=application/pdf 'headers=Link: </a.pdf>; rel=canonical'
		at /private '<meta name=robots content="noindex, follow">'
		at /secret text 'headers=X-Robots-Tag: none'
		at /moved '<meta http-equiv=refresh content="0; url=/">'
		at "/$(printf '%02100d' 0)" long
		at /old '' status=301 'headers=Location: /'
		at /gone gone status=404
		at /s.css 'a{}' type=text/css
		page_of text id=- url=http://other/
	} | swim-mark
	swim-export pages --format sitemap >sitemap.xml 2>errors
	same "$(entries sitemap.xml)" 'urlset
http://h/ 2026-12-01T10:00:00Z
http://h/q?a=%5B1%5D&b=2
http://h/a.pdf'
	same "$(cut -d' ' -f4- errors)" '1 page of other sites than the first; --match chooses the site
2 pages marked noindex
2 pages with another canonical URL
1 page with nothing but a refresh
1 page with a URL of 2,048 characters or more'
	run -0 --separate-stderr swim-export pages --format sitemap --folder out
	same "$output" "$(record http://h/sitemap.xml sitemap.xml)"
	cmp sitemap.xml out/sitemap.xml
	run -1 --separate-stderr swim-export pages --format sitemap --status 404
	same "$output$stderr" 'swim-export: there is no page to list, and a sitemap must have one'
}

@test "past 50,000 URLs it needs a folder, and writes an index" {
	swim-seed </dev/null
	seq 50001 | awk -v OFS='\t' '{ print "page", "-", "http://h/docs/" $1, "-", "-", "-", 200, "application/pdf", "-", "-", "." }' | swim-mark
	run -1 --separate-stderr swim-export pages --format sitemap
	same "$output" ''
	has "$stderr" 'add --folder'
	swim-export pages --format sitemap --folder out
	same "$(entries out/sitemap.xml | xargs)" 'sitemapindex http://h/docs/sitemap-1.xml http://h/docs/sitemap-2.xml'
	same "$(grep -c '<url>' out/sitemap-1.xml) $(entries out/sitemap-2.xml | xargs)" '50000 urlset http://h/docs/50001'
}
