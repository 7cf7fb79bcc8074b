#!/usr/bin/env bats
# swim-export pages --format markdown, and --unique.
# shellcheck disable=SC2154 # run sets $stderr
load ../helpers
load ../extract/extract

# at PATH BODY [FIELD=VALUE...]: prints a page of http://h, as page_of takes it.
at() {
	page_of "$2" id=- "url=http://h$1" "${@:3}"
}

# exports STATUS [OPTION...]
exports() {
	run "-$1" --separate-stderr swim-export pages --format markdown --folder md "${@:2}"
	stderr=${stderr//swim-export: /}
}

files() {
	find md -name '*.md' -printf '%P\n' | sed 's|^[^/]*/||' | LC_ALL=C sort | xargs
}

@test "each 2xx page with text has a file, named as in a mirror, and links between them are relative" {
	{
		at / '<title>Home</title><a href="/a/b.html#x">b</a> <a href=/old>old</a> <a href="/q?a=(1)">q</a> <a href=#top>top</a>
			<a href=/empty>empty</a> <a href=/missing>missing</a> <img alt=i src=/i.png>'
		at /a/b.html '<html lang=de><meta name=author content=Ann><a href=../>up</a> <a href=/notes.txt>notes</a>'
		at /old '' status=301 'headers=Location: /a/b.html#y'
		at '/q?a=(1)' q
		at /notes.txt notes type=text/plain
		at /empty '<p>'
		at /missing 'not found' status=404
		at /i.png png type=image/png
	} | swim-mark
	exports 0
	same "$(files)" 'a/b.md index.md notes.txt.md q@a=(1).md'
	has "$output" "$(record http://h/a/b.html h/a/b.md)"
	same "$stderr" $'left out 2 pages with no text\n1 page has no text without --convert: 1 image/png'
	same "$(cmark-gfm md/h/index.md | grep -oE '(href|src)="[^"]*' | cut -d'"' -f2 | xargs)" \
		'a/b.md#x a/b.md#y q@a=%281%29.md #top http://h/empty http://h/missing http://h/i.png'
	same "$(<md/h/a/b.md)" '---
url: "http://h/a/b.html"
title: ""
author: "Ann"
language: "de"
---

[up](../index.md) [notes](../notes.txt.md)'
}

@test "a YAML reader gets back any title" {
	titles=('a: b # c' '"q" \\\\ '"'s'" '--- null' '- [x] {y} &a *b !c |' 'no' '\x7F\x1B\xC2\x85\xC2\x9F\xE2\x80\xA8\xEF\xBF\xBE\xEF\xBB\xBFé😀' '\xFFx')
	for n in "${!titles[@]}"; do at "/$n" "<title>${titles[n]}</title>text"; done | swim-mark
	exports 0
	swim-export pages --text >table
	/usr/bin/python3 - <<-'END'
		import json, yaml
		pages = [json.loads(line) for line in open("table", "rb")]
		assert len(pages) == 7
		for n, page in enumerate(pages):
		    _, front, text = open(f"md/h/{n}.md", "rb").read().split(b"---\n")
		    assert yaml.safe_load(front) == {"url": page["url"], "title": page["title"]}, front
		    assert text == b"\ntext\n"
	END
}

@test "exporting again keeps names, writes what changed, and removes only swim's files of gone pages" {
	serve
	page / /a /A /edited /sub/gone /kept /down
	for path in /a /A /edited /sub/gone /kept /down; do reply $path "body=text of $path"; done
	swim -q --tries 1 "$SITE/"
	exports 0
	first=$output dir=md/127.0.0.1+$PORT
	echo mine >>"$dir/kept.md"
	echo mine >"$dir/notes.md"
	find md -type f -exec touch -d 2001-01-01 {} +
	for path in /a /sub/gone /kept; do reply $path status=404; done
	reply /edited body=new
	reply /down status=500
	swim-redo --older-than 0
	swim -q
	exports 0
	same "$(comm -13 <(sort <<<"$first") <(sort <<<"$output"))" ''
	has "$stderr" $'removed 2 files of pages that are gone or left out\nkept 1 file of pages that are gone, for having been edited'
	same "$(files | sed 's/~[0-9a-f]*/~/')" 'A~.md down.md edited.md index.md kept.md notes.md'
	[ ! -e "$dir/sub" ]
	same "$(find md -name '*.md' -newermt 2002-01-01 -printf '%f\n' | sort | xargs)" 'edited.md index.md'

	exports 0 --match edited
	has "$stderr" 'kept 3 files of an earlier export that this one does not renew'
	at /x other | swim-mark -d other.db
	exports 0 -d other.db
	has "$stderr" 'kept 4 files'
	has "$(files)" 'down.md edited.md index.md kept.md notes.md x.md'
}

@test "a file that swim did not write is never touched, and nothing is written outside the folder" {
	{ at /a '<a href=/b>b</a>' && at /b b && at /c c && at /out/d d && at /..%2F..%2Fe e; } | swim-mark
	mkdir -p md/h outside
	echo mine | tee md/h/b.md >outside/c
	ln -s ../../outside/c md/h/c.md
	ln -s ../../outside md/h/out
	exports 1
	has "$stderr" "'out' is a file or a symbolic link"
	has "$stderr" 'gave another name to 2 files'
	same "$(cat md/h/b.md outside/* | xargs) $(echo ./*/)" 'mine mine ./md/ ./outside/'
	same "$(tail -1 md/h/a.md)" "[b]($(basename md/h/b~*.md))"

	rm md/h/out
	echo edited >md/h/a.md
	exports 1
	same "$stderr" 'http://h/a: md/h/a.md has been edited, and is left as it is; move it away to have it written'
	same "$(<md/h/a.md)" edited
	rm md/h/a.md
	exports 0
	same "$stderr" ''
}

@test "an export that is killed at any file leaves files that the next one knows for its own" {
	for n in 1 2 3 4 5 6 7; do
		for path in a b; do at /$path "version $n" "meta=archived=1&time=$n"; done | swim-mark
		strace -o /dev/null -e "inject=renameat,renameat2:signal=KILL:when=$((n % 5 + 1))" \
			env ASAN_OPTIONS=detect_leaks=0 swim-export pages --format markdown --folder md >/dev/null || true
	done
	exports 0
	same "$stderr $(files) $(tail -qn1 md/h/*.md | xargs)" ' a.md b.md version 7 version 7'
}

@test "--unique leaves out pages with no text, another canonical URL or another's text" {
	{
		at / '<a href=/print>print</a> <a href=/copy>copy</a>'
		at /copy 'story <a href=#x>x</a>'
		at /print '<link rel=canonical href=/moved>printed story'
		at /moved '' status=301 'headers=Location: /story'
		at /story '<link rel=canonical href=/story>story <a href=#x>x</a>'
		at /by-header other 'headers=Link: </print>; rel=canonical'
		at /orphan '<link rel=canonical href=/nowhere>orphan'
		at /ping '<link rel=canonical href=/pong>ping'
		at /pong '<link rel=canonical href=/ping>pong'
	} | swim-mark
	run -0 --separate-stderr swim-export pages --unique --text
	same "$(jq -r '.url[8:]' <<<"$output" | xargs)" '/ /story /orphan /ping /pong'
	same "${stderr//swim-export: /}" 'left out 1 page with no text
left out 2 pages whose canonical URL is exported
left out 1 page with the same text as another'
	run -0 --separate-stderr swim-export pages --unique --match print
	same "$(jq -r .url <<<"$output")" http://h/print
	exports 0
	exports 0 --unique
	same "$(files) $(tail -1 md/h/index.md)" 'index.md orphan.md ping.md pong.md story.md [print](story.md) [copy](story.md)'
	run -2 swim-export links --unique
}

@test "a converter runs once for each page, and one that fails costs only its own" {
	serve
	page / /a.pdf /b.pdf /large.pdf
	for name in a b; do reply /$name.pdf type=application/pdf "body=$name"; done
	seq 30000 >large
	reply /large.pdf type=application/pdf "file=$PWD/large"
	swim -q --max-size 100K --large-files big "$SITE/"
	exports 0 --convert 'application/pdf=echo >>runs; tail -1 | tr ab AB'
	same "$(wc -l <runs) $(grep -hx '[AB0-9]\+' md/*/*.pdf.md | xargs)" '3 A B 30000'
	has "$(cat md/*/index.md)" '(a.pdf.md)'
	exports 1 --convert 'application/pdf=grep -v b'
	has "$stderr" "$SITE/b.pdf: --convert:"
	same "$(grep -hx '[abAB]' md/*/[ab].pdf.md | xargs)" 'a B'
}

@test "a link to a fragment lands on its heading, or on an anchor where there is none" {
	{
		at / '<a href=/b#whats-new>1</a> <a href=/b#id2>2</a> <a href=/b#setup>3</a> <a href=/b#%C3%BC>4</a>
			<a href=/b#old-style>5</a> <a href=/b#kettle.boil>6</a> <a href=/b#L2>7</a> <a href=/b#none>8</a>'
		at /b '<h2 id=whats-new>What&rsquo;s new in <code>2.0</code>?</h2><section id=setup><h2>Setup</h2></section>
			<span id=id2></span><h2>Setup</h2><h2>Über uns<a id=ü href=#ü>¶</a></h2><h3><a name=old-style></a>Old &amp; new</h3>
			<dl><dt id=kettle.boil>boil()<dd id=unused>Boils. <a href=#id2>Up</a></dl><pre>a<span id=L2>b</span></pre>'
	} | swim-mark
	exports 0
	same "$(grep -o '(b.md#[^)]*' md/h/index.md | cut -d'#' -f2 | xargs)" \
		'whats-new-in-20 setup-1 setup %C3%BCber-uns old--new kettle.boil L2 none'
	same "$(grep -E '<a|Up' md/h/b.md)" '<a id="kettle.boil"></a>**boil()**
Boils. [Up](#setup-1)
<a id="L2"></a>'
}

@test "a link through a page that is only a refresh leads to its target" {
	{
		at / '<a href=/old#x>1</a> <a href=/older>2</a> <a href=/header>3</a> <a href=/away>4</a> <a href=/slow>5</a> <a href=/loop>6</a>'
		at /new '<h1 id=x>New</h1><h2 id=y>Part</h2>'
		at /old '<meta http-equiv=refresh content="0; url=new">'
		at /older '' status=301 'headers=Location: /oldest'
		at /oldest '<meta http-equiv=Refresh content="1;URL=/old#y"><p>Redirecting to <a href=/old>a page</a>.'
		at /header '' 'headers=Refresh: 0; url=/new'
		at /away '<meta http-equiv=refresh content="0; url=http://other/">'
		at /slow '<meta http-equiv=refresh content="600; url=/new">Your session ends in ten minutes.'
		at /loop '<meta http-equiv=refresh content="0; url=/loop">'
	} | swim-mark
	exports 0
	same "$(files)" 'index.md new.md slow.md'
	same "$(tail -1 md/h/index.md)" '[1](new.md#new) [2](new.md#part) [3](new.md) [4](http://h/away) [5](slow.md) [6](http://h/loop)'
	has "$stderr" 'left out 3 pages with nothing but a refresh to another'
}

@test "llms.txt lists the folder's pages, also those that this export did not select" {
	{
		at / '<title>Kettle</title><meta name=description content="Boils water.">home'
		at '/a b' '<title>[x] "y" \ *z*</title>a'
		at /c c
	} | swim-mark
	exports 0
	expected='# Kettle

> Boils water.

## Pages

- [Kettle](h/index.md): Boils water.
- [\[x\] "y" \\ \*z\*](h/a%20b.md)'
	same "$(<md/llms.txt)" "$expected"$'\n- [http://h/c](h/c.md)'
	rm md/h/c.md
	exports 0 --match /a
	same "$(<md/llms.txt)" "$expected"
	rm -r md && mkdir md && echo mine >md/llms.txt
	exports 0
	has "$stderr" 'md/llms.txt is left as it is'
	same "$(<md/llms.txt)" mine
}

@test "a folder that gets no page at all says so" {
	serve
	run swim -q "$SITE/"
	run -0 swim-export pages --format markdown --folder text
	has "$output" 'no 2xx page is selected'
}
