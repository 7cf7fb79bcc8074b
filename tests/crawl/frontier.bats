#!/usr/bin/env bats
# Scope, depth, order and runs. These tests answer jobs themselves, and make no request.
load ../helpers
set -o pipefail

A=http://a.test

@test "the scope is the seed's host, its www twin and either usual port" {
	swim-seed $A/
	visit $A/ http://www.a.test/w https://a.test/s http://a.test:81/ http://sub.a.test/ mailto:x@a.test
	same "$(listed --state pending)" "www.a.test/w https://a.test/s"
	same "$(listed --state skipped -o url,reason,parent,depth)" \
		"a.test:81/:scope:a.test/:1 sub.a.test/:scope:a.test/:1"
}

@test "each wider scope releases what the one before it skipped" {
	swim-seed --scope prefix http://a.co.uk/docs/index.html
	visit http://a.co.uk/docs/index.html x /docs-old/y http://sub.a.co.uk/ http://b.co.uk/
	count=1
	for scope in prefix host domain any; do
		swim-seed --scope $scope </dev/null
		printed=$(swim-ls --state pending | wc -l)
		same "$scope $printed" "$scope $((count++))"
	done
}

@test "a rule given in mid-crawl applies to the queue, and forgetting it releases that" {
	swim-seed $A/
	visit $A/ /keep /print/1 /other
	swim-seed --exclude /print/ --include 'keep|print' </dev/null
	same "$(listed --state skipped -o url,reason)" "a.test/print/1:excluded a.test/other:not-included"
	same "$(lease | cut -f3)" $A/keep
	swim-seed --forget exclude --forget include </dev/null
	same "$(lease | wc -l)" 3
}

@test "a greater depth releases what was too deep" {
	swim-seed --depth 0 $A/
	visit $A/ /a
	swim-status -q
	swim-seed --depth 1 </dev/null
	same "$(lease | cut -f3)" $A/a
}

@test "a shorter path, found late, is passed on to what lies beyond" {
	swim-seed --depth 3 $A/
	visit $A/ /slow /a
	visit $A/a /b
	visit $A/b /c
	visit $A/c /d
	same "$(listed --state skipped -o url,reason)" a.test/d:depth
	visit $A/slow /c
	same "$(listed --why $A/d -o url,depth,state)" \
		"a.test/:0:done a.test/slow:1:done a.test/c:2:done a.test/d:3:pending"
}

@test "--max-pages stops at that many, and a larger one goes on" {
	swim-seed --max-pages 3 $A/
	visit $A/ /1 /2 /3 /4
	lease | answer | swim-mark
	run -1 lease
	same "$(listed -o state)" "done done done skipped skipped"
	swim-seed --max-pages 4 </dev/null
	same "$(lease | cut -f3)" $A/3
}

@test "priority goes first, across hosts too, and then breadth" {
	swim-seed --rate 0 $A/ http://b.test/
	visit $A/ /near /next
	visit $A/next /far '/urgent - priority=5' '/last - priority=-1'
	visit http://b.test/ '/soon - priority=2'
	same "$(lease | cut -f3 | paste -sd' ')" "$A/urgent http://b.test/soon $A/near $A/far $A/last"
}

@test "spellings of one page are one request, under the first spelling" {
	swim-seed --strip-param sid $A/
	visit $A/ '/%7Ex?b=2&a=1#top' '/~x?a=1&b=2' 'HTTP://A.TEST:80/y/../~x?a=1&sid=9&b=2' '/~X?a=1&b=2'
	same "$(listed --state pending)" "a.test/%7Ex?b=2&a=1 a.test/~X?a=1&b=2"
}

@test "traps are skipped with their reason" {
	swim-seed $A/
	visit $A/ /x/x/x/ /x/x/x/x/ "/$(printf '%09000d' 0)"
	same "$(listed -o state,reason)" "done:- pending:queued skipped:repeats skipped:too-long"
}

@test "a redirect keeps depth, handler and arguments, and a seed's widens the scope" {
	swim-seed --handler list --args page=1 $A/
	lease | answer 301 '' 'Location: http://b.test/home' | swim-mark
	same "$(listed http://b.test/home -o depth,handler,args,parent)" "0:list:page=1:a.test/"
	visit http://b.test/home /out
	lease | answer 302 '' 'Location: http://c.test/' | swim-mark
	same "$(listed http://b.test/out http://c.test/ -o state,depth,handler)" "done:1:- skipped:1:-"
}

@test "a chain of redirects ends after twenty" {
	swim-seed $A/0
	for hop in $(seq 21); do lease | answer 302 '' "Location: /$hop" | swim-mark; done
	same "$(listed --state pending,skipped -o url,reason)" a.test/21:redirects
}

@test "a redirect to another spelling of the same page is followed" {
	swim-seed "$A/?b&a"
	lease | answer 301 '' 'Location: /?a&b' | swim-mark
	same "$(lease | cut -f3)" "$A/?a&b"
	lease | answer 301 '' 'Location: /?a&b' | swim-mark
	swim-status -q
}

@test "a named handler replaces none, and between two names the first stays" {
	swim-seed $A/
	run -0 visit $A/ /x '/x author' '/x tag'
	has "$output" "came first with the handler author"
	same "$(listed $A/x -o handler)" author
}

@test "runs are isolated, and a link can seed another" {
	swim-seed $A/
	SWIM_RUN=second swim-seed --depth 0 $A/
	visit $A/ /a '/b - run=third'
	same "$(listed -o url,state)" "a.test/:done a.test/a:pending"
	same "$(listed --run second -o url,state)" "a.test/:pending"
	same "$(listed --run third -o url,depth,parent)" "a.test/b:0:-"
}

@test "swim-drop deletes one run and leaves the others whole" {
	for name in default old; do
		export SWIM_RUN=$name
		swim-seed $A/
		visit $A/ /a
	done
	seq -f "$A/%g" 5000 | swim-seed
	unset SWIM_RUN
	size=$(stat -c %s swim.db)
	swim-drop old
	[ "$(stat -c %s swim.db)" -lt $((size / 2)) ]
	same "$(sqlite3 swim.db 'SELECT DISTINCT run FROM urls; SELECT count(*) FROM links')" $'default\n1'
	printed=$(swim-cat --body $A/)
	same "$printed" body
}

@test "a row in the seed table is a seed, and a bad one keeps its error" {
	swim-seed </dev/null
	sqlite3 swim.db "INSERT INTO seed(url) VALUES ('$A/'), ('ftp://a.test/');
		INSERT INTO seed(url, run, handler, args, tries) VALUES ('$A/x', 'other', 'h', 'a', 1)"
	same "$(lease | cut -f3)" $A/
	same "$(sqlite3 swim.db 'SELECT url FROM seed WHERE error IS NOT NULL')" ftp://a.test/
	lease --run other | answer 500 | swim-mark
	same "$(listed --run other -o handler,args,state)" h:a:failed
}

@test "swim-status counts by state, status and host" {
	swim-seed $A/ http://b.test/
	visit $A/ /a http://c.test/
	lease | grep b.test | answer 404 | swim-mark
	printed=$(swim-status --json | jq -c '[.finished, .pending, .done, .failed, .skipped, .status, .hosts[0].origin]')
	same "$printed" \
		'[false,1,1,1,1,{"200":1,"404":1},"http://a.test"]'
	run -0 swim-status
	has "$output" "status 404  1"
	has "$output" "1         0         1         0         0  $A"
}

@test "swim-status --watch ends when the run does" {
	swim-seed $A/
	start swim-status --watch --json >seen
	eventually test -s seen
	visit $A/
	finish
	same "$status $(jq .finished seen | uniq | paste -sd' ')" "0 false true"
}

@test "swim-seed --priority orders seeds, and changes that of a queued URL" {
	swim-seed --rate 0 http://a.test/{1,2,3}
	swim-seed --priority 5 http://a.test/3
	swim-seed --priority -1 http://a.test/1
	same "$(lease | cut -f3 | paste -sd' ')" "$(echo http://a.test/{3,2,1})"
}

@test "--sitemaps starts from those that robots.txt names, also when it is given later" {
	serve
	reply /robots.txt "body=Sitemap: $SITE/map.xml"
	reply /map.xml type=application/xml "body=<urlset><url><loc>$SITE/unlinked</loc></url></urlset>"
	page '*'
	swim "$SITE/"
	requested /
	swim --sitemaps
	requested / /map.xml /unlinked
	swim --run fresh --sitemaps "$SITE/"
	same "$(asked /unlinked)" 2
}

@test "--scope any tells the fetcher to keep off private addresses, unless they are allowed" {
	swim-seed --scope any http://a.test/
	swim-next >public
	has "$(<public)" public-only=1
	swim-seed --allow-private </dev/null
	swim-next >allowed
	lacks "$(<allowed)" public-only
}

@test "under --scope prefix, any way from /docs into /docs/ makes that the folder" {
	serve
	page '*' /docs/a /blog
	reply '/docs?l=en' status=302 'header=Location: /docs/?l=en'
	for target in /docs/index.html /docs/v2/ '/docs?l=en'; do
		rm -f swim.db*
		reply /docs status=302 "header=Location: $target"
		swim -q --scope prefix "$SITE/docs"
		swim -q --scope domain --depth 0
		swim -q --scope prefix --depth 9
	done
	same "$(asked /docs/a) $(asked /blog)" "3 0"
}

@test "a budget goes to the nearest URLs, however slowly they are found" {
	serve
	page / /quick /moved
	page /quick /deep1 /deep2
	reply /moved status=302 'header=Location: /near' delay=0.5
	page /near
	swim --max-pages 4 "$SITE/"
	requested / /quick /moved /near
}
