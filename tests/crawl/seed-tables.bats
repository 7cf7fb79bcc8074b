#!/usr/bin/env bats
# Seeds as people save them from a spreadsheet or another crawler.
load ../helpers
set -o pipefail

# seeds FORMAT: seeds a new database from that printf format, and lists what was queued.
seeds() {
	rm -f swim.db*
	# shellcheck disable=SC2059 # the format is the input
	printf -- "$1" | swim-seed && swim-ls | sed 's|https://a.test||' | paste -sd' '
}

@test "a table gives the column that is named like url, address or link" {
	for table in \
		'url,title\nhttps://a.test/a,First page\nhttps://a.test/b,"Second, ""best"""\n' \
		'\xEF\xBB\xBFTitle;Address\r\nCaf\xE9, first;https://a.test/a\r\n;\r\nb;"https://a.test/b"\r\n' \
		'link\ttitle\tnotes\nhttps://a.test/a\t"Open quote\tx\nhttps://a.test/b\tb\tx\n' \
		'Links to check, May\n,,\n\nid,Page URL,note\n1,https://a.test/a,\n2,,none\n3, a.test/b ,x,,\n' \
		'sep=;\nnote;source_url\n"two\nlines; here";https://a.test/a\nx;https://a.test/b' \
		'Address|Website|Email address\n1 High St|https://a.test/a|x@a.test\n|a.test/b|\n' \
		'#,URL\n1,https://a.test/a\n2,https://a.test/b\n' \
		'url,redirect url\nhttps://a.test/a,https://a.test/c\nhttps://a.test/b,\n' \
		'"URL"\n"https://a.test/a"\nhttps://a.test/b\n'; do
		same "$(seeds "$table") from $table" "/a /b from $table"
	done
	same "$(seeds 'url,n\n"https://a.test/x,y",1\n')" /x,y
	same "$(seeds 'url\nhttps://a.test/x,y\n')" /x,y
}

@test "another table is refused whole, with the cut that would do" {
	while IFS='>' read -r table cut; do
		run -1 seeds "$table"
		has "$output" "$cut"
		printed=$(swim-ls)
		same "${#lines[@]}:$printed" 1:
	done <<-'END'
		https://a.test/a.html,First page\nhttps://a.test/b,Second\n>cut -d',' -f1
		name;homepage\nAnn;https://a.test/a\n>cut -d';' -f2
		name,page\nhttps://a.test/a,1\nhttps://a.test/b,2\n>cut -d',' -f1
		1,a.test\n2,b.test\n>cut -d',' -f2
		https://a.test/a\t200\n>cut -f1
		old url,new url\nhttps://a.test/a,https://a.test/b\n>several columns of URLs
	END
}

@test "a row whose URL may have been cut at a comma is reported, and the others are queued" {
	run -1 seeds 'url,title\nhttps://a.test/x,y,Title\nhttps://a.test/b,B\n'
	has "$output" "line 2: it has more cells than the header"
	printed=$(swim-ls)
	same "$printed" https://a.test/b
}

@test "URLs that hold commas stay a list, and link records stay records" {
	same "$(seeds 'https://a.test/@1.5,2.5,3z\nhttps://a.test/x?ids=1,2\nhttps://a.test/a;b,c\n')" \
		'/@1.5,2.5,3z /x?ids=1,2 /a;b,c'
	same "$(seeds 'https://a.test/url\nhttps://a.test/Paris, Texas\n')" '/url /Paris,%20Texas'
	same "$(seeds '#\turl\nhttps://a.test/a\n#https://a.test/b\n')" /a
	same "$(seeds '# url,title\nlink\t-\thttps://a.test/a\nlink\t-\ta.test/b\n')" '/a /b'
}

@test "a list that is compressed or in UTF-16 is named once" {
	seq 5000 | sed 's|^|https://a.test/|' >list
	for packer in gzip zstd 'iconv -t UTF-16' 'iconv -t UTF-16BE'; do
		$packer <list >packed
		run -1 swim-seed <packed
		printed=$(swim-ls)
		same "${#lines[@]}:$printed" 1:
		has "$output" "the input: it looks like"
	done
}

@test "a table whose lines end in CR alone is refused for its line ends" {
	printf 'name,url\ra,http://a.test/\rb,http://b.test/\r' >table
	run -1 swim-seed <table
	has "$output" "end each line with LF or CRLF"
}
