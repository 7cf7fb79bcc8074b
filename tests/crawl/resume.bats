#!/usr/bin/env bats
# What a run remembers, finishing now to expand later, and filters under swim.
load ../helpers
set -o pipefail

@test "swim alone resumes with the scope, limits and rules that the run began with" {
	serve
	reply / 'body=[/a] [/secret] <a href=/html>'
	page /a
	swim --drain --rate 50 -j 2 --exclude secret -e '\[(.*?)\]' "$SITE/"
	printed=$(swim --dry-run)
	has "$printed" "swim-fetch --rate 50 -j 2 | swim-extract -e '\\[(.*?)\\]' | swim-mark"
	swim --rate 60
	requested / /a
	printed=$(swim --dry-run)
	has "$printed" "swim-fetch -j 2 --rate 60 |"
}

@test "a command is never run from the database, and resuming without it shows the line to type" {
	serve
	page '*'
	for option in -x --filter; do
		rm -f swim.db* ran
		swim --drain $option "touch 'ran'; grep ^page" "$SITE/"
		run -2 swim --rate 9
		same "${lines[1]}" "  swim --rate 9 $option 'touch '\\''ran'\\''; grep ^page'"
		[ ! -e ran ]
		eval "${lines[1]}"
		[ -e ran ]
	done
	swim --forget filter
	printed=$(swim-ls --unprocessed)
	same "$printed" ""
}

@test "--drain fetches what is queued, and a later swim expands without fetching that again" {
	serve
	page / /a
	reply /old status=301 'header=Location: /new'
	page '*'
	swim --drain "$SITE/" "$SITE/old"
	same "$(listed --unprocessed -o state,reason)" "done:unprocessed: drain done:unprocessed: drain"
	requested / /old
	swim
	requested / /old /a /new
	printed=$(swim-ls --unprocessed)
	same "$printed" ""
}

@test "unprocessed pages can be expanded by hand" {
	serve
	page / /a
	swim-seed "$SITE/"
	swim-next | swim-fetch | swim-extract | swim-mark --drain
	swim-status -q
	swim-cat --unprocessed | swim-extract | swim-mark
	same "$(listed -o state,reason)" "done:- pending:queued"
}

@test "extracting again replaces a page's items" {
	serve
	reply / 'body=one two'
	swim -e '(?P<word>one)' "$SITE/"
	for _ in 1 2; do swim-cat | swim-extract -e '(?P<word>two)' | swim-mark; done
	same "$(sqlite3 swim.db 'SELECT data FROM items; SELECT count(*) FROM item')" $'{"word":"two"}\n1'
}

@test "--bodies none keeps status, headers and links, and says what it makes impossible" {
	serve
	page / /a
	swim --bodies none "$SITE/"
	run -1 swim-cat --body "$SITE/"
	has "$output" "--bodies none"
	run -2 swim --drain
	has "$output" "--bodies none"
	swim-cat 2>messages | tee pages | swim-extract | swim-mark
	has "$(<messages)" "--bodies none"
	has "$(<pages)" "Content-Type: text/html"
	same "$(sqlite3 swim.db 'SELECT count(*) FROM links; SELECT count(*) FROM body')" $'1\n0'
}

@test "--filter runs a filter that never flushes" {
	serve
	reply '*' tree=40
	swim --filter "python3 $ROOT/man/examples/stream.py" "$SITE/"
	counted 'done' 40
	same "$(requests | wc -l) $(sqlite3 swim.db 'SELECT count(*) FROM items')" "40 40"
}

@test "when a filter dies, its jobs stay pending, and the same command goes on once it is mended" {
	serve
	page / /a
	page /a
	echo 'cat >/dev/null; exit 9' >filter
	run -1 swim --filter 'sh filter' "$SITE/"
	has "$output" "the filter failed with status 9"
	same "$(listed -o state)" pending
	echo "mawk -f $ROOT/man/examples/stream.awk" >filter
	swim --filter 'sh filter'
	requested / / /a
}

@test "a filter that passes on no page stops the crawl" {
	serve
	page /
	run -1 swim --filter 'grep -v ^page; true' "$SITE/"
	has "$output" "A filter must print each record that it reads"
	requested /
}

@test "a handler named while its page is being fetched still gets it" {
	serve
	page / /slow /names
	reply /slow "until=$PWD/go"
	reply /names body=names
	mkdir handlers
	printf '#!/bin/sh\nprintf "item\\t-\\tseen\\t-\\tby=late\\n"\n' >handlers/late
	chmod +x handlers/late
	start swim --links -x 'grep -q names$ && printf "link\t-\t/slow\tlate\n"; true' "$SITE/"
	eventually counted 'done' 2
	touch go
	finish
	same "$status $(sqlite3 swim.db 'SELECT url, data FROM items')" "0 $SITE/slow|{\"by\":\"late\"}"
	requested / /slow /names
}

@test "--no-robots releases what robots.txt kept out" {
	serve
	reply /robots.txt $'body=User-agent: *\nDisallow: /a'
	page / /a
	swim "$SITE/"
	same "$(listed "$SITE/a" -o state,reason)" skipped:robots
	swim --no-robots
	requested / /a
}

@test "swim keeps secrets from the database, the stages' command lines and other origins" {
	serve
	reply / status=302 "header=Location: $OTHER/" "until=$PWD/go"
	reply 127.0.0.2/ body=elsewhere
	start swim -H 'Token: hush1' -x 'env >environment' "http://me:hush2@127.0.0.1:$PORT/"
	eventually asked_at_least 1
	stages=$(pgrep -a -P "$PID")
	has "$stages" swim-fetch
	touch go
	finish
	same "$status $(header_sent / Token | paste -sd' ')" "0 hush1 -"
	same "$(header_sent / Authorization | paste -sd' ')" "Basic $(printf me:hush2 | base64) -"
	has "$(<environment)" SWIM_URL
	printed=$(swim-cat)
	lacks "$stages$(<environment)$(sqlite3 swim.db .dump)$printed" hush
	printed=$(swim --dry-run -d new.db -H 'Token: hush1' "http://me:hush2@a.test/")
	lacks "$printed" hush
}

@test "a run that began with credentials is not resumed without them, nor lends them to another site" {
	serve
	page / /a
	swim --drain -u me:hush "$SITE/"
	run -2 swim
	same "${lines[1]}" "  swim -u USER:PASSWORD"
	run -2 swim -u you:other "$OTHER/"
	has "$output" "--auth-origin"
	SWIM_USER=me:hush swim
	requested / /a
	same "$(header_sent /a Authorization)" "Basic $(printf me:hush | base64)"
}

@test "a list of seeds on stdin gets the credentials too" {
	serve
	page /
	echo "$SITE/" | swim -H 'Token: t' -
	same "$(header_sent / Token)" t
}

@test "a filter that fails before it is given anything is a failure, not work that remains" {
	serve
	page /
	for filter in false no-such-filter; do
		run -1 swim --filter $filter "$SITE/"
		has "$output" "the filter failed with status"
	done
}

@test "grep as a filter may be given nothing, when all work is far off" {
	serve
	swim-seed "$SITE/"
	lease | answer 429 retry-after=86400 | swim-mark
	run -75 swim --filter 'grep .'
}

@test "a filter that hangs is killed whole, and its pages are kept" {
	serve
	page /
	run -1 swim --lease 0.5 --filter 'echo $$ >group; sleep 60 | sleep 60' "$SITE/"
	has "$output" "taken to hang"
	eventually gone "$(<group)"
	swim --filter swim-extract
	requested /
}

@test "new rules on a finished run name the option that applies them" {
	serve
	reply / 'body=one two'
	swim -e '(?P<word>one)' "$SITE/"
	printed=$(swim -e '(?P<word>one)' --procs 2 2>&1)
	lacks "$printed" rules
	run -0 swim -e '(?P<word>two)'
	has "${lines[0]}" "the rules of extraction have changed"
	has "${lines[0]}" --extract-again
	swim --extract-again
	printed=$(swim-export items | jq -r .word)
	same "$printed" two
	requested /
}

@test "the line to type keeps a command's line breaks and tabs" {
	serve
	page '*'
	swim --drain -x $'true\n\techo /a' "$SITE/"
	run -2 swim
	eval "${output#*$'\n'}"
	requested / /a
}
