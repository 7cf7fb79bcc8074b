#!/usr/bin/env bats
# What makes a request: its data, its being a requisite, a guessed sitemap, a seed's redirect.
load ../helpers
set -o pipefail

A=http://a.test

@test "two POSTs to one URL are two requests, through resume, redo and the views" {
	serve
	reply '*' body=ok
	swim-seed --data page=1 "$SITE/q"
	swim-seed --data-json '{"page":2}' "$SITE/q"
	swim-seed --data page=1 "$SITE/q"
	swim -q --per-host 1 "$SITE/q"
	same "$(header_sent /q :data | paste -sd' ')" 'page=1 {"page":2} -'
	same "$(header_sent /q Content-Type | paste -sd' ')" 'application/x-www-form-urlencoded application/json -'
	same "$(sqlite3 swim.db 'SELECT method, data FROM pages' | paste -sd' ')" 'POST|page=1 POST|{"page":2} GET|'
	swim-redo "$SITE/q"
	swim -q
	same "$(header_sent /q :data | sort | uniq -c | xargs)" '2 - 2 page=1 2 {page:2}'
}

@test "301, 302 and 303 turn a POST into a GET, and 307 and 308 keep it" {
	serve
	reply '*' body=ok
	for code in 301 302 303 307 308; do reply /$code status=$code "header=Location: /to$code"; done
	swim -q --data a=1 "$SITE"/{301,302,303,307,308}
	same "$(for code in 301 302 303 307 308; do header_sent /to$code :data; done | xargs)" "- - - a=1 a=1"
}

@test "data that is too large or malformed is refused, and no text becomes a method or a header" {
	run -2 swim-seed --data "$(printf '%065537d' 0)" $A/
	has "$output" "64 KiB at most"
	run -2 swim-seed --data-json '{a: 1}' $A/
	run -2 swim-seed --data @file $A/
	for meta in method=DELETE 'method=GET&data=1' 'data=1&content-type=a%0D%0AX:1'; do
		run -1 swim-seed <<<"$(record link - $A/ - - "$meta")"
	done
	printed=$(swim-ls)
	same "$printed" ""
}

@test "a requisite is fetched whatever the scope, depth or budget, and leads to no page" {
	serve
	reply /docs/ "body=<link rel=stylesheet href=$OTHER/s.css><img src=/up><img src=/no.png><a href=more>a</a>"
	reply /s.css type=text/css 'body=a { background: url(bg.png) }'
	page /up /docs/hidden
	reply '*' type=image/png body=png
	swim -q --page-requisites --scope prefix --depth 0 --max-pages 1 --exclude no.png "$SITE/docs/"
	requested /docs/ /s.css /bg.png /up
	swim -q --scope host --depth 5 --max-pages 10
	same "$(asked /docs/hidden) $(asked /s.css)" "1 1"
}

@test "a public site's requisite cannot be at a private address" {
	serve
	reply / "body=<img src=$OTHER/secret><img src=//cdn.test:$PORT/secret><img src=/own>"
	reply '*' body=png
	swim -q --page-requisites --rate 0 --resolve "a.test:$PORT:127.0.0.1" --resolve "cdn.test:$PORT:127.0.0.2" "$A:$PORT/"
	requested / /own
	same "$(listed --state skipped -o reason)" "private private"
}

@test "--sitemaps reads /sitemap.xml if robots.txt names none, and misses nothing without it" {
	serve
	reply '*' body=ok
	reply 127.0.0.1/sitemap.xml type=text/xml "body=<urlset><url><loc>$SITE/listed</loc></url></urlset>"
	reply 127.0.0.2/sitemap.xml status=404
	swim -q --sitemaps "$SITE/" "$OTHER/"
	same "$(asked /listed) $(listed --state failed,skipped -o reason)" "1 no-sitemap"
	swim-ls --broken --fail-if-any
}

@test "--sitemaps reads the sitemap in a seed's folder, whatever robots.txt names" {
	serve
	reply '*' body=ok
	reply /robots.txt "body=Sitemap: $SITE/blog.xml"
	reply /docs/sitemap.xml type=text/xml "body=<urlset><url><loc>$SITE/docs/listed</loc></url></urlset>"
	swim -q --sitemaps "$SITE/docs/"
	same "$(asked /docs/listed) $(asked /sitemap.xml)" "1 0"
}

@test "under --scope prefix, a seed that redirects to its folder has that folder as its scope" {
	serve
	reply /docs status=301 'header=Location: /docs/'
	page /docs/ a /blog
	page /docs/a
	page /file /blog
	page /blog
	swim -q --scope prefix "$SITE/docs"
	requested /docs /docs/ /docs/a
	swim -q -d file.db --scope prefix "$SITE/file"
	same "$(asked /blog)" 1
}

@test "a 300 leads to its Location, and a 304 renews the stored validators" {
	serve
	reply / status=300 'header=Location: /en'
	reply /en body=ok 'header=ETag: "1"' times=1
	reply /en status=304 'header=ETag: W/"1"'
	swim -q "$SITE/"
	for _ in 1 2; do swim-redo "$SITE/en" && swim -q; done
	printed=$(swim-cat --body "$SITE/en")
	same "$(header_sent /en If-None-Match | paste -sd' ') $printed" '- "1" W/"1" ok'
}

@test "a malformed link or item from a filter never lets its page count as extracted" {
	swim-seed $A/{1,2,3,4}
	lease | answer | awk -F'\t' '{
		split("link\t@\t/x\t-\t-\tpriority=0.5|item\t@\t-\t-\t{a: 1}|link @ /x|link\t@", lines, "|")
		sub(/@/, $2, lines[NR]); print lines[NR]; print
	}' >input
	run -1 swim-mark <input
	has "$output" "line 1: link has priority=0.5, which is not a whole number"
	has "$output" "line 5: the fields of a record are separated by tabs"
	printed=$(swim-ls --unprocessed | wc -l)
	same "$printed" 4
}

@test "--fail-unprocessed makes pages that were not extracted an error" {
	serve
	page / /a
	reply /a body=bad
	run -0 swim --links -x '! grep -q bad || exit 9' "$SITE/"
	run -1 swim --links -x '! grep -q bad || exit 9' --fail-unprocessed
}

@test "--referer auto names the page with the link, also after a redirect" {
	serve
	page /start /old
	reply /old status=301 'header=Location: /new'
	page /new
	swim -q --referer auto "$SITE/start"
	same "$(header_sent /start Referer) $(header_sent /new Referer)" "- $SITE/start"
}

@test "the lease follows the longest that a request may take" {
	printed=$(swim --dry-run -m 1000 $A/)
	has "$printed" "--lease 1090"
	for option in --max-time=0 --large-files=big; do
		printed=$(swim --dry-run $option $A/)
		has "$printed" "--lease 31536000"
	done
}

@test "swim-cat --body prints one body, however many requests its URL has" {
	serve
	reply / body=posted times=2
	reply / body=got
	swim --data page=1 "$SITE/"
	printed=$(swim-cat --body "$SITE/")
	same "$printed" posted
	swim --data page=2 "$SITE/"
	run -1 swim-cat --body "$SITE/"
	has "$output" 'the answers to 2 POSTs'
	swim "$SITE/"
	printed=$(swim-cat --body "$SITE/")
	same "$printed" got
}

@test "the items before a torn page are dropped with it, and not added to its repeat" {
	swim-seed $A/
	page=$(lease | answer)
	item=$(record item "$(cut -f2 <<<"$page")" - - a=1)
	run -1 swim-mark <<<"$(printf '%s\n' "$item" "${page%body*}" "$item" "$page")"
	printed=$(swim-export items | wc -l)
	same "$printed" 1
}

@test "one swim-mark gives a URL that it knows a shorter path" {
	swim-seed $A/ $A/late
	visit $A/ /deep
	lease >jobs.tsv
	for path in deep late; do
		job=$(grep "/$path$TAB" jobs.tsv)
		record link "$(cut -f2 <<<"$job")" $A/x
		answer <<<"$job"
	done | swim-mark
	same "$(listed $A/x -o depth)" 1
}

@test "a nofollow link whose query names an action is skipped and counted, also by swim-check" {
	serve
	local query body='<a href="/?do=edit&amp;id=plain" rel=nofollow></a><a href="/?do=edit&amp;id=plain"></a>'
	local actions=('id=x&amp;do=edit' action=delete replytocom=7 add-to-cart=1 action=addToCart vote_up=3)
	for query in "${actions[@]}" page=2 edition=3 q=edit address=a do=index; do
		body+="<a rel='noopener NoFollow' href='/?$query'>x</a>"
	done
	reply '*' "body=$body"
	run -0 swim "$SITE/"
	has "$output" 'skipped: 6 action'
	same "$(requests | sort | xargs)" '/ /?address=a /?do=edit&id=plain /?do=index /?edition=3 /?page=2 /?q=edit'
	swim-check "$SITE/"
	same "$(asked '/?action=delete')" 0
	swim -q --again --ignore-nofollow
	has "$(requests)" '/?action=delete'
}
