# What every bats file loads. A test runs in an empty folder with the programs on its PATH.
# shellcheck disable=SC2034,SC2119,SC2120 # the tests use these variables and arguments
bats_require_minimum_version 1.5.0

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
BUILD=${SWIM_BUILD:-$ROOT/build}
PUBLIC_DATA=$ROOT/../shared/data
TAB=$'\t'

setup() {
	PATH=$BUILD/bin:$BUILD/probe:$PATH:/usr/sbin
	unset "${!SWIM_@}" http_proxy https_proxy HTTPS_PROXY all_proxy ALL_PROXY no_proxy NO_PROXY
	unset CURL_CA_BUNDLE SSL_CERT_FILE SSL_CERT_DIR
	export SWIM_BUILD=$BUILD
	# A sanitizer's report fails the test even when it comes from the middle of a pipeline.
	export {A,T,UB}SAN_OPTIONS=log_path="$BATS_TEST_TMPDIR"/sanitizer
	TSAN_OPTIONS+=:atexit_sleep_ms=0
	ASAN_OPTIONS+=:verify_asan_link_order=0 # faketime's library is loaded first
	SERVER=$BATS_TEST_TMPDIR/server
	mkdir "$SERVER" "$BATS_TEST_TMPDIR/work"
	touch "$SERVER/replies" "$SERVER/log"
	STARTED=()
	[ -z "${ALL_NEED_BROWSER-}" ] || needs_browser
	cd "$BATS_TEST_TMPDIR/work" || return
}

teardown() {
	local pid
	for pid in "${STARTED[@]}"; do kill -9 -- "-$pid" 2>/dev/null || true; done
	# LeakSanitizer writes this notice, which is no finding, when a kill lands in its scan at exit.
	! grep -sv 'Unable to get registers from thread' "$BATS_TEST_TMPDIR"/sanitizer.*
}

# start COMMAND...: runs it in the background as the leader of a process group, whose id goes to
# PID. The group is killed when the test ends.
start() {
	setsid env --default-signal "$@" <&0 3>&- &
	PID=$!
	STARTED+=("$PID")
}

# finish [PID]: waits for a started command and puts its exit status in $status.
finish() {
	status=0
	wait "${1:-$PID}" 2>/dev/null || status=$?
}

# eventually COMMAND...: repeats it until it succeeds, and fails after about 20 seconds.
eventually() {
	local deadline=$((SECONDS + 20))
	until "$@"; do
		[ "$SECONDS" -lt "$deadline" ] || { echo "never true: $*" >&2 && return 1; }
		sleep 0.02
	done
}

# serve [HOSTS] [PORT]: starts the server on 127.0.0.1 (SITE), 127.0.0.2 (OTHER) and so on.
serve() {
	rm -f "$SERVER/port"
	start python3 -S "$ROOT/tests/tools/server.py" "$SERVER" "$@" </dev/null
	SERVER_PID=$PID
	disown "$PID"
	eventually test -s "$SERVER/port"
	PORT=$(<"$SERVER/port")
	SITE=http://127.0.0.1:$PORT OTHER=http://127.0.0.2:$PORT
}

# reply [ADDRESS]PATH [KEY=VALUE...]: says what the server answers from now on. The PATH * stands
# for any other but /robots.txt; without a reply, the answer is 404. The keys:
#   status=N  type=TYPE  header='Name: value'  etag=TAG (answers 304 to a match)
#   body=TEXT  file=PATH  tree=PAGES (a site of /, /p1, /p2...)  branches=N (of that tree)
#   pad=BYTES (adds that much text, which differs from page to page)
#   times=N (only for the next N requests)  delay=SECONDS  until=FILE (waits for it to exist)
#   gzip  hangup  short (a body cut short)  endless[=SECONDS] (repeats the body)
#   cut=N (closes after N bytes of the body)  hold=FILE (but not before it exists)
#   drip=SECONDS (before each tenth of the body)  ranges[=careless] (obeys Range, [not] If-Range)
#   raw=BYTES or raw-file=PATH (the whole response)
#   crash=SECONDS (for so long from now, every request gets a 502)
#   flap=SECONDS (by turns, answers for so long and gives a 503 for so long)
#   tunnel=PORT (as a proxy, answers CONNECT with that local port)
reply() {
	printf '%s\0' "$@" '' >>"$SERVER/replies"
}

# page PATH [HREF...]: serves an HTML page with these links.
page() {
	local href body='<p>text</p>'
	for href in "${@:2}"; do body+="<a href=\"$href\">link</a>"; done
	reply "$1" "body=$body"
}

# requests [ADDRESS]: the paths that the server was asked for, in order, robots.txt aside.
requests() {
	awk -F'\t' -v host="${1:-}" '$3 != "/robots.txt" && (host == "" || $2 == host) { print $3 }' \
		"$SERVER/log"
}

# asked PATH: how many times.
asked() {
	cut -f3 "$SERVER/log" | grep -cFx -- "$1" || true
}

# asked_at_least N: whether that many pages have been asked for.
asked_at_least() {
	[ "$(requests | wc -l)" -ge "$1" ]
}

# header_sent PATH NAME: that header's value in each request for PATH, or - where it had none.
header_sent() {
	awk -F'\t' -v path="$1" '$3 == path { print $6 }' "$SERVER/log" |
		jq -r --arg name "$2" '.[$name] // "-"'
}

# spans_at_least SECONDS [COUNT] [ADDRESS]: whether every COUNT (else 1) gaps in a row between
# requests add up to that long. A busy machine can shrink one gap, but not several.
spans_at_least() {
	awk -F'\t' -v least="$1" -v gaps="${2:-1}" -v host="${3:-}" '
		$3 != "/robots.txt" && (host == "" || $2 == host) {
			at[++n] = $1
			if (n > gaps && $1 - at[n - gaps] < least) {
				print "only " $1 - at[n - gaps] " s before " $3
				bad = 1
			}
		}
		END { exit bad || n <= gaps }' "$SERVER/log"
}

# same ACTUAL EXPECTED
same() {
	[ "$1" = "$2" ] || { printf 'expected: %s\n  actual: %s\n' "$2" "$1" >&2 && return 1; }
}

# has TEXT PART, and its opposite
has() {
	[[ $1 == *"$2"* ]] || { printf 'expected to find: %s\nin: %s\n' "$2" "$1" >&2 && return 1; }
}

lacks() {
	[[ $1 != *"$2"* ]] || { printf 'did not expect: %s\nin: %s\n' "$2" "$1" >&2 && return 1; }
}

# requested PATH...: the server saw exactly these requests, in any order.
requested() {
	same "$(requests | LC_ALL=C sort | paste -sd' ')" "$(printf '%s\n' "$@" | LC_ALL=C sort | paste -sd' ')"
}

# record FIELD...: prints one record.
record() {
	local IFS=$TAB
	printf '%s\n' "$*"
}

# examples PAGE: its literal blocks under EXAMPLES, as a script.
examples() {
	sed -n '/^\.Sh EXAMPLES/,$ { /^\.Bd -literal/,/^\.Ed/ { /^\.[BE]d/ !p } }' "$1" |
		sed 's/^\\&//; s/\\-/-/g; s/\\(aq/'\''/g; s/\\e/\\/g'
}

needs_browser() {
	command -v chromium-headless-shell >/dev/null || skip "chromium-headless-shell is not installed"
}

needs_public_data() {
	[ -d "$PUBLIC_DATA/$1" ] || skip "the public $1 data is not beside this checkout"
}

# answer [STATUS] [META] [HEADERS]: turns the jobs on stdin into pages, with no server.
answer() {
	awk -F'\t' -v OFS='\t' -v status="${1:-200}" -v meta="${2:+&$2}" -v headers="${3:--}" '
		$1 == "job" { $1 = "page"; $6 = $6 meta; print $0, status, "text/html", headers, "body", "." }'
}

# lease [OPTION...]: prints the jobs that are due, and leaves them pending.
lease() {
	swim-next "$@" >"$BATS_TEST_TMPDIR/leased"
	grep '^job' "$BATS_TEST_TMPDIR/leased"
}

# id_of URL: the ID of its next attempt.
id_of() {
	lease -n 100000 | awk -F'\t' -v url="$1" '$3 == url { print $2 }'
}

# visit URL [LINK...]: marks URL as fetched, with these links. Each is "HREF [HANDLER [META]]".
visit() {
	local job link href handler meta
	job=$(lease -n 100000 | awk -F'\t' -v url="$1" '$3 == url')
	[ -n "$job" ] || { echo "$1 is not due" >&2 && return 1; }
	{
		for link in "${@:2}"; do
			read -r href handler meta <<<"$link"
			record link "$(cut -f2 <<<"$job")" "$href" "${handler:--}" - "${meta:--}"
		done
		answer <<<"$job"
	} | swim-mark
}

# listed [OPTION...]: swim-ls on one line, with : between columns and no http://.
listed() {
	{ swim-ls "$@" || echo "swim-ls exited $?"; } | sed 's|http://||g' | tr '\t' : | paste -sd' '
}

# snapshot [DATABASE]: what a crawl has found, in an order that does not depend on timing.
snapshot() {
	sqlite3 "${1:-swim.db}" "SELECT url, state, status, depth FROM urls ORDER BY url;
		SELECT url, hex(body) FROM pages ORDER BY url; SELECT * FROM links ORDER BY 2, 3, 4;
		SELECT url, name, data FROM items ORDER BY 1, 2, 3; PRAGMA integrity_check"
}

# counted STATE N: whether that many URLs are in that state.
counted() {
	[ "$(swim-ls --state "$1" 2>/dev/null | wc -l)" -eq "$2" ]
}

# gone PID: whether every process of that group has ended.
gone() {
	! pgrep -g "$1" -r R,S,D,T >/dev/null
}
