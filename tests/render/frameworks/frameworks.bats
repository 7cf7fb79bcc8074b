#!/usr/bin/env bats
# swim-render on real frameworks and beside real tools. `make test-frameworks` runs it.
load ../../helpers
load ../render

PACKAGES=$BUILD/frameworks
BROWSERS=(chromium-headless-shell chromium)

serve_applications() {
	local file view page
	serve
	while read -r file; do
		reply "/$file" "file=$PACKAGES/node_modules/$file" "type=$([[ $file = *.css ]] && echo text/css || echo text/javascript)"
	done < <(cd "$PACKAGES/node_modules" && find @lit lit-* react*/{umd,dist} vue*/dist -name '*.js' -o -name '*.css' 2>/dev/null)
	for view in 'react?'{more,pager,virtual,account} 'vue?'{pager,recycled,dynamic} 'lit?pager'; do
		reply "/$view" "file=$BATS_TEST_DIRNAME/site/${view%\?*}.html"
	done
	for page in 0 1 2 3 4; do
		reply "/api/$page" type=application/json "body=$(jq -cn "{results: [range(20) | {number: (. + 20 * $page)}]}")"
	done
}

visit_with_playwright() {
	NODE_PATH=$PACKAGES/node_modules CHROMIUM=$(command -v chromium) node "$BATS_TEST_DIRNAME/visit.cjs" "$@"
}

# gives COUNT VIEW OPTION...: in each browser the view has these rows, and the crawl has no complaint.
gives() {
	for browser in "${BROWSERS[@]}"; do
		rm -f swim.db*
		run -0 crawl -q --browser "$browser" "${@:3}" --item row=.row --field name=h3 "$SITE/$2"
		same "$browser $2: $output" "$browser $2: "
		same "$browser $2: $(swim-export items | jq -r '.name[4:]' | xargs)" "$browser $2: $(seq -s' ' 0 $(($1 - 1)))"
	done
}

@test "a button that appends rows, under a consent banner" {
	serve_applications
	gives 100 'react?more' --click .more
}

@test "pagers in React, Vue and Lit" {
	serve_applications
	gives 100 'react?pager' --click .more
	gives 300 'vue?pager' --click .more
	gives 100 'lit?pager' --click .more
	has "$(swim-cat)" '@scope {h3 { color: red; }}'
}

@test "virtual lists in React and Vue" {
	serve_applications
	gives 1000 'react?virtual' --scroll 1
	gives 300 'vue?recycled' --scroll 1
	gives 300 'vue?dynamic' --scroll 20
}

@test "a login that Playwright has saved" {
	serve_applications
	reply /login body=s3cret-token 'header=Set-Cookie: sid=s3cret-cookie; HttpOnly; Path=/'
	reply /api/me type=application/json 'body={"name": "Ann"}'
	visit_with_playwright login "$SITE/react?account" state.json
	for browser in "${BROWSERS[@]}"; do
		crawl -q --run "$browser" --browser "$browser" --storage-state state.json --capture . --screenshots shots \
			--field name=h1 "$SITE/react?account"
		same "$(swim-export --run "$browser" items | jq -r .name)" Ann
		lacks "$(swim-export --run "$browser" pages --format warc | zcat | tr -d '\0')" s3cret
	done
	same "$(header_sent /api/me Authorization | xargs)" "s3cret-token s3cret-token s3cret-token"
	same "$(header_sent /api/me Cookie | uniq)" sid=s3cret-cookie
	run -1 grep -a s3cret swim.db
}

@test "a WARC file replays in ReplayWeb.page, with its scripts running and no server" {
	serve_applications
	local page="$SITE/react?more"
	crawl -q --capture . --click .more "$page"
	swim-export pages --format warc >site.warc.gz
	kill -9 "$SERVER_PID"
	: >"$SERVER/replies"
	serve
	for path in /ui.js /replay/{ui.js,sw.js,'sw.js?serveIndex=1'}; do
		file=${path##*/}
		reply "$path" type=text/javascript "file=$PACKAGES/package/${file%\?*}"
	done
	reply /site.warc.gz type=application/warc "file=$PWD/site.warc.gz"
	reply "/replay.html?$page" "file=$BATS_TEST_DIRNAME/site/replay.html"
	run -0 --separate-stderr visit_with_playwright replay "$SITE/replay.html?$page" "$PACKAGES/replay.png"
	same "$output" "$(seq -f 'Row %g' 0 99)"
}
