#!/usr/bin/env bats
# What each release wrote and accepted still works. tests/released/freeze makes the files.
load ../helpers
set -o pipefail

thaw() {
	rm -f swim.db*
	zcat "$1/swim.db.gz" >swim.db
}

@test "a released database reads as it did in its release" {
	for release in "$ROOT"/tests/released/format-*; do
		thaw "$release"
		"$ROOT/tests/released/read" | diff "$release/printed" -
	done
}

@test "a released database resumes, and asks only for what was left" {
	serve
	reply '*' body=new
	reply http://frozen.test/robots.txt status=404
	for release in "$ROOT"/tests/released/format-*; do
		thaw "$release"
		: >"$SERVER/log"
		mkdir -p handlers && ln -sf /bin/true handlers/later
		swim-redo --detached
		swim --proxy "$SITE"
		same "$(requests | grep -v robots | sort | paste -sd' ')" \
			"http://frozen.test/busy http://frozen.test/leased http://frozen.test/waiting"
		printed=$(swim-cat --body http://frozen.test/waiting)
		same "$printed" new
		printed=$(swim-cat --body http://frozen.test/p70)
		has "$printed" 'Café /p70 1'
		same "$(listed --state failed,skipped -o url,reason)" "frozen.test/gone:http-404 other.test/:scope"
		same "$(sqlite3 swim.db 'PRAGMA integrity_check')" ok
	done
}

@test "each program still has each released option, with its letter and its choices" {
	for program in "$BUILD"/bin/*; do
		"$program" --help | sed -nE "s/^ +((-., )?--[a-z-]+( [^ ]+)?).*/${program##*/} \1/p"
	done >options
	missing=$(awk '
		{ argument = $NF ~ /^--/ ? "" : $NF; name = $0; if (argument) sub(/ [^ ]+$/, "", name) }
		NR == FNR { now[name] = "|" argument "|"; next }
		!(name in now) || (argument == "") != (now[name] == "||") { print; next }
		argument ~ /^[a-z|]+$/ {
			for (i = split(argument, words, "|"); i; i--)
				if (!index(now[name], "|" words[i] "|")) print
		}' options "$ROOT"/tests/released/format-*/options)
	same "$missing" ""
}

# The columns, indexes and views of a file, in an order of their own.
layout() {
	sqlite3 "$1" "SELECT m.name, c.name, c.type, c.[notnull], c.dflt_value, c.pk
		FROM sqlite_master m, pragma_table_info(m.name) c WHERE m.type IN ('table', 'view') ORDER BY 1, 2;
		SELECT name, replace(replace(replace(replace(sql, '\"', ''), char(10), ''), char(9), ''), ' ', '')
		FROM sqlite_master WHERE type IN ('index', 'trigger') AND sql NOT NULL ORDER BY 1"
}

@test "a migrated file has the tables of a new one" {
	swim-seed -d new.db </dev/null
	for release in "$ROOT"/tests/released/format-*; do
		thaw "$release"
		swim-status >/dev/null
		diff <(layout new.db) <(layout swim.db)
	done
}

@test "a file of format 3 moves up whole, in the middle of a pass and after one that failed" {
	serve
	reply http://frozen.test/robots.txt status=404
	page http://frozen.test/ /p{1..4}
	for n in 1 2 3 4; do reply "http://frozen.test/p$n" "body=<title>$n</title><b>$((n == 1 ? 9 : n))</b>"; done
	for state in unfinished failed; do
		rm -f swim.db*
		zcat "$ROOT/tests/released/format-3/$state.db.gz" >swim.db
		same "$(swim-export items 2>/dev/null | jq -r .n | xargs)" '1 2 3 4'
		same "$(sqlite3 swim.db 'SELECT verdict, pages FROM passes LIMIT 1; SELECT verdict FROM passes WHERE number = 2' | xargs)" \
			"good|5 $state"
		lacks "$(swim --dry-run)" max-loss
		swim --again -q --proxy "$SITE"
		same "$(swim-diff --key _url | jq -r '.before.n + ">" + .after.n')" '1>9'
	done
}
