#!/usr/bin/env bats
# Where credentials, headers and cookies go, and which addresses swim-fetch will reach.

load ../helpers
load fetch

basic() {
	echo "Basic $(printf %s "$1" | base64)"
}

@test "headers and credentials go to a bare URL's origin, and not along a redirect" {
	serve
	reply /a status=302 'header=Location: /b'
	reply /b status=302 "header=Location: $OTHER/c"
	urls /a | swim-fetch -L -H 'X-Key: hunter2' -u me:hunter2 -b k=hunter2 >out
	same "$(header_sent /b X-Key) $(header_sent /b Cookie)" 'hunter2 k=hunter2'
	same "$(header_sent /b Authorization)" "$(basic me:hunter2)"
	same "$(header_sent /robots.txt X-Key | xargs)" 'hunter2 -'
	same "$(header_sent /c X-Key) $(header_sent /c Authorization) $(header_sent /c Cookie)" '- - -'
	lacks "$(cat out)" hunter2
}

@test "with --auth-origin they go there alone, and without it no job gets them" {
	serve
	{ job "$SITE/a"; job "$OTHER/b"; echo "$OTHER/c"; } |
		SWIM_HEADER=$'A: 1\nB: 2' SWIM_USER=me:pw swim-fetch -j1 --auth-origin "$SITE/any" >out
	same "$(header_sent /a A) $(header_sent /a B) $(header_sent /a Authorization)" "1 2 $(basic me:pw)"
	same "$(header_sent /b A) $(header_sent /b Authorization) $(header_sent /c A)" '- - -'
	job "$SITE/d" | swim-fetch -H 'A: 1' >out 2>err
	same "$(header_sent /d A)" -
	has "$(cat err)" --auth-origin
}

@test "a login in a bare URL or in --login serves its origin, and is never printed" {
	serve
	{ echo "http://me:hunter2%40@127.0.0.1:$PORT/a"; urls /b; job "$OTHER/c"; } |
		swim-fetch -j1 --login "http://you:hunter2@127.0.0.2:$PORT" >out 2>&1
	same "$(header_sent /a Authorization)" "$(basic me:hunter2@)"
	same "$(header_sent /b Authorization)" -
	same "$(header_sent /c Authorization)" "$(basic you:hunter2)"
	lacks "$(cat out)" hunter2
}

@test "even the default entry of .netrc goes only to authorised origins" {
	serve
	echo 'default login me password pw' >.netrc
	{ job "$SITE/a"; job "$OTHER/b"; } | HOME=$PWD swim-fetch -j1 --netrc --auth-origin "$SITE" >out
	urls /c | swim-fetch --netrc-file .netrc >out
	urls /d | HOME=$PWD swim-fetch >out
	same "$(header_sent /a Authorization) $(header_sent /c Authorization)" "$(basic me:pw) $(basic me:pw)"
	same "$(header_sent /b Authorization) $(header_sent /d Authorization)" '- -'
}

@test "cookies are off by default" {
	serve
	reply /a status=302 'header=Location: /b' 'header=Set-Cookie: id=1'
	urls /a /b | swim-fetch -j1 >out
	same "$(header_sent /b Cookie) $(meta page cookie)" '- '
}

@test "a jar keeps cookies from round to round, privately, and the records mask them" {
	serve
	reply /a status=302 'header=Location: /a' 'header=Set-Cookie: id=hunter2; Path=/; HttpOnly'
	job "$SITE/a" | swim-fetch -c jar >out
	same "$(meta page cookie) $(stat -c %a jar) $(echo jar*)" '1 600 jar'
	has "$(column page 9)" 'Set-Cookie: id=***; Path=/; HttpOnly'
	{ job "$SITE/b"; job "$OTHER/c"; } | swim-fetch -c jar >out
	same "$(header_sent /b Cookie) $(header_sent /c Cookie)" 'id=hunter2 -'
}

@test "the jar is saved while the fetcher runs, through a link too" {
	serve
	reply /a 'header=Set-Cookie: a=1'
	reply /b 'header=Set-Cookie: b=2'
	touch real
	ln -s real jar
	open_fetcher -j1 -b jar -c jar
	urls /a /b >&7
	eventually grep -q "b${TAB}2" real
	[ -L jar ]
}

@test "-b reads a cookie file as a browser saved it, and leaves it alone" {
	serve
	printf '\357\273\277127.0.0.1\tFALSE\t/\tFALSE\t0\tid\tone\r\n\r\n# end\r\n' | tee saved >cookies
	reply /a 'header=Set-Cookie: id=two'
	urls /a /b | swim-fetch -j1 -b cookies >out
	same "$(header_sent /a Cookie) $(header_sent /b Cookie)" 'id=one id=two'
	cmp cookies saved
}

@test "of a cookie file and a jar, the newer wins" {
	serve
	reply /a 'header=Set-Cookie: id=renewed'
	record 127.0.0.1 FALSE / FALSE 0 id exported >browser.txt
	for _ in 1 2; do urls /a | swim-fetch -b browser.txt -c jar >out; done
	touch -d '1 minute ago' jar
	urls /a | swim-fetch -b browser.txt -c jar >out
	same "$(header_sent /a Cookie | xargs)" 'id=exported id=renewed id=exported'
}

@test "--public-only refuses a private address, written out or behind a name" {
	serve
	{ urls /a; echo "http://localhost:$PORT/b"; job "http://site.test:$PORT/c"; } >list
	named=(--resolve "site.test:$PORT:127.0.0.1")
	swim-fetch --public-only "${named[@]}" <list >out
	swim-fetch --public-only --no-robots "${named[@]}" <list >>out
	{ host "$SITE" public-only=1; cat list; } | swim-fetch "${named[@]}" >>out
	same "$(meta page error | tr ' ' '\n' | uniq -c | xargs)" '9 private'
	[ ! -s "$SERVER/log" ]
}

@test "a proxy comes from the option or the environment, and its password is not printed" {
	serve
	reply '*' body=proxied
	urls /a | swim-fetch --no-robots --proxy "http://me:hunter2@127.0.0.2:$PORT" >out
	urls /b | http_proxy=$OTHER swim-fetch --no-robots --proxy-user you:hunter2 >>out
	urls /c | http_proxy=$OTHER swim-fetch --no-robots --noproxy '*' >>out
	same "$(requests 127.0.0.2 | xargs), $(requests 127.0.0.1)" "$SITE/a $SITE/b, /c"
	same "$(header_sent "$SITE/a" Proxy-Authorization)" "$(basic me:hunter2)"
	same "$(header_sent "$SITE/b" Proxy-Authorization)" "$(basic you:hunter2)"
	urls /d | http_proxy="odd://me:hunter2@127.0.0.2:$PORT" swim-fetch --no-robots >>out
	same "$(meta page error)" connect
	lacks "$(cat out)" hunter2
}

@test "a proxy's 407 is not taken for the site's robots.txt" {
	serve
	reply '*' status=407
	job "$SITE/a" | swim-fetch --proxy "$OTHER" >out
	same "$(meta job reason) $(meta host robots)" 'host-down '
}

@test "--public-only lets a private proxy be used, and still checks what bypasses it" {
	serve
	{ urls /a; echo http://site.test/b; echo "http://direct.test:$PORT/c"; } |
		swim-fetch -j1 --no-robots --public-only --proxy "$OTHER" --noproxy direct.test \
			--resolve site.test:80:127.0.0.1 --resolve "direct.test:$PORT:127.0.0.1" >out 2>err
	requested http://site.test/b
	same "$(meta page error)" 'private private'
	has "$(cat err)" 'the proxy looks up names'
}

@test "a cookie that the site sets or removes takes the place of that of -b NAME=VALUE" {
	serve
	reply /app/set 'header=Set-Cookie: sid=app; Path=/app'
	reply /set 'header=Set-Cookie: sid=v1; Path=/; HttpOnly'
	reply /remove 'header=Set-Cookie: theme=; Max-Age=0'
	urls /app/set /app/a /apple /set /b /remove /c | swim-fetch -j1 -b 'sid=v0; theme=dark' -c jar >out
	same "$(for path in /app/a /apple /b /c; do header_sent $path Cookie; done | paste -sd'|')" \
		'sid=app; theme=dark|sid=v0; theme=dark|sid=v1; theme=dark|sid=v1'
	urls /d | swim-fetch -b sid=v0 -c jar >out
	same "$(header_sent /d Cookie)" sid=v1
}
