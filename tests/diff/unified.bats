#!/usr/bin/env bats
# What swim-diff shows of a change, and what it takes for one.
# shellcheck disable=SC2154 # run sets $stderr
load ../helpers
load ../text/article

again() {
	swim-redo --older-than 0 && swim
}

# changes [ARGUMENT...]: what swim-diff --unified prints, without the context and the headers.
changes() {
	swim-diff --unified "$@" | grep -vE '^( |@@|---|\+\+\+)' | sed "s|$SITE||g" | tr '\t' ' '
}

@test "--main is silent about menus and footers, and shows the changed line of an article" {
	serve
	reply / "body=$(article 'It passed.')"
	swim --depth 0 "$SITE/"
	reply / "body=$(article 'It passed.' Sport 2026)"
	again
	run -0 swim-diff --unified --compare text --main
	same "$output" ''
	run -0 swim-diff --content article
	has "$(changes --compare text)" $'-Section 6\n+Section Sport'

	reply / "body=$(article 'It failed.' Arts 2027)"
	again
	same "$(changes --main | cut -c1-11)" $'changed /\n-It passed.\n+It failed.'
	same "$(changes --content footer | cut -c1-15)" $'changed /\n-Copyright 2026\n+Copyright 2027'
	run -2 swim-diff --main --compare items
}

@test "a line that only moves in or out of the main content is no change" {
	serve
	line='<p>This sentence is as long as those of the article, and it reads just like them, too.'
	reply / "body=$(article A. | sed "s|<h2>|$line&|")"
	swim --depth 0 "$SITE/"
	reply / "body=$(article A. | sed "s|<footer>|&$line|")"
	again
	has "$(swim-cat --previous | swim-text --main)" 'This sentence'
	lacks "$(swim-cat | swim-text --main)" 'This sentence'
	run -0 swim-diff --main
}

@test "the diff of the bytes turns the previous body into the present one" {
	serve
	reply / type=text/plain "body=$(seq 20 | sed 's/$/\r/')"$'\n'
	swim "$SITE/"
	run -1 swim-cat --previous "$SITE/"
	has "$output" 'no previous version'
	run -0 --separate-stderr swim-cat --previous
	same "$output" ''
	reply / type=text/plain "body=$(seq 2 21 | sed 's/$/\r/')"$'\nend'
	again
	swim-cat --previous --body "$SITE/" >body
	swim-diff --unified | patch --binary body
	swim-cat --body "$SITE/" | cmp - body
}

@test "added and gone pages, redirects, items, controls and binary files each show as text" {
	serve
	page / /gone /new /moved /image /control
	reply /gone $'body=old\n'
	reply /moved status=301 'header=Location: /gone'
	printf 'a\0' >image
	reply /image type=image/png "file=$PWD/image"
	reply /control $'body=<b>1</b>\n'
	swim --links --item b=b --field n=. "$SITE/"
	reply /gone status=404
	reply /new $'body=new\n'
	reply /moved status=302 'header=Location: /new'
	printf 'b\0' >image
	reply /control $'body=<b>2</b>\e[2J\xff\n'
	again
	same "$(changes | sed 's/^Files.*differ$/differ/' | paste -sd'|')" \
		'gone /gone|-old|added /new|+new|changed /moved|-status 301 to /gone|+status 302 to /new|changed /image|differ|changed /control|-<b>1</b>|+<b>2</b>\x1B[2J\xFF'
	same "$(changes --compare items --match control)" $'changed /control\n-b {"n":"1"}\n+b {"n":"2"}'
}

@test "a character that would reverse a title or a link's text is spelled out" {
	serve
	reply / 'body=<title>a&#x202e;b</title><a href=/dead>c&#x2067;d</a>'
	reply /dead status=404
	swim "$SITE/"
	run -1 swim-diff --unified --compare text
	has "$output" $'+a\\xE2\\x80\\xAEb\n+c\\xE2\\x81\\xA7d'
	run -0 swim-ls -o title "$SITE/"
	same "$output" 'a\xE2\x80\xAEb'
	run -0 swim-ls --broken --link-text
	has "$output" 'c\xE2\x81\xA7d'
	run -0 swim-export pages --text
	has "$output" 'a\u202eb'
}

# posted RUN DATA=BODY...: a run in which those POSTs to one URL had those answers.
posted() {
	local each
	for each in "${@:2}"; do
		swim-seed --run "$1" --data "${each%=*}" http://a.test/
		lease --run "$1" | answer | sed "s/\tbody\t/\t${each#*=}\t/" | swim-mark --run "$1"
	done
}

@test "two POSTs to one URL are told apart" {
	posted one a=1 b=2 c=3
	posted two d=4 b=5 a=1
	same "$(swim-diff one two | tr '\t' ' ')" \
		$'added http://a.test/ POST d\nchanged http://a.test/ POST b\ngone http://a.test/ POST c'
}

@test "large files are compared by their digests" {
	for run in one:a two:a three:b; do
		swim-seed --run "${run%:*}" http://a.test/
		lease --run "${run%:*}" | answer 200 "body=omitted&file=/none&size=4&sha256=$(printf %s "${run#*:}" | sha256sum | cut -c1-64)" |
			sed 's/\tbody\t/\t-\t/' | swim-mark --run "${run%:*}"
	done
	swim-seed --run stored http://a.test/
	lease --run stored | answer | sed 's/\tbody\t/\ta\t/' | swim-mark --run stored
	run -0 swim-diff one two
	run -0 swim-diff one stored
	run -1 swim-diff --compare text one three
	same "$output" "changed${TAB}http://a.test/"
}

@test "--compare items says when there are none" {
	serve
	page /
	swim "$SITE/"
	again
	run -0 --separate-stderr swim-diff --compare items
	has "$stderr" 'nothing to compare'
	swim --run with --item p=p --field text=. "$SITE/"
	run -0 swim-diff --compare items with with
	same "$output" ''
}
