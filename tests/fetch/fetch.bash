# What the tests of swim-fetch share.

# urls PATH...: bare URLs on SITE.
urls() {
	local path
	for path; do echo "$SITE$path"; done
}

# job URL [META]
job() {
	record job "id$((++JOBS))" "$1" - - "${2:--}"
}

# jobs_for ORIGIN COUNT: jobs for /1, /2 and so on.
jobs_for() {
	seq "$2" | awk -v OFS='\t' -v origin="$1" '{ print "job", "id" $1, origin "/" $1, "-", "-", "-" }'
}

# host ORIGIN META [ROBOTS]
host() {
	record host - "$1" "$2" "${3:--}" .
}

# column KIND N: that field of each such record in the file `out`, on one line.
column() {
	awk -F'\t' -v kind="$1" -v n="$2" '$1 == kind { print $n }' out | paste -sd' '
}

# meta KIND KEY: that key's value in each such record in `out` that has it, on one line.
meta() {
	awk -F'\t' -v kind="$1" '$1 == kind { print kind == "host" ? $4 : $6 }' out | tr '&' '\n' |
		sed -n "s/^$2=//p" | paste -sd' '
}

# count KIND
count() {
	grep -c "^$1$TAB" out || true
}

printed() {
	[ "$(count "$1")" -ge "$2" ]
}

# from_now SECONDS: that time as records write it.
from_now() {
	awk -v now="$(date +%s.%N)" -v more="$1" 'BEGIN { printf "%.3f\n", now + more }'
}

# between NUMBER LEAST MOST
between() {
	awk -v n="$1" -v least="$2" -v most="$3" 'BEGIN { exit !(n != "" && n >= least && n <= most) }' ||
		{ echo "$1 is not from $2 to $3" >&2 && return 1; }
}

# The most requests that the server had in flight: on one host, and on all.
most_on_a_host() {
	cut -f4 "$SERVER/log" | sort -n | tail -1
}

most_in_all() {
	cut -f5 "$SERVER/log" | sort -n | tail -1
}

# open_fetcher [OPTION...]: starts swim-fetch, which reads descriptor 7 and writes `out` and `err`.
open_fetcher() {
	mkfifo in
	touch out
	start sh -c 'exec swim-fetch "$@" <in >out 2>err' sh "$@"
	exec 7>in
}

# Stops the server, so that SITE refuses connections.
stop_serving() {
	kill -9 "$SERVER_PID"
	eventually test ! -e "/proc/$SERVER_PID"
}
