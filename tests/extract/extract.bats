#!/usr/bin/env bats
# swim-extract as a stage: what passes through it, and how it ends.
load ../helpers
load extract

@test "a page's links come before it, absolute and once each, and the page is unchanged" {
	page_of '<a href=x>\t\xFF\\</a><a href="/d/x#a"><a href="//u:pw@o/"><a href=mailto:a@b>' id=7 meta=depth=1 >in
	same "$(extract <in)" "$(
		record link 7 http://h/d/x - - rel=a
		record link 7 http://o/ - - rel=a
		sed 's/depth=1/&\&note=miscoded/' in
	)"
}

@test "other records, and pages that are not to be extracted, pass through untouched" {
	{
		record job 1 http://h/ - - wait=1
		record host - http://h delay=1 - .
		record link 2 x
		record item 2 - - a=b
		record note anything
		page_of '<a href=x>' status=404
		page_of '<a href=x>' status=301
		page_of '<a href=x>' meta=follow=0
		page_of - 'meta=body=unchanged&unprocessed=exit'
	} >in
	same "$(extract <in)" "$(cat in)"
	same "$(extract -x 'echo x' <in)" "$(cat in)"
}

@test "a malformed line is reported by number and dropped, and the rest goes on" {
	{
		page_of '<a href=torn>' | head -c -3
		printf '\nhttp://h/\n\n'
		page_of '<a href=whole>'
		page_of '<a href=torn>' | head -c -2
	} >in
	run -1 --separate-stderr swim-extract <in
	same "$(cut -f1,3 <<<"$output" | paste -sd' ')" "link${TAB}http://h/d/whole page${TAB}http://h/d/p"
	# shellcheck disable=SC2154 # run sets it
	same "$stderr" "swim-extract: line 1: page record is cut short
swim-extract: line 2: not a record; pages come from swim-fetch
swim-extract: line 5: page record is cut short"
}

@test "records saved with a byte order mark and CRLF give the same result" {
	page_of '<a href=x>' >in
	same "$({ printf '\xEF\xBB\xBF' && sed 's/$/\r/' in; } | extract)" "$(extract <in)"
}

@test "extracting again clears the earlier fault, base and charset" {
	same "$(page_of '<p>' 'meta=unprocessed=exit&base=http://o/&charset=GBK&x-a=1' | metas)" x-a=1
}

@test "links resolve against the last URL of followed redirects" {
	same "$(page_of '<a href=x>' meta=final=http://h/new/ | links)" /new/x
}

@test "a page whose own URL is invalid is left unprocessed" {
	same "$(page_of '<a href=x>' url=nonsense | metas)" unprocessed=bad-url
}

@test "a page comes out while the input is still open, and the first signal lets the rest follow" {
	mkfifo in
	exec 4<>in
	start sh -c 'exec swim-extract <in >out 4>&-'
	page_of '<a href=x>' >&4
	eventually grep -q '^page' out
	kill -TERM "$PID"
	page_of '<a href=y>' id=2 >&4
	exec 4>&-
	finish
	same "$status" 0
	same "$(cut -f1,2 out | tr '\t\n' ': ')" 'link:1 page:1 link:2 page:2 '
}

@test "it ends when its reader has gone, though it is idle" {
	mkfifo in
	exec 4<>in
	run -1 bash -o pipefail -c 'timeout 20 swim-extract <in | true'
	has "$output" 'cannot write the output'
}

@test "a full disk is an error" {
	page_of '<p>' >in
	run -1 sh -c 'swim-extract <in >/dev/full'
	has "$output" 'No space left'
}

@test "a page past a limit is left unprocessed, with none of its links, and the next is not" {
	{
		repeat 250001 '<a href=@>' | page_from
		page_of "<base href=/$(repeat 9000 a)/><a href=x>"
		{ echo "<base href=/$(repeat 8000 a)/>" && repeat 9000 '<a href=@>'; } | page_from
		page_of '<a href=x>'
	} >in
	same "$(links <in 2>errors)" /d/x
	has "$(cat errors)" 'http://h/d/p: it has more than 250000 links; the page is left unprocessed'
	same "$(metas <in | paste -sd' ')" 'unprocessed=too-many-links unprocessed=long-base unprocessed=too-much-found -'
}

@test "-e takes the group named url, else an unnamed first group, else the whole match" {
	finds '/a /b' '<a class=x href="/a"><a href="/b">' -e '<a.*?href="(?P<url>.*?)">'
	finds /a 'go(/a) <a href=no>' -e '(g)o\((?<url>.*?)\)'
	finds /a 'go(/a) <a href=no>' -e 'go\((.*?)\)'
	finds '/a /b' 'see /a and /b' -e '/\w+'
	finds '/a /b' 'x=/a y=/b' -e 'x=(\S+)' -e 'y=(\S+)'
	finds '/b /a' '<a href=/b>/a' -e '>(/.)' --links
	finds /a 'see /a' -e '(?:/\w+)?'
}

@test "-e makes an item of the other named groups, in their order" {
	page_of '<li>Zoë &amp; co\t1 /z<li>Al\t2' >in
	local regex='<li>(?<who>[^\t]+)\t(?<age>\d)(?: (?<url>/.))?'
	same "$(items -e "$regex" <in)" $'-|who=Zoë & co|age=1\n-|who=Al|age=2'
	same "$(links -e "$regex" <in)" /z
	same "$(items -e '(?<age>\d*)' <in)" $'-|age=1\n-|age=2'
	same "$(links -e '<li>(?<who>\w+)' <in)" ''
}

@test "-e reads any type as UTF-8, and decodes references only in markup" {
	finds '/q?a&b' 'href="/q?a&amp;b"' -e '"(.*?)"'
	same "$(page_of '{"next":"/q?a&amp;b"}' type=application/json | links -e '"(/.*?)"')" '/q?a&amp;b'
	same "$(page_of 'caf\xE9!' 'headers=Content-Type: text/html;charset=latin1' | items -e '(?<w>\w+)')" '-|w=café'
	same "$(page_of '[a\xFFb]' | items -e '\[(?<w>.*)\]')" $'-|w=a\xEF\xBF\xBDb'
}

@test "-e finds matches wherever they fall in a long page" {
	repeat 3000 'ééé @ ' | page_from >in
	same "$(items -e 'é{3} (?<n>\d+)' <in | cut -d= -f2)" "$(seq 3000)"
}

@test "a regex that would run on is stopped, in one match or over many starts" {
	same "$(page_of "$(repeat 40 a)!" | metas -e '^(\w+\w*)+$')" unprocessed=regex-limit
	same "$(repeat 500000 '<a ' | page_from | metas -e '<a[^>]*\d')" unprocessed=regex-limit
}

@test "wrong options are refused before any input is read" {
	refused "bad pattern '('" -e '('
	refused '\G is not supported' -e '\Ga'
	refused '--procs takes at most 256' --procs 1000
	refused '--exec-time takes at least 0.001' --exec-time 0
	refused "unexpected argument 'file'" file
}
