#!/usr/bin/env bats
# Checking links: what is requested, what is broken, and what could not be checked.
load helpers

# broken [OPTION...]: runs swim-ls --broken, with the origins shortened.
broken() {
	run --separate-stderr swim-ls --broken "$@"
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
	same "$status" 0
	same "$output" $'404 /dead / /old\n404 /dead /fine /dead\nredirects /round / /round\n404 /seed - /seed'
	broken --fail-if-any
	same "$status" 1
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
