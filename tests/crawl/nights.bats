#!/usr/bin/env bats
# A pass ends with what a first crawl would find now, on a site that changes at random, though each
# pass is killed. NIGHTS_SEED tries other sites.
load ../helpers

RULES=(--links --item row=.row --field price=b)

nights() {
	run -0 python3 "$ROOT/tests/tools/nights.py" "${NIGHTS_SEED:-1}" "$@"
}

@test "with links, items, redirects and a robots.txt that changes" {
	nights 6 swim "${RULES[@]}"
}

@test "with sitemaps, a depth and large files" {
	nights 4 swim --sitemaps --depth 3 --max-size 2K --large-files big
}

@test "with --detail, and without bodies" {
	nights 4 swim --visit a.next --item row=.row --field price=b --detail a.more --field own=h2
	rm ./*.db*
	nights 3 swim --bodies none --max-size 2K --large-files big "${RULES[@]}"
}

@test "with POST jobs from a command" {
	nights 3 swim --links -x "sed -n 's|.*<i>\([0-9]*\)</i>.*|link\t-\t/search\t-\t-\tdata=n%3D\1|p'"
}

@test "with the stages run by hand" {
	nights 4 stages "${RULES[@]}"
}

@test "with --render" {
	needs_browser
	[ "$EUID" -ne 0 ] || export SWIM_BROWSER=$ROOT/tests/tools/root-browser
	PAGES=8 nights 2 swim --render "${RULES[@]}"
}

trouble() {
	run -0 python3 "$ROOT/tests/tools/trouble.py" "${NIGHTS_SEED:-1}" "$@"
}

@test "through nights of trouble, each row is tonight's or is counted as stale" {
	trouble 14 swim
}

@test "and so it is for the script that swim prints" {
	trouble 8 script
}
