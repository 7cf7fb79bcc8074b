# What the tests of swim-check on files share.

# write PATH [LINE...]
write() {
	mkdir -p "$(dirname "$1")"
	printf '%s\n' "${@:2}" >"$1"
}

# file NAME [LINE...]: writes public/NAME.
file() {
	write "public/$1" "${@:2}"
}

# links NAME HREF...: a page with a link on each line.
links() {
	file "$1" "$(printf '<a href="%s">link</a>\n' "${@:2}")"
}

# check STATUS [ARGUMENT...]
check() {
	mkdir -p "$BATS_TEST_TMPDIR/work/tmp"
	TMPDIR=$BATS_TEST_TMPDIR/work/tmp run "-$1" --separate-stderr swim-check "${@:2}"
}

# causes: the last check's causes and URLs, on one line.
causes() {
	# shellcheck disable=SC2154 # run sets it
	cut -d' ' -f2- <<<"$output" | paste -sd,
}
