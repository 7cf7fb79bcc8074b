#!/usr/bin/env bats
# What fetching and extracting must get right together, through the whole of swim.
load ../helpers

@test "each hop of a redirect is under the scope and robots.txt, and is requested once" {
	serve
	reply /robots.txt $'body=User-agent: *\nDisallow: /private'
	page / /old /twin /out /go /raw /loop
	reply /old status=301 'header=Location: /new/' 'body=<a href=/no>'
	reply /twin status=308 "header=Location: $SITE/new/#part"
	reply /out status=302 "header=Location: $OTHER/no"
	reply /go status=303 'header=Location: private'
	reply /raw status=307 'header=Location: /café au lait'
	reply /loop status=302 'header=Location: /loop'
	page /new/ x
	swim -q "$SITE/"
	requested / /old /twin /out /go /raw /loop /new/ /new/x /caf%C3%A9%20au%20lait
}

@test "with cookies on, a redirect that sets one and leads back is followed" {
	serve
	reply / times=1 status=302 'header=Location: /' 'header=Set-Cookie: id=secret'
	page / /a
	swim -q -c jar --filter swim-extract "$SITE/"
	requested / / /a
	same "$(header_sent /a Cookie)" id=secret
	run -0 swim-cat
	lacks "$output" secret
}

@test "a failing robots.txt and a body cut short delay a crawl, and lose nothing" {
	serve
	reply /robots.txt times=1 status=503
	reply /robots.txt $'body=User-agent: *\nDisallow: /no'
	reply / times=1 short 'body=<a href=/torn>'
	page / /no /yes
	swim -q "$SITE/"
	requested / / /yes
}

@test "a link goes out as a browser would send it" {
	serve
	reply / $'body=<meta charset=latin1><a href="/\xE9?\xE9"><a href=" /a\tb/../50%25?x=a%26b+c#f ">
		<a href="#top"><a href="mailto:a@b"><a href="/~u"><a href="/%7eu">'
	swim -q "$SITE/"
	requested / '/%C3%A9?%E9' '/50%25?x=a%26b+c' '/~u'
}
