#!/usr/bin/env bats
# swim-export pages --format files.
load ../helpers

# crawl PATH...: fetches these, each with its path as its body.
crawl() {
	local path
	serve
	for path; do reply "$path" type=text/plain "body=$path"; done
	swim --depth 0 "${@/#/$SITE}"
	HOST=${SITE#http://}
}

export_files() {
	swim-export pages --format files --folder "$1"
}

@test "a static site comes out as it is on disk" {
	mkdir -p site/docs
	echo '<a href=index.html></a><a href="a b é.html"></a><a href=docs/></a><a href=LICENSE?v=2></a>
		<a href=100%25.bin></a><a href=missing></a><a href=docs></a>' >site/index.html
	echo docs >site/docs/index.html
	echo text | tee site/LICENSE >'site/a b é.html'
	head -c 9000 "$BUILD/bin/swim" >site/100%.bin
	serve
	reply / "file=$PWD/site/index.html"
	reply /index.html "file=$PWD/site/index.html"
	reply /a%20b%20%C3%A9.html "file=$PWD/site/LICENSE"
	reply /docs/ "file=$PWD/site/docs/index.html"
	reply /docs status=301 'header=Location: /docs/'
	reply '/LICENSE?v=2' "file=$PWD/site/LICENSE"
	reply /100%25.bin type=application/octet-stream "file=$PWD/site/100%.bin"
	swim "$SITE/"
	export_files out/deep
	diff -r site "out/deep/${SITE#http://}"
}

@test "every page gets a file of its own inside the folder, and the same one next time" {
	local long deep url path
	long=$(printf '%%C3%%A9%.0s' {1..200}) deep=$(seq -s/ 1500)
	crawl /a /a/b /a/ /a/index.html /a/index.html/c '/q?x=1' '/q?x=2/../../..' '/q%3Fx=1' /q //d /%25/d \
		/..%2F..%2F..%2Fescape /%2E%2E%2F/e /s%2Ft /s%252Ft /n%00%0A%1B%FF \
		"/${long}1.html" "/${long}2.html" "/$long/f" "/$deep"
	export_files box/out >list.tsv
	same "$(wc -l <list.tsv) $(find box -type f | wc -l) $(ls box)" '20 20 out'
	while IFS=$TAB read -r url path; do
		same "$SITE$(cat "box/out/$path")" "$url"
	done <list.tsv
	has "$(cat list.tsv)" "$(record "$SITE/a/b" "$HOST/a/b")"
	has "$(cat list.tsv)" "$(record "$SITE/q?x=1" "$HOST/q?x=1")"
	same "$(grep -c 'é~[0-9a-f]*\.html$' list.tsv)" 2
	cp -R box/out first
	export_files box/out | cmp - list.tsv
	diff -r first box/out
}

@test "links already in the folder are not written through" {
	crawl /soft /hard /folder/page /last
	mkdir -p outside "out/$HOST"
	echo mine >outside/file
	ln -s "$PWD/outside/file" "out/$HOST/soft"
	ln outside/file "out/$HOST/hard"
	ln -s "$PWD/outside" "out/$HOST/folder"
	run -1 export_files out
	has "$output" "'folder' is a file or a symbolic link"
	same "$(ls outside) $(cat outside/file)" 'file mine'
	same "$(cat "out/$HOST"/{soft,hard,last})" /soft/hard/last
}

@test "a page without its body makes no empty file" {
	serve
	page /
	swim --bodies none "$SITE/"
	run -1 export_files out
	has "$output" 'its body was not kept'
	same "$(find out -type f)" ''
}

@test "no name misleads a terminal or configures a tool" {
	crawl /.git/config /d/.htaccess /repo/HEAD /a%E2%80%AEfdp.exe /.well-known/x
	same "$(export_files out | cut -f2 | cut -d/ -f2- | xargs)" \
		'%2Egit/config d/%2Ehtaccess repo/%48EAD a%E2%80%AEfdp.exe .well-known/x'
}

@test "a large file is read from where it was left, and must still be there" {
	seq 200000 >large
	record page - http://h/big - - "body=omitted&file=$PWD/large&size=$(wc -c <large)&sha256=1" 200 text/plain - - . >big.tsv
	swim-mark <big.tsv
	swim-cat --body http://h/big | cmp - large
	swim-cat --body - <big.tsv | cmp - large
	export_files out
	cmp out/h/big large
	swim-export pages --format mirror --folder copy
	cmp copy/h/big.txt large
	swim-export pages --format warc >big.warc.gz
	python3 "$ROOT/tests/tools/read_warc.py" big.warc.gz got
	cmp got/big large
	same "$(swim-export pages | jq .size)" "$(wc -c <large)"
	echo more >>large
	run -1 export_files out
	has "$output" "its body was in $PWD/large, which has changed since"
}

@test "all the PDFs of a site take two commands" {
	serve
	page / /a.pdf /more /i.png
	page /more '/get?b'
	reply '*' type=application/pdf body=%PDF
	reply /i.png type=image/png body=png
	swim --type application/pdf "$SITE/"
	swim-export pages --type application/pdf --format files --folder pdfs
	same "$(cd pdfs/* && echo *)" 'a.pdf get'
	run -0 --separate-stderr swim-ls --type 'IMAGE/*' --type text/css
	same "$output" "$SITE/i.png"
	same "$(swim-cat --type 'text/*' | wc -l)" 2
	run -2 swim-ls --type pdf
	has "$output" "--type takes media types such as text/html or image/*, not 'pdf'"
}

@test "a gzip file comes out as it was published, however its server labels it" {
	head -c 400000 /dev/urandom | gzip >once
	gzip <once >twice
	echo '<a href=x>x</a>' | gzip >page
	serve
	coded() { reply "$1" "file=$PWD/$2" "type=$3" 'header=Content-Encoding: gzip' "${@:4}"; }
	coded /lib.tar.gz once application/x-tar
	coded /lib.tgz once application/gzip drip=0.01
	coded /rows.csv.gz once text/csv
	coded /get once application/octet-stream 'header=Content-Disposition: attachment; filename=got.gz'
	coded /twice.tar.gz twice application/gzip
	coded /notes.html.gz page text/html
	for options in '' '--bodies wire' '--max-size 1K --large-files big'; do
		rm -rf ./*.db* out copy imported
		# shellcheck disable=SC2086 # several words
		swim --depth 0 $options "$SITE"/{lib.tar.gz,lib.tgz,rows.csv.gz,get,twice.tar.gz,notes.html.gz}
		export_files out
		swim-export pages --format mirror --folder copy
		swim-export pages --format warc | swim-cat --warc - | swim-mark -d imported.db
		swim-export -d imported.db pages --format files --folder imported
		for file in {out,imported}/*/{lib.tar.gz,lib.tgz,rows.csv.gz,got.gz,twice.tar.gz} copy/*/lib.tgz; do
			cmp once "$file"
		done
		same "$(cat out/*/notes.html)" '<a href=x>x</a>'
	done
}

@test "Content-Disposition names a file, within its URL's folder" {
	serve
	n=0
	for value in 'attachment; filename="Annual report.pdf"' 'attachment; filename="Annual report.pdf"' \
		"attachment; filename*=UTF-8''%E2%82%AC.pdf; filename=euro.pdf" 'attachment; filename="../../a;\"b.pdf"' \
		'attachment; filename="..\\.bashrc"' 'inline; FILENAME=own.pdf' "attachment; filename*=ISO-8859-1''%E9.pdf" attachment; do
		reply "/d/get?id=$((++n))" type=application/pdf "body=$n" "header=Content-Disposition: $value"
	done
	reply /d/own.pdf type=application/pdf body=own 'header=Content-Disposition: inline; filename=hash.pdf'
	swim --depth 0 "$SITE/d/get?id="{1..8} "$SITE/d/own.pdf"
	same "$(export_files out | sed 's|.*/d/||; s/~[0-9a-f]*/~/' | paste -sd'|')" \
		'Annual report.pdf|Annual report~.pdf|€.pdf|a;"b.pdf|%2Ebashrc|own~.pdf|é.pdf|get|own.pdf'
	has "$(swim-export pages --format mirror --folder copy)" '/d/Annual report.pdf'
}
