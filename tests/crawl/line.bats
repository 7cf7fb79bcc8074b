#!/usr/bin/env bats
# A command with --again and URLs is the job: it replaces the last such command.
load ../helpers

site() {
	serve
	page / /a /junk
	page /a
	page /junk /junk/{1..9}
	for n in {1..9}; do page "/junk/$n"; done
}

# night ARGUMENT...: a pass that must succeed. What it said is in $output.
night() {
	: >"$SERVER/log"
	run -0 swim --again -q "$@"
}

@test "a URL that is taken out of the list is not requested, and is not gone" {
	serve 2
	page / /a
	page /a
	printf '%s\n' "$SITE/" "$OTHER/" >list
	night - <list
	echo "$SITE/" >list
	night - <list
	same "$output" "swim-seed: the job has changed: it has dropped the seed $OTHER/"
	same "$(requests 127.0.0.2)" ''
	run -0 swim-diff
	same "$output" 'swim-diff: 2 pages are left out, since the job has dropped their seed'
	night - <list
	same "$output" ''
	night - "$OTHER/" <list
	same "$(requests 127.0.0.2 | xargs)" '/ /a'
}

@test "an option holds for as long as the line has it, and what it leaves out is no loss" {
	site
	night "$SITE/"
	night --exclude /junk "$SITE/"
	same "$output" 'swim-seed: the job has changed: it has gained --exclude /junk'
	counted 'done' 2
	night
	counted 'done' 2
	night "$SITE/"
	same "$output" 'swim-seed: the job has changed: it has lost --exclude /junk'
	counted 'done' 12
}

@test "a change of the job does not excuse a block page in the same night" {
	site
	reply / 'body=<title>Home</title><a href=/a></a><a href=/junk></a>'
	night "$SITE/"
	reply / 'body=<title>Denied</title>'
	run -1 swim --again -q --exclude /junk/9 --links "$SITE/"
	has "$output" 'are no longer linked'
}

@test "seeds and options from another command stay, and the summary names them" {
	site
	page /extra
	swim -q --exclude /junk "$SITE/extra"
	for _ in 1 2; do run -0 swim --again "$SITE/"; done
	has "$output" 'besides its line, the job has --exclude /junk'
	has "$output" "1 seed, such as $SITE/extra"
	counted 'done' 3
	has "$(swim --dry-run --again "$SITE/")" '--exclude /junk'
}

@test "a command that keeps none of the seeds is refused, and so is an empty list" {
	site
	night "$SITE/"
	before=$(snapshot)
	for words in "$SITE/a" -; do
		run -2 swim --again --depth 0 "$words" </dev/null
		for cure in -d --run '--max-loss 100'; do has "$output" " $cure"; done
	done
	same "$(snapshot) $(swim --dry-run | grep -c depth)" "$before 0"
	night --max-loss 100 "$SITE/a"
	same "$(listed --state 'done')" "${SITE#http://}/a"
}

@test "--max-loss 100 accepts one pass, and no later one" {
	site
	night "$SITE/"
	page /junk
	run -1 swim --again -q "$SITE/"
	swim -q --max-loss 100
	run -1 swim-diff
	page / /b
	reply '*' status=404
	page /
	run -1 swim --again -q "$SITE/"
}

@test "a seed that is typed again takes its new handler, arguments and priority" {
	site
	night --depth 0 --args old --priority 3 "$SITE/"
	night --depth 0 --args new "$SITE/"
	has "$output" 'another handler, arguments or priority'
	same "$(listed -o args,priority "$SITE/")" new:0
	swim-seed --args newer "$SITE/"
	same "$(listed -o args "$SITE/")" newer
}

@test "once the job's headers change, no condition is sent" {
	serve
	reply / body=english 'etag="1"' 'header=Vary: Accept-Language'
	night -H 'Accept-Language: en' "$SITE/"
	night -H 'Accept-Language: en' "$SITE/"
	same "$output$(header_sent / If-None-Match)" '"1"'
	reply / body=deutsch 'etag="1"'
	night -H 'Accept-Language: de' "$SITE/"
	same "$(swim-cat --body "$SITE/")" deutsch
	night -H 'Accept-Language: de' "$SITE/"
	same "$(header_sent / If-None-Match)" '"1"'
}

@test "links that only the old rules found are not followed after --extract-again" {
	serve
	reply / 'body=<p class=row><b>one</b><a href=/one>more</a></p><a href=/about>about</a>'
	reply /one 'body=<h2>detail</h2>'
	reply /about 'body=<p class=row><b>stray</b></p>'
	swim -q --depth 0 "$SITE/"
	swim -q --extract-again --item row=.row --field name=b --detail a --field more=h2
	swim -q --depth 1
	requested / /one
	same "$(swim-export items | jq -r '.name + .more')" onedetail
	same "$(sqlite3 swim.db 'SELECT data FROM joined_items')" '{"name":"one","more":"detail"}'
}
