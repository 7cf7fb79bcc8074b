#!/usr/bin/env bats
# swim-check on a live site, and on the links that leave a site.
# shellcheck disable=SC2154 # run sets stderr
load ../helpers

# check STATUS [ARGUMENT...]
check() {
	run "-$1" --separate-stderr swim-check "${@:2}"
}

@test "a live site's broken links are printed under their pages' URLs, and no other site is asked" {
	serve 2
	reply / "body=<a href=/old>a</a>"$'\n'"<a href=/members>b</a><img src=$OTHER/i.png>"$'\n<a href=/skip>c</a>'
	reply /old status=301 'header=Location: /gone'
	reply /members status=401
	echo skip >ignore
	check 1 --exclude-from ignore -H 'X-Key: 1' "$SITE/"
	same "$output" "$SITE/:1: 404 $SITE/old"$'\n'"$SITE/:2: 401 $SITE/members"
	# The 401 may make it ask for / again, to see that not everything is refused.
	same "$(requests | LC_ALL=C sort -u | xargs)" '/ /gone /members /old'
	same "$(header_sent /old X-Key)" 1
	check 0 --exclude 'skip|gone' --accept-status 401,403 "$SITE/"
	same "$(ls)" ignore
}

@test "a link that would log out is not requested, and is counted" {
	serve
	page / /logout
	check 0 -b session=1 "$SITE/"
	has "$stderr" '1 URL excluded'
	requested /
}

@test "a site that is down, or closed to robots in whole or in part, is not called good" {
	serve
	check 2 "$SITE/"
	has "$stderr" http-404
	page / /private
	page /private
	reply /robots.txt $'body=User-agent: *\nDisallow: /private'
	check 2 "$SITE/"
	has "$stderr" "unchecked (robots): $SITE/private on $SITE/"
	check 0 --no-robots "$SITE/"
	check 2 --no-robots "$SITE/" "$SITE/none"
	kill -9 "$SERVER_PID"
	SWIM_WAIT_SCALE=0.01 check 2 "$SITE/"
	has "$stderr" connect
}

@test "--external-anchors checks fragments on other sites, and follows none of their links" {
	serve 2
	page / "$OTHER/t#"{here,gone}
	reply /t 'body=<p id=here><a href=/beyond></a>'
	check 0 --check-external "$SITE/"
	has "$stderr" '2 anchors on other sites, which --external-anchors checks'
	lacks "$stderr" unchecked
	check 1 --external-anchors "$SITE/"
	same "$output" "$SITE/:1: anchor $OTHER/t#gone"
	echo "[a]($OTHER/t#here) [b]($OTHER/t#gone)" >a.md
	check 1 --external-anchors a.md
	same "$output $(asked /beyond)" "a.md:1: anchor $OTHER/t#gone 0"
}

@test "an anchor that another site's script or refresh may supply is not broken" {
	serve
	reply /readme 'body=<h1 id=user-content-usage>'
	reply /latest 'body=<meta http-equiv=refresh content="0; url=/v2">'
	printf '<%s>\n' "$SITE"/{readme#{Usage,L10-L12,gone},latest#usage} >a.md
	check 1 --external-anchors a.md
	same "$output" "a.md:3: anchor $SITE/readme#gone"
	has "$stderr" "unchecked (refresh): $SITE/latest#usage"
	has "$stderr" '1 URL with fragments that cannot be checked'
}

@test "--redirects lists the links that have moved for good, and fails nothing" {
	serve
	page / /old /away /new
	reply /old status=301 'header=Location: /older'
	reply /older status=308 'header=Location: /away'
	reply /away status=302 'header=Location: /new'
	page /new
	check 0 --redirects "$SITE/"
	same "$output" "$SITE/:1: moved $SITE/old -> $SITE/away"
	check 0 --redirects --format github "$SITE/"
	has "$output" '::warning title=Moved link::'
}

@test "a response that only browsers accept is unchecked, with its cause" {
	serve
	reply /odd $'raw=HTTP/1.1 200 OK\r\nNo colon\r\nContent-Length: 0\r\n\r\n'
	start python3 -S "$ROOT/tests/check/old_tls_server.py" port </dev/null
	eventually test -s port
	echo "<$SITE/odd> <https://127.0.0.1:$(<port)/>" >a.md
	for robots in --no-robots ''; do
		SWIM_WAIT_SCALE=0.01 check 0 --check-external $robots a.md
		has "$stderr" "unchecked (bad-header): $SITE/odd"
		has "$stderr" 'unchecked (old-tls): https://127.0.0.1'
		lacks "$stderr" down
	done
}

@test "a check that is stopped exits 2 and leaves no file" {
	serve
	reply / until=never
	mkdir tmp
	TMPDIR=$PWD/tmp start swim-check "$SITE/"
	eventually asked_at_least 1
	kill "$PID"
	finish
	same "$status $(ls tmp)" '2 '
	gone "$PID"
}

@test "other sites that turn robots away are counted, and fail no build" {
	serve 5
	mkdir public
	printf '<a href="%s">x</a>\n' "http://127.0.0."{2:"$PORT"/busy,3:"$PORT"/999,4:"$PORT"/closed,5:"$PORT"/challenge} >public/index.html
	reply /busy status=429
	reply /999 status=999
	reply 127.0.0.4/robots.txt $'body=User-agent: *\nDisallow: /'
	reply /challenge status=403 'header=cf-mitigated: challenge'
	SWIM_WAIT_SCALE=0.01 check 0 --check-external public
	has "$stderr" '4 URLs unchecked'
	has "$stderr" "unchecked (429): $OTHER/busy on public/index.html"
}

@test "a host that answers every link with 429 does not hold the check up" {
	serve
	mkdir public
	printf '<a href="%s">x</a>\n' "$SITE"/{1..200} >public/index.html
	reply '*' status=429
	SWIM_WAIT_SCALE=0.02 check 0 --check-external public
	has "$stderr" '200 URLs unchecked'
	[ "$(requests | wc -l)" -lt 100 ]
}

@test "a host that is down for a moment is tried again at the end, and one that stays down is broken" {
	serve
	mkdir public
	printf '<a href="%s">x</a>\n' "$SITE"/{1..40} >public/index.html
	page '*'
	kill -9 "$SERVER_PID"
	SWIM_WAIT_SCALE=0.01 check 1 --check-external public
	same "$(grep -c ': connect ' <<<"$output")" 40

	SWIM_WAIT_SCALE=0.3 start swim-check --check-external public 2>err
	checker=$PID
	eventually grep -q 'trying 40 external URLs again' err
	kill -STOP -- "-$checker"
	serve 1 "$PORT"
	kill -CONT -- "-$checker"
	finish "$checker"
	same "$status $(requests | wc -l)" '0 40'
}

@test "the rest of the host of --base is checked like any other site, even when it fails" {
	serve
	mkdir public
	printf '<a href="/%s">x</a>\n' {1..30} >public/index.html
	export SWIM_WAIT_SCALE=0.01
	check=(timeout 30 swim-check --check-external --base "$SITE/docs/" public)
	reply '*' status=500
	reply /robots.txt status=500
	run -0 "${check[@]}"
	has "$output" '30 URLs unchecked'
	run -1 "${check[@]}" --no-robots
	same "$(grep -c ': 500 ' <<<"$output")" 30
	kill -9 "$SERVER_PID"
	run -1 "${check[@]}"
	same "$(grep -c ': connect ' <<<"$output")" 30
}

@test "with -d each check is a new pass, and --older-than spares only other sites" {
	serve 2
	page / /a "$OTHER/good" "$OTHER/bad"
	page /a
	page /good
	keep=(-d links.db --older-than 1d --check-external "$SITE/")
	check 1 "${keep[@]}"
	same "$output" "$SITE/:1: 404 $OTHER/bad"
	page /bad
	reply /a status=410
	check 1 "${keep[@]}"
	same "$output" "$SITE/:1: 410 $SITE/a"
	same "$(asked /) $(asked /good) $(asked /bad)" '2 1 2'
	check 0 -d links.db --exclude /a "$SITE/"
	same "$(asked /good)" 1
	check 1 -d links.db "$SITE/"
	check 2 -d links.db "$OTHER/good"
	has "$stderr" 'another site'
}

@test "after a check with -d was cut short, the next still sees every page as it is now" {
	serve
	page / /slow
	reply /slow until=go
	start swim-check -d links.db "$SITE/"
	eventually asked_at_least 2
	kill -9 -- "-$PID"
	eventually gone "$PID"
	touch go
	page / /slow /new
	check 1 -d links.db "$SITE/"
	same "$output" "$SITE/:1: 404 $SITE/new"
}

@test "a folder is checked afresh with -d, and the recipes of the manual do their job" {
	mkdir public
	echo '<a href=a.html#x>a</a>' >public/index.html
	echo '<p id=x><a href=gone></a>' | tee public/a.html >public/old.html
	printf 'check:\n\tswim-check -d links.db --exclude-from .swimignore public\n' >Makefile
	touch .swimignore
	run -2 make -s check
	has "$output" 'public/old.html:1: 404 /gone'
	rm public/old.html
	echo '<p id=x>' >public/a.html
	run -0 make -s check
	same "$(swim-report -d links.db --format tsv | grep broken-link | cut -f1 | xargs)" 'fixed fixed'
	echo '<p id=y>' >public/a.html
	check 1 -d links.db public
	same "$output" 'public/index.html:1: anchor /a.html#x'
	check 2 -d links.db --base https://example.org/ public
}
