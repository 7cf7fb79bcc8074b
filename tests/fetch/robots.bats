#!/usr/bin/env bats
# How swim-fetch gets, keeps and obeys robots.txt.

load ../helpers
load fetch

@test "a disallowed URL gets a page and no request, and the rules hold for one origin" {
	serve
	reply 127.0.0.1/robots.txt $'body=User-agent: *\nDisallow: /no'
	{ urls /no /yes; echo "$OTHER/no"; } | swim-fetch >out
	same "$(requests 127.0.0.1) $(requests 127.0.0.2) $(asked /robots.txt)" '/yes /no 2'
	has "$(cat out)" "$(record "$SITE/no" - - 'error=robots&detail=robots.txt%20disallows%20it' 0)"
	urls /no | swim-fetch --no-robots >out
	same "$(asked /no) $(asked /robots.txt)" '2 2'
}

@test "the name in robots.txt is swim, or the first word of -A" {
	serve
	reply /robots.txt $'body=User-agent: swim\nDisallow: /a\n\nUser-agent: other\nDisallow: /b'
	urls /a /b | swim-fetch >out
	urls /a /b | swim-fetch -A 'Other/1.0 (test)' >out
	same "$(requests | xargs)" '/b /a'
	same "$(header_sent /a User-Agent)" 'Other/1.0 (test)'
}

@test "a host record carries robots.txt for a day, and it is asked for again after that" {
	serve
	reply /robots.txt $'body=User-agent: *\nDisallow: /no\nSitemap: http://a.test/1\nSitemap: http://a.test/2'
	job "$SITE/a" | swim-fetch >out
	same "$(meta host robots) $(meta host sitemap)" '200 http://a.test/1 http://a.test/2'
	between "$(meta host expires)" "$(from_now 86380)" "$(from_now 86401)"
	{ grep ^host out; job "$SITE/no"; job "$SITE/b"; } | swim-fetch >next
	same "$(asked /robots.txt)" 1
	{ host "$SITE" "robots=200&expires=$(from_now -1)" 'User-agent: *\nDisallow: /'; job "$SITE/c"; } |
		swim-fetch >out
	same "$(asked /robots.txt)" 2
	requested /a /b /c
}

@test "a host record names the sitemaps as absolute URLs" {
	serve
	reply /robots.txt $'body=Sitemap: /map.xml\nSitemap: ftp://h/no\nSitemap: https://h/b'
	job "$SITE/a" | swim-fetch >out
	same "$(meta host sitemap)" "$SITE/map.xml https://h/b"
}

@test "Crawl-delay spaces the requests, whatever --rate allows" {
	serve
	reply /robots.txt $'body=User-agent: *\nCrawl-delay: 0.2'
	jobs_for "$SITE" 3 | swim-fetch --rate 0 >out
	spans_at_least 0.35 2
	same "$(meta host delay)" 0.2
}

@test "five redirects are followed, even to another host, and a sixth allows all" {
	serve
	reply 127.0.0.1/robots.txt status=301 'header=Location: /r1'
	for n in 1 2 3; do reply "/r$n" status=302 "header=Location: /r$((n + 1))"; done
	reply /r4 status=307 "header=Location: $OTHER/r5"
	reply /r5 $'body=User-agent: *\nDisallow: /'
	urls /a | swim-fetch >out
	same "$(meta page error)" robots
	reply /r5 status=302 'header=Location: /r6'
	urls /a | swim-fetch >out
	same "$(asked /a) $(asked /r6)" '1 0'
}

@test "while robots.txt fails, jobs are handed back for 1, 2 and 4 seconds and then minutes" {
	serve
	reply /robots.txt status=500
	local failures=0 wait
	for wait in 1 2 4 120 240; do
		{ host "$SITE" "failures=$failures&failed=$(from_now -200)"; job "$SITE/a"; } | swim-fetch >out
		same "$(meta job reason) $(meta job wait) $(meta host robots)" "robots $wait 500"
		failures=$(meta host failures)
	done
	{ grep ^host out; job "$SITE/a"; } | swim-fetch >next
	has "$(cat next)" reason=robots
	for answer in status=429 hangup; do
		reply /robots.txt "$answer"
		job "$SITE/a" | swim-fetch >out
		same "$(meta job reason)" robots
	done
	same "$(asked /robots.txt) $(asked /a)" '7 0'
}

@test "a bare URL waits for a failing robots.txt, but not for ever" {
	serve
	reply /robots.txt status=503 times=1
	urls /a | swim-fetch >out
	same "$(cut -f3 "$SERVER/log" | xargs)" '/robots.txt /robots.txt /a'
	reply /robots.txt status=503
	{ host "$SITE" "failures=3&failed=$(from_now -5)"; urls /b; } | swim-fetch >out
	same "$(meta page error) $(asked /b)" 'robots 0'
}

@test "an endless robots.txt is cut, and neither --max-size nor --type touches it" {
	serve
	reply /robots.txt $'body=User-agent: *\nDisallow: /no\n'"#$(printf '%04000d' 0)"$'\n' endless
	urls /no /yes | swim-fetch --max-size 10 --type image/png >out
	requested /yes
}
