#!/usr/bin/env bats
# The loop, by hand and through swim.
# shellcheck disable=SC2154 # bats sets stderr
load ../helpers
set -o pipefail

tree_paths() {
	echo /
	seq -f '/p%g' "$(($1 - 1))"
}

# crawled_tree PAGES: each page of the tree was requested once, and is done.
crawled_tree() {
	local paths
	mapfile -t paths < <(tree_paths "$1")
	requested "${paths[@]}"
	printed=$(swim-ls --state 'done' | wc -l)
	same "$printed" "$1"
	swim-status -q
}

@test "swim crawls a site to the end, each page once, and sums up" {
	serve
	reply '*' tree=200
	run -0 --separate-stderr swim "$SITE/"
	crawled_tree 200
	same "$output" ""
	has "$stderr" "finished the run 'default' in swim.db: 200 done, 0 queued, 0 failed"
	same "$(asked /robots.txt)" 1
}

@test "the streaming pipeline, written by hand, does the same" {
	serve
	reply '*' tree=200
	swim-seed "$SITE/"
	swim-next -f | swim-fetch | swim-extract | swim-mark
	crawled_tree 200
}

@test "rounds work with filters that never flush, in awk, Python and Perl" {
	serve
	reply '*' tree=40
	for filter in 'mawk -f stream.awk' 'gawk -f stream.awk' 'python3 stream.py' 'perl stream.pl'; do
		rm -f swim.db
		: >"$SERVER/log"
		swim-seed "$SITE/"
		while swim-next | swim-fetch | (cd "$ROOT/man/examples" && $filter) |
			swim-mark --fail-empty; do :; done
		crawled_tree 40
		same "$(asked /robots.txt)" 1
	done
}

@test "rounds work through sort, which prints nothing until its input ends" {
	serve
	reply '*' tree=40
	swim-seed "$SITE/"
	while swim-next | swim-fetch | swim-extract | sort | swim-mark --fail-empty; do :; done
	crawled_tree 40
}

@test "files can stand between the stages, and a step can be repeated" {
	serve
	page / /a /b
	swim-seed "$SITE/"
	swim-next >jobs.tsv
	swim-next | cmp - jobs.tsv
	swim-fetch <jobs.tsv >pages.tsv
	swim-extract <pages.tsv >found.tsv
	swim-mark <found.tsv
	swim-mark <found.tsv
	printed=$(swim-ls -o state,tries | paste -sd' ')
	same "$printed" "done${TAB}1 pending${TAB}0 pending${TAB}0"
	run -75 swim-status -q
}

@test "swim-next -n prints no more than it is asked for" {
	seq -f 'http://127.0.0.1:9/%g' 10 | swim-seed
	swim-next -n 3 >jobs.tsv
	same "$(cut -f1,3 jobs.tsv | paste -sd' ')" \
		"job${TAB}http://127.0.0.1:9/1 job${TAB}http://127.0.0.1:9/2 job${TAB}http://127.0.0.1:9/3"
}

@test "a body comes back byte for byte, however it is stored" {
	serve
	python3 -c 'import sys; sys.stdout.buffer.write(bytes(range(256)) * 40 + b"\\n\\x41\xe2\x80\xa8")' >blob
	reply /blob "file=$PWD/blob" type=application/octet-stream
	for bodies in zstd raw; do
		swim -d "$bodies.db" --bodies "$bodies" "$SITE/blob"
		swim-cat -d "$bodies.db" --body "$SITE/blob" | cmp - blob
		swim-cat -d "$bodies.db" | swim-cat --body - | cmp - blob
	done
	sqlite3 zstd.db "SELECT writefile('blob.zst', body) FROM pages"
	zstd -dc blob.zst | cmp - blob
}

@test "a regular expression, limits and a database in a new folder work together" {
	serve
	reply / 'body=<a class=x href="/a"><a href=/unquoted>'
	page /a
	swim -e '<a.*?href="(?P<url>.*?)">' -j 4 --rate 20 -d crawl/site.db "$SITE/"
	requested / /a
	printed=$(swim-ls -d crawl/site.db --state 'done' | wc -l)
	same "$printed" 2
}

@test "swim says when it resumes, adds a site, or finds the run finished" {
	serve
	page / /a
	page /a
	swim-seed "$SITE/"
	run -0 swim
	has "$output" "resuming the run 'default' in swim.db: 0 done, 1 queued"
	run -0 swim "$SITE/"
	has "$output" "already finished"
	requested / /a
	run -0 swim "$OTHER/"
	has "$output" "adding the site $OTHER to the existing run"
	same "$(requests 127.0.0.2 | paste -sd' ')" "/ /a"
}

@test "swim with nothing to crawl says so and creates nothing" {
	run -2 swim
	has "$output" "give a URL"
	same "$(ls)" ""
}

@test "a 404 is data, but a crawl whose seed cannot be fetched has failed" {
	serve
	page / /missing
	run -0 swim -q "$SITE/"
	same "$output" ""
	printed=$(swim-ls --state failed -o url,status,reason)
	same "$printed" "$SITE/missing${TAB}404${TAB}http-404"
	reply /moved status=301 'header=Location: /nowhere'
	run -1 swim --run second "$SITE/moved"
	has "$output" "could not fetch $SITE/nowhere: http-404"
	run -1 swim --run second
}

@test "a seed whose server was down is tried again by the same command" {
	serve
	reply / status=503 times=1
	page /
	run -1 swim --tries 1 "$SITE/"
	run -0 swim --tries 1 "$SITE/"
	printed=$(swim-ls -o state)
	same "$printed" 'done'
}

@test "the pipeline that --dry-run prints does the crawl, and printing it touches nothing" {
	serve
	reply '*' tree=20
	swim --dry-run -d "it's here/a.db" --rate 500 --exclude 'p19$' "$SITE/" >../script
	same "$(ls)" ""
	sh -e ../script
	printed=$(swim-ls -d "it's here/a.db" --state 'done' | wc -l)
	same "$printed" 19
}

@test "swim finds its stages beside itself, also through a link" {
	serve
	page /
	ln -s "$BUILD/bin/swim" crawl
	PATH=/nowhere ./crawl "$SITE/"
	requested /
}

@test "swim names a stage that is missing" {
	mkdir bin
	cp "$BUILD"/bin/swim{,-seed,-cat,-next,-fetch,-mark,-status} bin
	serve
	page /
	run -1 bin/swim "$SITE/"
	has "$output" "cannot run swim-extract: No such file"
}

@test "on a terminal, swim shows one live line and erases it at the end" {
	serve
	reply '*' tree=6 delay=0.15
	script -qec "swim $SITE/" screen >/dev/null </dev/null
	grep -qE $'\r\033\\[K[0-9] done, [0-9] queued, 0 failed, 0 skipped, [0-9.]+ pages/s, [0-9]+ B' screen
	grep -q $'\r\033\\[Kswim-status: finished' screen
}

@test "an option that a stage refuses is not remembered" {
	run -2 swim -e '(' http://127.0.0.1:9/
	same "$(ls)" ""
}

@test "the filters do not link SQLite" {
	has "$(ldd "$BUILD/bin/swim-mark")" sqlite
	lacks "$(ldd "$BUILD/bin/swim-fetch" "$BUILD/bin/swim-extract")" sqlite
}

@test "a run's pages share one dictionary, also across rounds, and equal bodies are stored once" {
	serve
	seq 4000 >text
	for n in $(seq 160); do
		{ echo "$n" && cat text; } >"$n.txt"
		reply "/$n.txt" "file=$PWD/$n.txt"
	done
	reply /again.txt "file=$PWD/1.txt"
	swim "$SITE"/{1..80}.txt
	swim "$SITE"/{{81..160},again}.txt
	swim-cat "$SITE"/{1..160}.txt | swim-cat --body - | cmp - <(cat {1..160}.txt)
	same "$(sqlite3 swim.db 'SELECT count(*), count(DISTINCT dictionary) FROM body')" "160|1"
	# A busy swim-mark packs some pages without the dictionary, so take the second round's smallest.
	url=$(sqlite3 swim.db "SELECT url FROM pages WHERE url GLOB '*/1??.txt' OR url GLOB '*/8[1-9].txt'
		ORDER BY length(body) LIMIT 1")
	sqlite3 swim.db "SELECT writefile('best.zst', body), writefile('words', dictionary) FROM pages WHERE url = '$url'"
	zstd -dcq -D words best.zst | cmp - "${url##*/}"
	[ "$(stat -c %s best.zst)" -lt $(($(zstd -1c 160.txt | wc -c) / 2)) ]
}
