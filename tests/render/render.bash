# What the tests of swim-render share. The browser is real, and can open no socket of its own.
# shellcheck disable=SC2034 # the tests use it

ALL_NEED_BROWSER=1

# Chromium has no sandbox as root. Anyone else runs the tests with it on.
UNSANDBOXED=()
[ "$EUID" -ne 0 ] || UNSANDBOXED=(--no-sandbox)

# scripted PATH SCRIPT [HTML]: serves a page whose script may call say(TEXT) to add <p>TEXT</p>.
scripted() {
	reply "$1" "body=<!doctype html><body>${3:-}<script>const say = text =>
		document.body.appendChild(document.createElement('p')).append(text); $2</script>"
}

# render [OPTION...]: runs swim-render into the files `out` and `err`.
render() {
	TMPDIR=$PWD swim-render "${UNSANDBOXED[@]}" "$@" >out 2>err
}

# crawl ARGUMENT...: runs swim --render.
crawl() {
	TMPDIR=$PWD swim --render "${UNSANDBOXED[@]}" "$@"
}

# field PATH N: that field of the page of that path in `out`.
field() {
	awk -F'\t' -v url="$SITE$1" -v n="$2" '$1 == "page" && $3 == url { print $n }' out
}

# said PATH: the paragraphs of that page in `out`, on one line.
said() {
	field "$1" 10 | grep -o '<p>[^<]*</p>' | sed 's/<[^>]*>//g' | paste -sd' '
}

# browsers: the running processes of the browsers whose folders are in this one.
browsers() {
	local folder=$PWD/swim-browser.
	pgrep -r R,S,D,T -f -- "--user-data-dir=$folder" || true
}

no_browsers() {
	[ -z "$(browsers)" ]
}
