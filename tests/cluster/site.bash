# The crawl that each engine must get right: four hosts, with an item on every page.
# shellcheck disable=SC2034 # the tests use these variables
EXTRACT='swim-extract --links --item page --field title=title'
STAGES="swim-fetch | $EXTRACT"

# four_hosts PAGES: serves that many on each, one of them with text that is not ASCII or not UTF-8.
four_hosts() {
	serve 4
	reply '*' "tree=$1" branches=20
	reply /p1 'type=text/html; charset=utf-8' \
		$'body=<title>caf\xc3\xa9 \xe2\x80\xa8 $(touch hit) {} \'\x1e</title>\xff\x1d\r\n'
	SEEDS=(http://127.0.0.{1..4}:"$PORT"/)
}

# same_as_alone: swim.db holds what a crawl on one machine finds. That adds to the server's log.
same_as_alone() {
	swim-status -q
	swim-seed -d alone.db "${SEEDS[@]}"
	SWIM_DB=alone.db sh -c "swim-next -f | $STAGES | swim-mark"
	same "$(sqlite3 alone.db 'SELECT count(*) FROM items')" "$(swim-ls | wc -l)"
	diff <(snapshot) <(snapshot alone.db)
}

# each_host_spans SECONDS COUNT: as spans_at_least, for each of the four.
each_host_spans() {
	local host
	for host in 127.0.0.{1..4}; do spans_at_least "$1" "$2" "$host" || return; done
}

# agents: each host with each User-Agent that asked it, which the tests set to the worker's name.
agents() {
	jq -rR 'split("\t") | "\(.[1]) \(.[5] | fromjson | .["User-Agent"])"' "$SERVER/log" | sort -u
}
