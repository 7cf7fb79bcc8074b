#!/usr/bin/env bats
# swim-text and swim-fetch with URLs and files as operands.
# shellcheck disable=SC2154 # run sets $stderr
load ../helpers

@test "a URL's text is printed alone, after its redirects, with no database" {
	serve
	reply /old status=301 'header=Location: /docs/new'
	reply /docs/new 'body=<nav><a href=/>Home</a></nav><main><h1>Title</h1><p>See <a href=next>this</a>.</main>'
	run -0 --separate-stderr swim-text --main --markdown -H 'X-Key: k' -u ann:pw -A tester "$SITE/old#part"
	same "$output$stderr$(ls)" "# Title"$'\n\n'"See [this]($SITE/docs/next)."
	same "$(for name in X-Key Authorization User-Agent; do header_sent /docs/new $name; done | xargs)" 'k Basic YW5uOnB3 tester'
}

@test "a page that cannot be had prints its cause and no text, and the others come in order" {
	serve
	reply /robots.txt type=text/plain $'body=User-agent: *\nDisallow: /private'
	reply /slow body=first delay=0.2
	reply /gone status=404 'body=Sorry, not found'
	reply /dead hangup
	reply /a.pdf type=application/pdf body=%PDF
	reply /moved 'body=<meta http-equiv=refresh content="0;url=/slow">Redirecting'
	reply /shell 'body=<div id=app></div><script src=app.js></script>'
	reply /quick body=last
	run -1 --separate-stderr swim-text "$SITE"/{slow,gone,dead,private,a.pdf,moved,shell,quick}
	same "$output" $'first\n\nlast'
	for cause in 'gone: status 404' 'dead: Empty reply' 'private: robots.txt' 'a.pdf: it has no text' 'moved: it is only a refresh to /slow' 'shell: it has no text'; do
		has "$stderr" "swim-text: $SITE/$cause"
	done
	run -2 swim-text ftp://h/
	run -2 swim-text "$SITE/quick"$'\n'"$SITE/slow"
}

@test "a file is HTML, or what its extension says, or records" {
	echo '<h1>A</h1><a href=b>b</a>' | tee a.html >page
	printf '# Notes\n\n*as is*\n' >notes.md
	run -0 swim-text --markdown --base http://h/d/ a.html notes.md - <page
	same "$output" $'# A\n\n[b](http://h/d/b)\n\n# Notes\n\n*as is*\n\n# A\n\n[b](http://h/d/b)'
	record page - http://h/ - - - 200 text/html - '<p>text' . >pages.tsv
	same "$(swim-text pages.tsv | jq -r .text)" text
	echo '<hr>open' >rule.xhtml
	same "$(swim-text --markdown rule.xhtml)" $'***\n\nopen'
	mkdir folder
	run -1 --separate-stderr swim-text missing.html docs/missing.html README.md folder page
	same "$output" $'A\nb'
	same "$(cut -d: -f2,3 <<<"$stderr" | xargs)" 'missing.html: No such file or directory docs/missing.html: No such file or directory README.md: No such file or directory folder: Is a directory'
}

@test "swim-fetch takes URLs in place of stdin" {
	serve
	page '*'
	echo "$SITE/unread" | swim-fetch "$SITE/a" "$SITE/b" >out
	same "$(grep -c ^page out)" 2
	requested /a /b
	run -2 swim-fetch "$SITE/c" 'not a URL'
	requested /a /b
}

@test "cookies that libcurl would cut off fail the request, and a smaller set goes whole" {
	serve
	page '*'
	cookie() { record 127.0.0.1 FALSE "$1" FALSE 0 "$2" "$(printf "%0$3d" 0)"; }
	{ cookie / a 3000 && cookie / b 3000 && cookie /all c 3000 && cookie / sid 8; } >jar
	run -1 swim-text -b jar "$SITE/all" "$SITE/some"
	has "$output" "$SITE/all: its 4 cookies have 9026 bytes; libcurl sends at most"
	requested /some
	same "$(header_sent /some Cookie | tr -d 0 | tr ' ' '\n' | tr -d ';' | sort | xargs)" 'a= b= sid='
	for n in {1..151}; do cookie /all "n$n" 1; done >many
	has "$(swim-fetch -b many "$SITE/all")" error=too-large
	cookie / name 5000 >huge
	run -2 swim-fetch -b huge "$SITE/some"
	has "$output" 'huge: line 1: a cookie has 5004 bytes'
}
