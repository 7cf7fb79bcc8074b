#!/usr/bin/env bats
# Requests with a body.
load ../helpers
load fetch

@test "a job with data is a POST, and the next job on the connection is a GET again" {
	serve
	reply '*' body=answer
	{
		job "$SITE/form" 'data=a%3D1%26b%3D%00%FF'
		job "$SITE/json" 'method=post&data=%7B%7D&content-type=application/json&etag=x'
		job "$SITE/empty" method=POST
		job "$SITE/get" method=GET
	} | swim-fetch --per-host 1 >out
	same "$(column page 7)" '200 200 200 200'
	same "$(grep /form "$SERVER/log" | cut -f6 | jq -a '.[":data"]')" '"a=1&b=\u0000\u00ff"'
	same "$(header_sent /form Content-Type)" application/x-www-form-urlencoded
	same "$(header_sent /json :data) $(header_sent /json Content-Type)" '{} application/json'
	same "$(header_sent /json If-None-Match)" -
	same "$(header_sent /empty Content-Length)" 0
	same "$(header_sent /get :data) $(header_sent /get Content-Type)" '- -'
	same "$(meta page method)" 'post POST GET'
}

@test "nothing in a record becomes a header or another method" {
	serve
	{
		job "$SITE/a" method=DELETE
		job "$SITE/b" 'method=POST%20/x%20HTTP/1.1%0D%0AX:%20y'
		job "$SITE/c" 'data=x&content-type=a/b%0D%0AX-Evil:%201'
		job "$SITE/d" 'method=GET&data=x'
		job "$SITE/e" "data=$(head -c 65537 /dev/zero | tr '\0' x)"
	} | swim-fetch >out
	same "$(meta page error)" 'url url url url url'
	has "$(meta page detail)" 'neither'
	[ ! -s "$SERVER/log" ]
}

@test "a job with public-only=1 reaches no private address, even over an open connection" {
	serve
	reply '*' body=secret
	{
		job "http://inside.test:$PORT/open"
		job "http://inside.test:$PORT/by-name" public-only=1
		job "$SITE/by-address" public-only=1
		job "http://inside.test:$PORT/open-again"
	} | swim-fetch --resolve "inside.test:$PORT:127.0.0.1" --rate 0 --per-host 1 >out
	same "$(meta page error)" 'private private'
	requested /open /open-again
}

@test "under -L, 307 and 308 repeat a POST and the other redirects lead to a GET" {
	serve
	for code in 301 302 303 307 308; do
		reply "/$code" "status=$code" "header=Location: /after$code"
		record job - "$SITE/$code" - - 'data=%7B%7D&content-type=application/json'
	done >list
	job "$SITE/307" data=of-a-crawl >>list
	swim-fetch -L <list >out
	same "$(for code in 301 302 303 307 308; do header_sent "/after$code" :data; done | xargs)" '- - - {} {}'
	same "$(header_sent /after303 Content-Type) $(header_sent /after308 Content-Type)" '- application/json'
}
