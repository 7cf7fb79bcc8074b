#!/usr/bin/env bats
# --convert, and the count of pages that have no text.
# shellcheck disable=SC2016,SC2154 # the commands expand these; run sets $stderr
load ../helpers

# pages TYPE:BODY...: writes their records to the file "pages".
pages() {
	local each
	for each; do record page - "http://a.test/${each#*:}" - - - 200 "${each%%:*}" - "${each#*:}" .; done >pages
}

texts() {
	jq -c .text <<<"$output" | paste -sd' '
}

@test "pages without text are counted by type" {
	pages image/png:a application/pdf:b application/pdf:c text/html:d
	run -0 --separate-stderr swim-text <pages
	same "$stderr" 'swim-text: 3 pages have no text without --convert: 2 application/pdf, 1 image/png'
}

@test "a converter gets the body and the URL, and what it prints is text" {
	pages application/pdf:a image/png:b image/gif:c text/html:d
	run -0 --separate-stderr swim-text --convert 'Application/PDF=X=1 tr a-z A-Z' --convert 'image/gif=printf "\377"' \
		--convert '*/*=printf %s "$SWIM_URL"' <pages
	same "$(texts)|$stderr" '"A" "http://a.test/b" "�" "d"|'
	run -0 swim-text --markdown --convert '*/*=echo "# <b>"' <pages
	has "$(texts)" '"```\n# <b>\n```"'
}

@test "a converter that fails, hangs or floods is reported with its page, and the rest go on" {
	pages a/fails:1 a/hangs:2 a/floods:3 a/missing:4 a/works:5
	run -1 --separate-stderr swim-text --exec-time 2 --convert a/fails=false --convert 'a/hangs=echo part; sleep 60' \
		--convert a/floods=yes --convert a/missing=./no-such-program --convert a/works=cat <pages
	same "$(texts)" 'null null null null "5"'
	has "$stderr" 'http://a.test/1: --convert: the command exited with status 1'
	has "$stderr" 'http://a.test/2: --convert: the command took longer than --exec-time'
	has "$stderr" 'http://a.test/3: --convert: the command printed more than 32 MiB'
	has "$stderr" 'http://a.test/4: --convert: the command exited with status 127'
}

@test "--convert needs a type and a command" {
	for value in pdftotext 'pdf=pdftotext - -' application/pdf=; do
		run -2 swim-text --convert "$value"
		has "$output" 'takes a media type and a command'
	done
}

@test "pdftotext gives a PDF's text to swim-export, and its changes to swim-diff" {
	pdf() {
		printf '%%PDF-1.4\n%%%s\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Count 1/Kids[3 0 R]>>endobj\n' "$2"
		echo '3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 99]/Contents 4 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj'
		printf '4 0 obj<</Length 35>>stream\nBT /F 9 Tf 9 9 Td (%s) Tj ET\nendstream endobj\ntrailer<</Root 1 0 R>>\n' "$1"
	}
	convert=(--convert 'application/pdf=pdftotext -q - -')
	serve
	reply /a.pdf type=application/pdf "body=$(pdf 'Price: 10' one)"
	swim -q "$SITE/a.pdf"
	run -0 swim-export pages "${convert[@]}"
	has "$(texts)" '"Price: 10'
	reply /a.pdf type=application/pdf "body=$(pdf 'Price: 10' two)"
	swim -q --again
	run -0 swim-diff "${convert[@]}"
	reply /a.pdf type=application/pdf "body=$(pdf 'Price: 12' two)"
	swim -q --again
	run -1 swim-diff --unified "${convert[@]}"
	has "$output" $'-Price: 10\n+Price: 12'
}
