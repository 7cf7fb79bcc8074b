#!/usr/bin/env bats
# swim-diff, and the nightly job that it ends.
# shellcheck disable=SC2154 # run sets $stderr
load ../helpers

again() {
	swim-redo --older-than 0 && swim
}

# differs LINE... [-- ARGUMENT...]: swim-diff prints just these, and exits as diff does.
differs() {
	local expected=()
	while [ $# -gt 0 ] && [ "$1" != -- ]; do expected+=("$1") && shift; done
	run "-$((${#expected[@]} > 0))" --separate-stderr swim-diff "${@:2}"
	output=${output//$SITE/}
	same "${output//$TAB/ }" "$(printf '%s\n' "${expected[@]}")"
}

@test "at first all is added, and then only what has changed" {
	serve
	page / /same /edited /deleted /removed /broken /dead /back /never
	for path in /same /edited /deleted /removed /broken /dead; do page $path; done
	swim --tries 1 "$SITE/"
	differs 'added /' 'added /same' 'added /edited' 'added /deleted' 'added /removed' 'added /broken' 'added /dead'
	again
	differs

	page /edited /new
	page /new
	page /back
	reply /deleted status=404
	reply /removed status=410
	reply /never status=410
	reply /broken status=503
	reply /dead hangup
	again
	differs 'changed /edited' 'gone /deleted' 'gone /removed' 'added /back' 'added /new'
	differs 'gone /deleted' -- --match deleted

	page /broken
	page /dead /same
	again
	differs 'changed /dead'
}

@test "a redirect changes with its target or status, and not with its body or spelling" {
	serve
	page / /a /b /c /d /e /x /y
	for path in /d /x /y; do page $path; done
	for path in /a /b /c /e; do reply $path status=302 'header=Location: /x'; done
	swim "$SITE/"
	reply /a status=302 'header=Location: /y'
	reply /b status=301 'header=Location: /x'
	reply /c status=302 "header=Location: $SITE/x" body=other
	reply /d status=302 'header=Location: /x'
	reply /e status=404
	again
	differs 'changed /a' 'changed /b' 'changed /d' 'changed /e'
}

@test "text and items ignore what bytes do not" {
	serve
	page / /markup /words /price /image
	for path in /markup /words /price; do reply $path 'body=<p>old <b>5</b>'; done
	reply /image type=image/png body=1
	swim --links --item offer=p --field price=b "$SITE/"
	reply /markup 'body=<script>now</script><p id=a>old  <b>5</b>'
	reply /words 'body=<p>new <b>5</b>'
	reply /price 'body=<p>old <b>6</b>'
	reply /image type=image/png body=2
	again
	differs 'changed /markup' 'changed /words' 'changed /price' 'changed /image'
	differs 'changed /words' 'changed /price' 'changed /image' -- --compare text
	differs 'changed /price' -- --compare items
}

@test "without bodies only items can be compared" {
	serve
	reply / 'body=<b>5</b>'
	swim --bodies none --item offer --field price=b "$SITE/"
	reply / 'body=<b>6</b>'
	again
	for what in bytes text; do
		run -2 swim-diff --compare $what
		has "$output" "has --bodies none, so it has no $what to compare"
	done
	differs 'changed /' -- --compare items
}

@test "a page that could not be extracted is trouble, not the same items" {
	serve
	page /
	swim "$SITE/"
	swim-redo --older-than 0
	swim-next | swim-fetch | swim-mark --drain
	run -2 swim-diff --compare items
	has "$output" 'its items are not known'
}

@test "two runs are compared by URL, and absence counts once the second is finished" {
	serve
	page / /same /edited /unlinked /broken
	for path in /same /edited /unlinked /broken /new; do page $path; done
	swim --run one "$SITE/"
	page / /new /edited /same /broken
	page /edited /
	reply /broken status=500
	swim-seed --run two --tries 1 --bodies raw "$SITE/"
	swim-next --run two | swim-fetch | swim-extract | swim-mark --run two
	differs 'changed /' -- one two
	has "$stderr" "the run 'two' is not finished"
	swim --run two
	differs 'changed /' 'added /new' 'changed /edited' 'gone /unlinked' -- one two
	same "$stderr" 'swim-diff: 1 page gave no lasting answer in the second run'
	differs -- one one
}

@test "trouble is status 2" {
	run -2 swim-diff
	has "$output" 'does not exist'
	swim-seed https://example.org/
	run -2 swim-diff default other
	has "$output" "has no run 'other'"
	run -2 swim-diff default
	has "$output" 'name two runs'
}

@test "the nightly job asks conditionally, and a 304 keeps body, links and items" {
	serve
	reply / etag='"1"' 'body=<b>5</b><a href=/twin></a><a href=/copy></a>'
	page /twin
	page /copy
	swim --links --item offer --field price=b "$SITE/"
	everything() { swim-export items && swim-export links && swim-cat --body "$SITE/"; }
	before=$(everything)
	has "$before" '"price":"5"'
	again
	again
	differs
	same "$(header_sent / If-None-Match | paste -sd' ')" '- "1" "1"'
	same "$(everything)" "$before"
	same "$(sqlite3 swim.db 'SELECT count(*) FROM body')" 2
	reply / etag='"2"' body=other
	again
	differs 'changed /'
}

@test "dropping old versions shrinks the file, and the next night still compares" {
	serve
	reply / type=application/octet-stream "file=$PWD/noise"
	head -c 200000 /dev/urandom >noise
	swim "$SITE/"
	head -c 200000 /dev/urandom >noise
	again
	size=$(stat -c %s swim.db)
	swim-drop --old-versions
	[ "$(stat -c %s swim.db)" -lt $((size - 150000)) ]
	again
	differs
	echo other >noise
	again
	differs 'changed /'
}

@test "trying failures again adds to the last fetch, and hides none of its changes" {
	serve
	page / /edited /down
	page /edited
	reply /down status=503
	swim --tries 1 "$SITE/"
	page /edited /
	again
	swim-redo --status 5xx && swim
	page /down
	swim-redo "$SITE/down" && swim
	differs 'changed /edited' 'added /down'
	swim-redo "$SITE/edited" && swim
	differs
}
