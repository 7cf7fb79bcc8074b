#!/usr/bin/env bats
# swim runs what --dry-run prints: the same requests, the same crawl and the same exit status.
# shellcheck disable=SC2154 # bats sets stderr
load ../helpers

# Each job is a function that calls `crawl` in place of swim. It is run twice, in two folders and
# against one server, whose replies start over in between.
crawl() {
	local status=0 list=${LIST:-/dev/null}
	if [ "$WAY" = swim ]; then
		swim "$@" <"$list" 2>>errors || status=$?
	elif swim --dry-run "$@" <"$list" >script 2>>errors; then
		sh script <"$list" 2>>errors || status=$?
	else
		status=$?
	fi
	printf '%s ' "$status" >>statuses
}

# Sets how often each URL was asked for, or with COUNTS=no only which were.
seen() {
	cut -f2,3 "$SERVER/log" | sort | if [ "${COUNTS-}" = no ]; then uniq; else uniq -c; fi
}

# both JOB STATUSES: the two ways agree, and the commands end with those statuses.
both() {
	export SWIM_WAIT_SCALE=0.002
	local first_port=
	for WAY in swim script; do
		mkdir "$WAY"
		cd "$WAY" || return
		: >"$SERVER/replies"
		: >"$SERVER/log"
		serve 3 ${first_port:+"$first_port"}
		first_port=$PORT
		"$1"
		kill -9 -- "-$SERVER_PID"
		eventually gone "$SERVER_PID"
		{ seen; snapshot; sqlite3 swim.db 'SELECT name, value FROM setting ORDER BY 1, 2'; } >outcome
		same "$WAY: $(<statuses)" "$WAY: $2 " || { cat errors; false; }
		cd ..
	done
	diff swim/outcome script/outcome
	cd script || return
}

small_site() {
	page / /a /b
	page /a /c
	page /b
	page /c
}

resumed() {
	small_site
	crawl --depth 1 --exclude /b "$SITE/"
	crawl --depth 2
	crawl "$SITE/"
}

@test "a crawl that is resumed with wider rules" {
	both resumed '0 0 0'
	requested / /a /c
	has "$(swim --dry-run --again)" '--exclude /b'
}

drained() {
	small_site
	crawl --drain "$SITE/"
	crawl "$SITE/"
}

@test "a drained crawl goes on from its stored pages" {
	both drained '0 0'
	requested / /a /b /c
}

blocked() {
	small_site
	crawl --again "$SITE/"
	page /b /d
	page /d
	crawl --again "$SITE/"
	reply / 'body=<title>Access denied</title>'
	crawl --again "$SITE/"
	crawl
}

@test "passes that are good, and one behind a block page" {
	both blocked '0 0 1 1'
	has "$(<errors)" 'lost too much'
}

down() {
	small_site
	crawl --again "$SITE/"
	reply /a status=503 'header=Retry-After: 3600'
	crawl --again "$SITE/"
}

@test "a pass that meets an outage" {
	COUNTS=no both down '0 75'
}

robots() {
	small_site
	reply /robots.txt type=text/plain $'body=User-agent: *\nDisallow: /a'
	reply /sitemap.xml type=application/xml "body=<urlset><url><loc>$SITE/listed</loc></url></urlset>"
	page /listed
	crawl "$SITE/"
	crawl --no-robots --sitemaps
}

@test "--no-robots frees what robots.txt had limited, and guesses the sitemap" {
	both robots '0 0'
	requested / /a /b /c /listed /sitemap.xml
}

handled() {
	small_site
	crawl "$SITE/"
	crawl --extract-again --visit a --to first --on first --item one --field p=p --visit a --to second \
		--on second --item two --field p=p
}

@test "new rules send stored pages to their handlers, without a request" {
	both handled '0 0'
	requested / /a /b /c
	same "$(swim-export items | jq -r '._name + ._url[-2:]' | paste -sd' ')" 'one/a one/b two/c'
}

filtered() {
	small_site
	crawl --filter 'swim-extract | grep -v ^link.*/b' --depth 1 "$SITE/"
	crawl --filter 'swim-extract | grep -v ^link.*/b' --depth 2
	crawl --filter 'swim-extract; exit 3' "$SITE/b"
}

@test "a filter that works, and one that fails at its end" {
	both filtered '0 0 1'
	has "$(<errors)" 'the filter failed with status 3'
}

dying() {
	small_site
	crawl --filter 'cat >/dev/null; exit 1' "$SITE/"
	crawl --filter 'cat >/dev/null'
	crawl --filter false
	same "$(listed -o state)" pending
	# shellcheck disable=SC2016 # for the filter's shell
	crawl --filter 'sleep 60 & sleep 0.1; kill $!; wait; swim-extract' --lease 10
}

@test "the jobs of a filter that dies stay pending, and a filter can signal its helper" {
	COUNTS=no both dying '1 1 1 0'
	counted 'done' 4
}

commanded() {
	small_site
	# shellcheck disable=SC2016
	local command='case $SWIM_URL in */b) exit 2; esac'
	crawl --links -x "$command" "$SITE/"
	swim-redo --older-than 0
	crawl --links -x "$command"
	lacks "$(<errors)" 'every page'
	crawl --links -x "$command" --fail-unprocessed
	crawl --run broken -x 'exit 2' "$SITE/"
}

@test "a command that fails on one page, and one that fails on all" {
	both commanded '0 0 1 1'
}

checked() {
	page / "$OTHER/flaky" "$OTHER/gone"
	page /flaky
	reply /flaky status=503 times=3
	SWIM_WAIT_SCALE=0.1 crawl --check-external "$SITE/"
}

@test "an external link that was down gets another try at the end" {
	COUNTS=no both checked 0
	same "$(swim-ls --broken | cut -f1,2)" "404$TAB$OTHER/gone"
}

listed_with_secret() {
	small_site
	printf '%s\n' "$SITE/" 'not a URL' >list
	SWIM_HEADER='X-Token: secret' LIST=list crawl -
	same "$(header_sent /c X-Token)" secret
	crawl
	crawl --run none "$SITE/missing"
}

@test "a list with a bad line, a secret header, and a seed that is not there" {
	both listed_with_secret '1 2 1'
	lacks "$(SWIM_HEADER='X-Token: secret' swim --dry-run)" secret
	same "$(stat -c %a swim.db)" 600
}

rendered() {
	reply / "body=<body><script>document.body.innerHTML = '<a href=/made>made</a>'</script>"
	page /made
	local unsandboxed=()
	[ "$EUID" -ne 0 ] || unsandboxed=(--no-sandbox)
	TMPDIR=$PWD crawl --render "${unsandboxed[@]}" "$SITE/"
}

@test "a rendered crawl" {
	needs_browser
	COUNTS=no both rendered 0
	counted 'done' 2
}

@test "the script's first line stores the whole job" {
	serve
	reply / 'body=<a class=next href=/2>next</a><a href=/other>other</a>'
	page /2
	swim --dry-run --visit a.next "$SITE/" | head -n 1 | sh
	swim -q
	requested / /2
}

@test "swim-mark exits 1 if the pass that it ends has failed, and so does the verdict" {
	serve
	small_site
	swim -q --again "$SITE/"
	page /
	swim-seed --again "$SITE/"
	run -1 sh -c 'swim-next -f | swim-fetch | swim-extract | swim-mark'
	has "$output" 'lost too much'
	swim-status -q
	run -1 swim-status --verdict -q
	has "$output" 'lost too much'
}

@test "swim-next does not take another pipeline's swim-mark for its own" {
	swim-seed http://a.test/
	start sh -c 'sleep 60 | swim-mark --run other'
	run -0 --separate-stderr sh -c 'swim-next --lease 15 | cat'
	same "$stderr" ''
	same "$(listed -o reason)" queued
}

@test "swim-next finds its swim-mark through subshells, and keeps its leases until then" {
	serve
	page /
	swim-seed "$SITE/"
	timeout 20 swim-next | (sleep 1 && swim-ls -o state >during && swim-fetch | cat) | (swim-mark && :)
	same "$(<during) $(listed -o state)" 'running done'
}

@test "a table whose header comes alone is still a table" {
	{ echo website,url; sleep 0.6; echo Acme,http://a.test/; } | swim-seed
	same "$(listed)" a.test/
}

@test "swim --try reads a list, and a folder is named as one" {
	serve
	page / /a
	same "$(echo "$SITE/" | swim --try -)" "$SITE/a"
	mkdir public
	run -1 swim public
	has "$output" --local
	run -2 swim --try public
	has "$output" --local
}

@test "a script that lacks a secret says which option's value it needs" {
	serve
	swim --dry-run -H 'X-Key: 1' "$SITE/" >script
	run ! sh script
	has "$output" 'SWIM_HEADER: export the value of --header'
}

@test "swim-ls(1) lists every reason" {
	page=$(mandoc -T ascii -O width=1000 "$ROOT/man/swim-ls.1" | col -b)
	sed -n 's/^REASON([A-Z_]*, "\([^"]*\)".*/\1/p' "$ROOT/lib/state/reasons.def" >words
	[ "$(wc -l <words)" -gt 30 ]
	while read -r word; do grep -qE "^\s+$word\s" <<<"$page" || same "$word" 'in the page'; done <words
}

@test "swim-drop leaves a large file that another database still has" {
	serve
	head -c 5000 /dev/urandom >content
	reply /file type=application/zip "file=$PWD/content"
	for name in one two; do swim -q -d "$name.db" --max-size 1K --large-files big "$SITE/file"; done
	swim-drop -q -d one.db default
	swim-cat -d two.db --body "$SITE/file" | cmp - content
	swim-drop -q -d two.db default
	same "$(find big -type f)" ''
}
