#!/usr/bin/env bats
# Bad input gets a clear error and loses nothing. These tests make no request.
load ../helpers
set -o pipefail

@test "a seed list works as people save it" {
	printf '\xEF\xBB\xBFa.test\r\n\r\n# a comment\r\n  http://b.test/x  \r\n\t\r\nc.test:8443/y#top' | swim-seed
	printed=$(swim-ls | paste -sd' ')
	same "$printed" "https://a.test/ http://b.test/x https://c.test:8443/y"
}

@test "a bad seed is reported by its line, and stops nothing" {
	run -1 swim-seed <<<$'a.test\nftp://b.test/\nhttp://\nc.test'
	has "${lines[0]}" "swim-seed: line 2: "
	has "${lines[1]}" "swim-seed: line 3: "
	printed=$(swim-ls | paste -sd' ')
	same "$printed" "https://a.test/ https://c.test/"
}

@test "a line past the limit is refused, and the next is read" {
	{ head -c 3000000 /dev/zero | tr '\0' a && printf '\na.test\n'; } >list
	run -1 swim-seed <list
	has "$output" "line 1: longer than the limit"
	printed=$(swim-ls)
	same "$printed" https://a.test/
}

@test "link records are seeds, with their handler, arguments and META" {
	record link - http://a.test/ list 'two\twords' 'priority=3&x-mine=1' | swim-seed
	same "$(lease | cut -f3-)" "$(record http://a.test/ list 'two\twords' 'depth=0&try=1&priority=3&x-mine=1')"
}

@test "a seed's password is not stored" {
	run -0 swim-seed http://user:hunter2@a.test/
	has "$output" "not stored"
	lacks "$output$(sqlite3 swim.db .dump)" hunter2
}

@test "a malformed record is reported by its line, and the rest is committed" {
	swim-seed http://a.test/1 http://a.test/2
	lease | answer >pages
	{ sed 's/\t\.$//; q' pages && echo 'some words' && tail -1 pages; } >input
	run -1 swim-mark <input
	same "${lines[0]}" "swim-mark: line 1: page record is cut short; its job stays pending"
	has "${lines[1]}" "line 2: 'some words' is not a record"
	same "$(listed -o state)" "pending done"
}

@test "records saved with CRLF and a byte order mark are read as clean ones" {
	swim-seed http://a.test/
	{ printf '\xEF\xBB\xBF' && record link "$(id_of http://a.test/)" /b && echo && lease | answer; } |
		sed 's/$/\r/' | swim-mark
	same "$(listed -o url,state)" "a.test/:done a.test/b:pending"
}

@test "another database's records are refused" {
	swim-seed -d other.db http://a.test/
	swim-seed http://a.test/
	run -1 swim-mark < <(lease -d other.db | answer)
	has "$output" "another database's"
	same "$(listed -o state)" pending
}

@test "a link after its page is stored, with an error that shows the order" {
	swim-seed http://a.test/
	{ lease | answer && record link "$(id_of http://a.test/)" /late; } >input
	run -1 swim-mark <input
	has "$output" "print links and items first, then the page"
	same "$(listed -o url,state)" "a.test/:done a.test/late:pending"
}

@test "an item that is not JSON leaves its page unprocessed" {
	swim-seed http://a.test/
	id=$(id_of http://a.test/)
	{ record item "$id" q - '{"a":' && record item "$id" q - a=1 a=2 'b=x\ty' && lease | answer; } >input
	run -1 swim-mark <input
	has "$output" "line 1: item is not valid JSON"
	same "$(listed -o state,reason)" "done:unprocessed: bad-output"
	same "$(sqlite3 swim.db 'SELECT count(*) FROM items')" 0
}

@test "a file that is not a swim database is refused untouched" {
	echo 'my notes' >notes
	printf x >byte
	sqlite3 theirs.db 'CREATE TABLE t (x)'
	before=$(sha256sum ./*)
	for file in notes byte theirs.db; do
		for program in 'swim a.test' 'swim-seed a.test' swim-{next,mark,status,ls,cat,redo} 'swim-drop x'; do
			# shellcheck disable=SC2086 # a command with its argument
			run -1 $program -d "$file" </dev/null
			has "$output" "$file is not a swim database"
		done
	done
	same "$(sha256sum ./*)" "$before"
}

@test "a long mixed list keeps the order of its sites and of each one's URLs, and its line numbers" {
	awk 'BEGIN { for (n = 60000; n > 0; n--) print n == 9 ? "ftp://x" : "h" n % 3 ".test/" n }' >list
	run -1 swim-seed <list
	has "$output" "line 59992: "
	printed=$(swim-ls -o url | cut -d/ -f3 | uniq | paste -sd' ')
	same "$printed" "h0.test h2.test h1.test"
	swim-ls -o url --match h0 | cut -d/ -f3- | cmp - <(grep h0 list)
}

@test "a database of a newer format is refused untouched" {
	swim-seed a.test
	sqlite3 swim.db 'PRAGMA user_version = 1000'
	before=$(sha256sum ./*)
	for program in swim 'swim-seed b.test' swim-{next,mark,status}; do
		run -1 sh -c "$program" </dev/null
		has "$output" "has format 1000"
	done
	same "$(sha256sum ./*)" "$before"
}

@test "a missing database or run is named, and not created by a reader" {
	run -1 swim-ls
	has "$output" "swim.db does not exist"
	same "$(ls)" ""
	swim-seed a.test
	run -1 swim-status --run typo
	has "$output" "no run 'typo'; it has: default"
}

@test "wrong usage exits 2 and names the option" {
	refused() {
		run -2 "${@:2}" </dev/null
		has "$output" "$1"
	}
	refused "unknown option --dep" swim-seed --dep 1
	refused "--depth takes a whole number" swim-seed --depth -1
	refused "--exclude" swim-seed --exclude '('
	refused "'40x' is not a status" swim-seed --retry-on 40x
	refused "'gone' is not pending" swim-ls --state gone
	refused "'colour' is not one of" swim-ls -o url,colour
	refused "name the run" swim-drop
	refused "name the run" env SWIM_RUN=default swim-drop
	refused "cannot go with -f" swim-next -f --detach 5
	same "$(ls)" ""
}

@test "text from a record cannot forge a column or reach the terminal as a code" {
	swim-seed --args $'a\tb\n\033[2J' --handler "x'); DROP TABLE request; --" a.test
	printed=$(swim-ls -o args,handler)
	same "$printed" "a\\tb\\n\\x1B[2J${TAB}x'); DROP TABLE request; --"
	run -1 swim-mark <<<$'\033[2Jboo'
	has "$output" '\x1B[2Jboo'
}

@test "a link with data is refused however it spells GET" {
	swim-seed http://a.test/
	record link "$(id_of http://a.test/)" /b - - 'method=Get&data=a' >found
	run -1 swim-mark <found
	has "$output" "link has data, which a GET cannot send"
}

@test "a closed stdin is an error, and no file takes its place" {
	for command in 'swim -' swim-seed swim-fetch swim-extract swim-mark; do
		run sh -c "exec timeout 10 $command <&-"
		[[ $status = [12] ]]
		has "$output" 'Bad file descriptor'
	done
}
