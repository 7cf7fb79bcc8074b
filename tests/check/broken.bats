#!/usr/bin/env bats
# Checking links: what is requested, what is broken, and what could not be checked.
load ../helpers

# broken [OPTION...]: runs swim-ls --broken, with the origins shortened.
broken() {
	run "-${EXPECT:-0}" --separate-stderr swim-ls --broken "$@"
	output=$(sed "s|$SITE||g; s|$OTHER|other|g" <<<"$output" | tr '\t' ' ')
}

@test "each page that links to a broken URL is listed, through redirects" {
	serve
	page / /old /fine /round
	page /fine /dead
	reply /old status=301 'header=Location: /older'
	reply /older status=302 'header=Location: /dead'
	reply /round status=302 'header=Location: /about'
	reply /about status=302 'header=Location: /round'
	swim "$SITE/" "$SITE/seed"
	broken
	same "$output" $'404 /dead / /old\n404 /dead /fine /dead\nredirects /round / /round\n404 /seed - /seed'
	EXPECT=1 broken --fail-if-any
}

@test "--check-external requests off-site links, and neither follows nor keeps them" {
	serve
	page / "$OTHER/fine" "$OTHER/moved"
	page /fine /beyond
	reply /moved status=301 'header=Location: /dead'
	swim --check-external "$SITE/"
	requested / /fine /moved /dead
	run -1 swim-cat --body "$OTHER/fine"
	broken
	same "$output" "404 other/dead / other/moved"
}

@test "a 429, a refusal by robots.txt and a large download are unchecked, not broken" {
	serve
	reply /robots.txt $'body=User-agent: *\nDisallow: /private'
	page / "$OTHER/busy" /private /large
	reply /busy status=429
	reply /large "body=$(seq 1000)"
	swim --check-external --tries 1 --max-size 1K "$SITE/"
	broken --fail-if-any
	same "$status $output" "0 "
	# shellcheck disable=SC2154 # run sets it
	for cause in 429 robots too-large; do has "$stderr" "unchecked ($cause)"; done
}

@test "the report says when pages are yet to be fetched or extracted" {
	serve
	page / /dead
	swim --drain "$SITE/"
	swim-seed "$SITE/later"
	broken
	has "$stderr" "unchecked (pending): 1 more"
	has "$stderr" "unchecked (unprocessed): the links of 1 stored page"
}

@test "a redirect that leads nowhere and an href that is no URL are broken" {
	serve
	reply / 'body=<a href=/none>a</a><a href=/invalid>b</a><a href=/app>c</a><a href="http://">the <b>text</b></a><a href=tel:1>d</a>'
	reply /none status=302
	reply /invalid status=301 'header=Location: http://[x'
	reply /app status=302 'header=Location: mailto:ann@example.org'
	swim "$SITE/"
	broken --link-text
	same "$output" $'invalid-link http:// / http:// the text\nbad-redirect /invalid / /invalid b\nbad-redirect /none / /none a'
}

@test "a site that turns programs away, or wants its cookie back, is unchecked" {
	serve
	page / "$OTHER"/{999,challenge,waiting,forbidden,circle}
	reply /999 status=999
	reply /challenge status=403 'header=CF-Mitigated: challenge'
	reply /waiting status=503 'header=cf-mitigated: challenge'
	reply /forbidden status=403
	reply /circle status=302 'header=Location: /set'
	reply /set status=302 'header=Location: /circle' 'header=Set-Cookie: a=1'
	swim --check-external --tries 1 "$SITE/"
	broken
	same "$output" '403 other/forbidden / other/forbidden'
	for cause in 999 403 503 cookies; do has "$stderr" "unchecked ($cause)"; done
	has "$stderr" 'swim -c FILE'

	rm swim.db*
	swim --check-external --tries 1 -c jar "$SITE/"
	broken
	has "$output" 'redirects other/circle /'
	lacks "$stderr" cookie
}

@test "a guessed sitemap and a link that logs out are not broken" {
	serve
	page / /logout
	for status in 404 500; do
		reply /sitemap.xml status=$status
		swim --run "$status" --sitemaps -c jar --tries 1 "$SITE/"
		broken --run "$status"
		same "$output$stderr" ''
	done
	same "$(asked /sitemap.xml) $(asked /logout)" '2 0'
}

@test "--anchors finds the fragments that name nothing" {
	serve
	page / '/t#'{id,name,café,caf%C3%A9,'a b',100%25,a%2Fb,'a&amp;b',TOP,,:~:text=x,id:~:text=x,/route,!route} \
		'/t#'{ID,input,template,script,gone:~:text=x} '#here' '/file#page=2' '/dead#x' "$OTHER/t#outside" '/./t#gone' '/t#gone'
	reply /t 'body=<p id=id><a name=name></a><p id=café><p id="a b"><p id=100%><p id=a%2Fb><p id="a&amp;b"><input name=input><template><p id=template></template><script>"<p id=script>"</script>'
	reply /file type=application/pdf body=x
	swim "$SITE/"
	broken
	same "$output" '404 /dead / /dead'
	broken --anchors
	same "$(cut -d' ' -f1,2 <<<"$output" | paste -sd,)$stderr" \
		'anchor /#here,404 /dead,anchor /t#ID,anchor /t#gone,anchor /t#gone:~:text=x,anchor /t#input,anchor /t#script,anchor /t#template'
	run -2 swim-ls --anchors
}

@test "a fragment goes through redirects, unless one gives its own" {
	serve
	page / '/keeps#id' '/keeps#gone' '/good#gone' /bad
	reply /keeps status=301 'header=Location: /t'
	reply /good status=301 'header=Location: /keeps#id'
	reply /bad status=301 'header=Location: /t#lost'
	reply /t 'body=<p id=id>'
	swim "$SITE/"
	broken --anchors --link-text
	same "$output" $'anchor /t#gone / /keeps#gone link\nanchor /t#lost / /bad link'
}

@test "an anchor on a page whose body was not kept is unchecked" {
	serve
	page / "$OTHER/t#x"
	page /t
	swim --check-external "$SITE/"
	broken --anchors --fail-if-any
	same "$status $output" '0 '
	has "$stderr" "unchecked (no-body): $OTHER/t#x on $SITE/"
	swim --run none --bodies none "$SITE/"
	broken --run none --anchors
	has "$stderr" 'the anchors of the links on 1 page'
}

@test "a link's text is found under any spelling of its URL, and stays one field" {
	serve
	reply / 'body=<a href=/dead></a><a href="/%64ead#x">a&#9;b\<img alt=c src=/i.png></a>'
	swim --assets "$SITE/"
	same "$(swim-ls --broken --link-text | cut -f5 | paste -sd'|')" 'a b\\ c|-'
}

@test "-o shows a page's title, location and time, and a request's method and data" {
	serve
	reply / 'body=<title> A &amp;&#27; B </title><a href=old></a>'
	reply /old status=301 'header=Location: /' delay=0.2
	swim "$SITE/"
	swim-seed --data 'a=1' "$SITE/"
	same "$(listed -o title,location,method,data)" "A &\\x1B B:-:GET:- -:${SITE#*//}/:GET:- -:-:POST:a=1"
	same "$(swim-ls -o elapsed | awk '{ print ($1 == "-" ? "none" : $1 >= 0.2) }' | tail -2 | paste -sd' ')" '1 none'
}

@test "a URL whose host stayed down is unchecked, whatever its last status" {
	serve
	page / /down
	reply /down status=502
	swim --tries 1 --give-up 0 "$SITE/"
	broken
	same "$output" '502 /down / /down'
	sqlite3 swim.db "UPDATE request SET reason = 'host-down' WHERE status = 502"
	broken
	same "$output" ''
	has "$stderr" "unchecked (host-down): $SITE/down"
}

@test "--exclude-from and --accept-status let links pass, with a count" {
	serve
	page / /old /members /gone
	reply /old status=301 'header=Location: /drafts/a'
	reply /members status=403
	swim "$SITE/"
	echo /drafts/ >ignore
	broken --exclude-from ignore --accept-status 401-403
	same "$output" '404 /gone / /gone'
	has "$stderr" '2 URLs excluded or accepted'
	run -2 swim-ls --accept-status 403
}

@test "no condition can hide a broken link" {
	swim-seed http://a.test/
	for condition in --type=image/png --match=a --state=done --status=404 --older-than=1 --unprocessed; do
		run -2 swim-ls --broken --fail-if-any "$condition"
		run -2 swim-ls --why http://a.test/ "$condition"
	done
}
