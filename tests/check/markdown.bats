#!/usr/bin/env bats
# swim-check on a repository's Markdown.
# shellcheck disable=SC2154,SC2016 # run sets stderr, and the backticks are Markdown's
load ../helpers
load check

@test "links, images, references and HTML are checked, and nothing in code or front matter" {
	write README.md '---' 'see: "[no](front.md)"' '---' '[a](nope.md) `[no](code.md)` [fine](stray.html)' '' \
		'![b](no.png) [c *d*][ref] <img' 'src="raw.png">' '' '```' '[no](fence.md)' '```' '    [no](indented.md)' '' \
		'[ref]: <no such.md>' '<!-- [no](comment.md) -->' '' 'A <textarea> hides [nothing](after.md).' \
		'[e](C:\x.png) [f](a\b.md) <ann@example.org> https://example.org/'
	write stray.html
	write a/b.md
	check 1 .
	same "$output" './README.md:4: 404 /nope.md
./README.md:6: 404 /no.png
./README.md:6: 404 /no%20such.md
./README.md:7: 404 /raw.png
./README.md:17: 404 /after.md
./README.md:18: invalid-link C:\\x.png
./README.md:18: 404 /a%5Cb.md'
	has "$stderr" '7 broken links in 3 pages'
	has "$stderr" '1 URL outside the site, which --check-external checks; 1 link for other programs'
	check 1 --format tsv README.md
	same "${lines[3]}" "$(record README.md 6 404 /no%20such.md /no%20such.md 'c d')"
}

@test "each link is given its own line, whatever stands before it and however lines end" {
	python3 "$ROOT/tests/check/random_markdown.py" 60
	check 1 .
	same "$(sort -u <<<"$output" | sed -E 's|.*:([0-9]+): 404 /line-\1$|right|' | sort | uniq -c | xargs)" "$(<count) right"
}

@test "anchors are those that GitHub gives to headings, and explicit ids" {
	write to.md '# Größe & `Co.` (*v1*_2)!' '## Twice' '## Twice' '## Twice-1' '# ![logo](to.md) 日本語 ΟΔΟΣ' 'Under' '---' \
		'<h2 align=center>Raw <b>one</b></h2>' '' '### Own {#mine}' '<a name=Named></a>' '```' '# Code' '```'
	good=(größe--co-v1_2 gr%C3%B6%C3%9Fe--co-v1_2 twice TWICE twice-1 twice-1-1 -日本語-οδος under raw-one mine named user-content-twice readme)
	printf '[a](to.md#%s)\n' "${good[@]}" twice-2 code grosse /twice >README.md
	iconv -t UTF-16 to.md >wide.md
	echo '[a](wide.md#twice-1) [b](to.md?plain=1#L3) [c](to.md?x#no) [d](#own)' >>README.md
	check 1 README.md
	same "$(causes)" 'anchor /to.md#twice-2,anchor /to.md#code,anchor /to.md#grosse,anchor /to.md#/twice,anchor /to.md?x#no,anchor /README.md#own'
}

@test "a link may lead to any file or folder of the repository, and to nothing above it" {
	write secret.md '# Secret'
	write repo/.git
	write repo/src/main.c
	write repo/lib/README.md '# Lib' '[not named](gone.md)'
	write repo/LICENSE
	ln -s ../secret.md repo/out.md
	write repo/docs/a.md '[a](../src) [b](/src/main.c#L3) [c](../lib#lib) [d](/lib/) [e](..) [f](../../../issues/1)' \
		'[g](../../secret.md)' '[h](../out.md)' '[i](../../LICENSE)' '[j](a)' '[k](../lib/#no)' '[l](../src/#no)' '[m](../license)'
	cd repo/docs
	check 1 a.md
	same "$(cut -d' ' -f1,2 <<<"$output" | xargs)" "$(echo a.md:{2..5}:\ 404 a.md:{6,7}:\ anchor a.md:8:\ 404)"
	check 2 ../out.md
	check 1 --format github .
	has "${lines[0]}" '::error file=docs/a.md,line=2,'
}

@test "what is passed over is counted by kind, and a built site in a project has its own top" {
	for name in README.md .github/a.md node_modules/a/b.md .cache/a.md docs/a.mdx docs/b.rst site/copy.md; do
		write "$name" '[a](gone)'
	done
	write site/index.html '<a href=/copy.md></a><a href=/README.md></a>'
	check 1 .
	same "$(cut -d: -f1,3 <<<"$output" | xargs)" './site/index.html: 404 /README.md ./.github/a.md: 404 /.github/gone ./README.md: 404 /gone'
	has "$stderr" 'start with a dot are passed over: 2'
	has "$stderr" 'in a built site are passed over unless they are named: 1'
	has "$stderr" '.rst are not read: 2'
	check 1 site/copy.md site/copy.md
	same "$output" 'site/copy.md:1: 404 /site/gone'
	check 2 docs
	check 2 --base /docs/ README.md
}

@test "an index.html at the top of a repository hides none of its Markdown" {
	write .git/HEAD
	for name in a.md docs/README.md docs/b/c.md dist/copy.md; do write "$name" '[a](/gone)'; done
	touch {.,dist}/index.html
	check 1 .
	same "$(cut -d: -f1 <<<"$output" | xargs)" './a.md ./docs/README.md ./docs/b/c.md'
	lacks "$stderr" 'start with a dot'
}

@test "a demo that loads the project's files is a part of it, unless it is named" {
	write .git
	write 'dist/my app.js'
	write demo/index.html '<script src="../dist/my%20app.js?v=1"></script><img src=gone.png>'
	for operand in . demo/index.html; do
		check 1 $operand
		same "$(causes)" '404 /demo/gone.png'
		has "$stderr" 'not taken for built sites: 1'
	done
	check 1 demo
	same "$(causes)" '404 /dist/my%20app.js?v=1,404 /gone.png'
}

@test "a folder with nothing to check is refused, whatever stands beside it" {
	write README.md
	mkdir public
	check 0 README.md . .
	check 2 README.md public
	has "$stderr" 'public has no HTML file'
}

@test "-d takes the same repository when its first file has become only a link's target" {
	write a.md
	write b.md '[a](a.md)'
	for name in a.md b.md b.md a.md a.md; do check 0 -d swim.db $name; done
}

@test "only the named files' links are requested, and -d follows a change of files and operands" {
	serve
	page /named
	write a.md "[a](b.md#b) <$SITE/named>"
	write b.md '# B' "<$SITE/other> [gone](gone.md)"
	check 0 -d swim.db --check-external a.md
	requested /named
	write b.md '# C'
	check 1 -d swim.db a.md b.md
	same "$output" 'a.md:1: anchor /b.md#b'
	same "$(swim-report --format tsv | cut -f1 | grep -v 'largest\|slowest\|skipped' | xargs)" 'finding new broken-anchor'
	check 0 -d swim.db b.md
}
