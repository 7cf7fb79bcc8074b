#!/usr/bin/env bats
# swim-check on a built site, and --local, which lets any job of swim run on one.
# shellcheck disable=SC2154 # run sets stderr
load ../helpers
load check

@test "each broken link, asset and anchor is printed with its file and line" {
	file index.html '<meta name=robots content=nofollow><link rel=stylesheet href=a.css>' '<a href=gone>one</a>' \
		'<img' ' src=gone.png>' '<a href=b.html#no>x</a><a href=b.html#yes>x</a><a href=index.html>x</a>' \
		'<a href=gone>two</a> <a href="http://">x</a>' '<a href=#self>x</a><a href="/?page=2">x</a>'
	file a.css '@import "b.css";' '' 'p { background: url(no.gif) }'
	file b.css
	file b.html '<p id=yes>'
	file unused.css 'p { background: url(/no.gif) }'
	links sub/orphan.html ../b.html ../gone
	check 1 public/
	same "$output" 'public/index.html:2: 404 /gone
public/index.html:4: 404 /gone.png
public/index.html:5: anchor /b.html#no
public/index.html:6: 404 /gone
public/index.html:6: invalid-link http://
public/index.html:7: anchor /#self
public/a.css:3: 404 /no.gif
public/sub/orphan.html:2: 404 /gone
public/unused.css:1: 404 /no.gif'
	has "$stderr" '2 pages link to /gone (404)'
	has "$stderr" '9 broken links in 3 pages'
	same "$(find . -type f ! -path './public/*')$(ls tmp)" ''

	check 1 --format jsonl public
	same "${lines[3]}" '{"file":"public/index.html","line":6,"cause":"404","url":"/gone","target":"/gone","text":"two"}'
	check 1 --format tsv public
	same "${lines[0]} ${lines[1]}" "$(record file line cause url target text) $(record public/index.html 2 404 /gone /gone one)"
}

@test "what a static host serves raises no alarm, and another letter case does" {
	links index.html dir dir/ 'dir?a=1#x' dir/index.html page page.html#x 'page?q=1' old/ 'a b.html' a%20b café.html caf%c3%a9 \
		100%25.html 'q%3F%23.html' 'a,b(1).html' big.mp4#t=5 v1.2 both same.html mailto:a@b.test '#top' '' dir//index.html \
		https://example.org/docs/page http://www.example.org/docs/dir https://example.org/docs https://example.org/other
	for name in dir/index.html page.html old/index.htm 'a b.html' café.html 100%.html 'q?#.html' 'a,b(1).html' v1.2.html both.html both/x.html; do
		file "$name" '<p id=x>'
	done
	truncate -s 300M public/big.mp4
	ln -s page.html public/same.html
	check 0 --base https://example.org/docs public
	same "$output" ''
	has "$stderr" '2 URLs outside the site'
	check 0 public

	links wrong.html Page.html DIR/ page.html/ both/ dir%2Findex.html page.html%00 https://example.org/docs/gone
	check 1 --base https://example.org/docs/ public
	same "$(cut -d' ' -f2- <<<"$output" | sed 's|404 https://example.org/docs/||' | xargs)" \
		'Page.html DIR/ page.html/ both/ dir%2Findex.html page.html%00 gone'
}

@test "--sitemaps reads the folder's sitemap, and does not ask the host of --base" {
	serve
	links index.html ./
	check 0 --sitemaps --base "$SITE/docs/" public
	file sitemap.xml '<urlset>' "<url><loc>$SITE/docs/gone</loc></url></urlset>"
	check 1 -d swim.db --sitemaps --base "$SITE/docs/" public
	same "$output" "public/sitemap.xml:2: 404 $SITE/docs/gone"
	rm public/sitemap.xml
	check 0 -d swim.db --sitemaps --base "$SITE/docs/" public
	same "$(requests)" ''
}

@test "it needs no stdin" {
	links index.html gone
	run -1 timeout 20 sh -c 'swim-check public <&-'
	has "$output" 'public/index.html:1: 404 /gone'
}

@test "no link reads anything above the folder" {
	mkdir public-not
	echo '<a href=read>secret</a>' | tee secret.html >public-not/index.html
	links index.html ../secret.html %2e%2e/secret.html ..%2fsecret.html '..\secret.html' out.html up/secret.html twin/ pipe "/.//$PWD/secret.html"
	ln -s ../secret.html public/out.html
	ln -s .. public/up
	ln -s ../public-not public/twin
	mkfifo public/pipe
	check 1 public
	same "$(cut -d' ' -f1,2 <<<"$output" | xargs)" "$(echo public/index.html:{1..9}:\ 404)"
	has "$stderr" 'count as missing: 3'
}

@test "it exits 2 when it cannot check" {
	check 2
	check 2 public
	has "$stderr" 'cannot read public: No such file'
	file a.css
	check 2 public
	has "$stderr" 'public has no HTML file'
	links a.html a.html
	check 2 public https://a.test/
	check 2 /dev/null
	check 2 --base 'ftp://a.test/' public
	check 2 --accept-status x public
	check 2 --older-than 1d public
	check 0 public
	same "$(ls tmp)" ''
}

@test "an ignore file works as people save it, and a bad pattern is refused with its line" {
	links index.html drafts/a 'index.html#no' café.pdf kept
	links drafts/b.html ../kept
	printf '\xef\xbb\xbf^/drafts/\r\n\r\n# (a comment\r\n  #no$  \r\n html#no$ # why\r\ncafé\r\n^https?://' >ignore
	check 1 --exclude-from ignore public
	same "$output" $'public/index.html:4: 404 /kept\npublic/drafts/b.html:1: 404 /kept'
	has "$stderr" '3 URLs excluded or accepted'
	check 0 --exclude-from ignore --exclude kept public
	printf '# one\r\rfine\r(open\r' >ignore
	check 2 --exclude-from ignore public
	has "$stderr" "ignore:4: bad pattern '(open'"
	iconv -t UTF-16 <<<drafts >ignore
	check 2 --exclude-from ignore public
	has "$stderr" UTF-16
	check 2 --exclude-from none public
}

@test "an ignore file may have thousands of patterns" {
	links index.html 5000 5001
	seq -f '^/%g$' 5000 >ignore
	check 1 --exclude-from ignore public
	same "$output" 'public/index.html:2: 404 /5001'
}

@test "--local answers from a folder, with no robots.txt and no rate, and leaves the rest to the network" {
	serve
	page /outside
	file robots.txt 'User-agent: *' 'Disallow: /'
	file dir/index.html '<title>Dir</title>'
	file a.PNG x
	mkdir other && echo other >other/b.txt
	printf '%s\n' "$SITE"/{docs/{'dir?q',dir/,a.PNG,none,deep/b.txt},docsx,outside} |
		swim-fetch --local "$SITE/docs=public" --local "$SITE/docs/deep/=other" --type 'text/*' | sort -k3,3 >out
	same "$(cut -f7,8,10 out | head -5 | xargs)" \
		'200 image/png - 200 text/plain othern 200 text/html <title>Dir</title>n 301 - - 404 - -'
	has "$(<out)" "Location: $SITE/docs/dir/?q"
	requested /docsx /outside
	run -2 swim-fetch --local public </dev/null
	run -2 swim-fetch --local "$SITE=none" </dev/null
	has "$output" 'cannot read the folder none'
}

@test "swim scrapes a folder, and its limits on size hold there" {
	links index.html {1..40} large.zip
	for n in {1..40}; do file "$n.html" "<h1>Page $n</h1>"; done
	seq 9999 >public/large.zip
	swim --local https://example.org/=public --rate 0.01 --max-size 10K --large-files big --links --item page --field title=h1 https://example.org/
	same "$(swim-export items | jq -r .title | grep -c Page)" 40
	cmp big/*.zip public/large.zip
	same "$(swim-fetch --local example.org=public --max-size 10K <<<example.org/large.zip | grep -o 'error=[a-z-]*')" error=too-large
}

@test "a run remembers its folder, wherever it is resumed, and finds the folder's sitemap" {
	links index.html /
	file sitemap.xml '<urlset><url><loc>https://example.org/lost</loc></url></urlset>'
	swim --sitemaps --local https://example.org/=public https://example.org/
	links lost.html /
	cd public
	swim -d ../swim.db --again
	same "$(swim-ls -d ../swim.db -o status https://example.org/lost)" 200
}
