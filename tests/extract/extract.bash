# What the tests of swim-extract share. They need no server, since it reads only records.

# page_of BODY [FIELD=VALUE...]: prints a page record. BODY and the values are written as in a
# record, but may hold tabs and newlines. The fields: id url handler args meta status type headers.
page_of() {
	local id=1 url=http://h/d/p handler=- args=- meta=- status=200 type=text/html headers=-
	[ $# -eq 1 ] || local "${@:2}"
	local body=${1//$'\n'/\\n}
	record page "$id" "$url" "$handler" "$args" "$meta" "$status" "$type" "$headers" "${body//$'\t'/\\t}" .
}

# page_from [FIELD=VALUE...]: likewise, with any bytes from stdin as the body.
page_from() {
	page_of @ "$@" | cut -f1-9 | tr '\n' '\t'
	perl -0777 -pe 's/([^ -\[\]-~])/sprintf "\\x%02X", ord $1/ge'
	printf '\t.\n'
}

# extract [OPTION...]: swim-extract, for a pipeline that would lose its exit status. A failure shows
# as a record of each kind, so that no check can pass over it.
extract() {
	swim-extract "$@" || printf "%s\t-\tstatus=$?\t-\t-\tstatus=$?\n" link item page
}

# links [OPTION...]: extracts the pages on stdin, and prints the links' URLs on one line, without
# the origin http://h.
links() {
	extract "$@" | awk -F'\t' '$1 == "link" { sub("^http://h/", "/", $3); print $3 }' | paste -sd' '
}

# finds URLS BODY [OPTION...]: an HTML page with that body has these links.
finds() {
	same "$(page_of "$2" | links "${@:3}")" "$1"
}

# items [OPTION...]: likewise prints each item's name and fields, with | between them.
items() {
	extract "$@" | grep '^item' | cut -f3,5- | tr '\t' '|'
}

# metas [OPTION...]: likewise prints each page's META.
metas() {
	extract "$@" | grep '^page' | cut -f6
}

# repeat COUNT TEXT: prints TEXT that many times, with the count so far in place of each @.
repeat() {
	perl -e 'for $n (1 .. $ARGV[0]) { print $ARGV[1] =~ s/@/$n/gr }' "$1" "$2"
}

# refused MESSAGE OPTION...: these options are wrong usage, for that cause.
refused() {
	run -2 swim-extract "${@:2}" </dev/null
	# shellcheck disable=SC2154 # run sets it
	has "$output" "$1"
}
