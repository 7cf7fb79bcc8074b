#!/usr/bin/env bats
# How bodies are stored: the levels of packing, --bodies wire, and bodies that stages share.
# shellcheck disable=SC2016,SC2154 # commands expand their own variables, and bats sets stderr
load ../helpers

# coded PATH CODING COMMAND...: serves the file `plain` packed by the command, and keeps that in sent/.
coded() {
	mkdir -p sent
	"${@:3}" <plain >"sent$1"
	reply "$1" "header=Content-Encoding: $2" "file=$PWD/sent$1"
}

deflate() {
	python3 -c 'import sys, zlib; sys.stdout.buffer.write(zlib.compress(sys.stdin.buffer.read()))'
}

twice() {
	gzip | brotli
}

# A page in each coding. It is longer than an environment variable may be, also when packed.
coded_site() {
	python3 -c 'import random; random.seed(1)
print("<title>T</title><h1>caf\xe9\t\\</h1><a href=/linked>x</a><p>", random.randbytes(150000).hex(" ", 4))' >plain
	serve
	page / /gzip /br /zstd /deflate /twice /plain /moved
	page /linked
	coded /gzip gzip gzip
	coded /br br brotli -1
	coded /zstd zstd zstd
	coded /deflate deflate deflate
	coded /twice 'gzip, br' twice
	reply /plain "file=$PWD/plain"
	reply /moved status=301 'header=Location: /gzip'
}

codecs() {
	sqlite3 "${1:-swim.db}" "SELECT substr(url, length('$SITE/') + 1) || ':' || codec FROM pages
		WHERE size > 1000 ORDER BY 1" | xargs
}

# All that the readers give, without what depends on time and order.
readings() {
	export SWIM_DB=$1
	swim-cat | cut -f3,7,8,10 | sort
	swim-cat --body "$SITE/br"
	swim-ls -o url,status,size | sort
	swim-export pages --text | jq -c '[.url, .size, .text]' | sort
	swim-export items | sort
	swim-export links | sort
	swim-export pages --format files --folder "$1.files" | sort
	(cd "$1.files" && find . -type f -exec cksum {} + | sort)
	unset SWIM_DB
}

@test "--bodies wire stores the server's bytes, and every reader gives what it gives without" {
	coded_site
	swim -d zstd.db --item page=html --field h=h1 --visit a "$SITE/"
	swim --bodies wire --item page=html --field h=h1 --visit a "$SITE/"
	same "$(codecs)" 'br:br deflate:deflate gzip:gzip plain:zstd twice:zstd zstd:zstd'
	for name in gzip br zstd deflate; do
		sqlite3 swim.db "SELECT writefile('stored', body) FROM pages WHERE url = '$SITE/$name'" >/dev/null
		cmp stored "sent/$name"
	done
	readings swim.db >wire
	readings zstd.db >zstd
	cmp wire zstd
	swim-cat --body "$SITE/deflate" | cmp - plain
}

@test "with wire bodies, commands and filters get the plain body, by swim or by hand" {
	coded_site
	local expected
	expected=$(cksum <plain)
	swim --bodies wire -x 'jq -nc --arg sum "$(cksum)" "{sum: \$sum}"' "$SITE"/{gzip,br}
	same "$(swim-export items | jq -r .sum | uniq -c | xargs)" "2 $expected"
	same "$(codecs)" 'br:br gzip:gzip'

	swim -d filter.db --bodies wire --depth 0 --filter 'tee seen' "$SITE"/{gzip,br}
	same "$(grep "^page.*/br" seen | swim-cat --body - | cksum)" "$expected"
	same "$(codecs filter.db)" 'br:br gzip:gzip'

	swim-seed -d hand.db --bodies wire --depth 0 "$SITE"/{gzip,br}
	swim-next -d hand.db -f | swim-fetch | swim-extract | swim-mark -d hand.db
	same "$(codecs hand.db)" 'br:br gzip:gzip'
	lacks "$(swim-cat -d hand.db | cut -f6)" wire
}

@test "a body that a filter has changed is stored as changed" {
	coded_site
	swim --bodies wire --depth 0 --filter 'sed -u s/\<h1\>/\<h2\>/' "$SITE/gzip"
	same "$(codecs)" gzip:zstd
	has "$(swim-cat --body "$SITE/gzip")" '<h2>'
	swim-export pages --format warc >site.warc.gz
	run -0 python3 "$ROOT/tests/tools/read_warc.py" site.warc.gz
}

@test "a page that is packed differently, or stored differently, has not changed" {
	coded_site
	swim --again --depth 0 "$SITE/gzip"
	for packing in 'gzip gzip -1' 'gzip gzip -9' 'br brotli -1' 'identity cat'; do
		# shellcheck disable=SC2086 # a coding and its command
		coded /gzip $packing
		run -0 swim --again -q --bodies wire
		same "$output" ''
		run -0 swim-diff
		same "$output" ''
	done
	swim-drop --old-versions
	same "$(sqlite3 swim.db 'SELECT count(*) FROM responses')" 1
	echo more >>plain
	coded /gzip gzip gzip
	swim --again
	run swim-diff
	same "$output" "$(record changed "$SITE/gzip")"
}

@test "the WARC of wire bodies has the server's bytes and headers, and imports as the same pages" {
	coded_site
	gzip <plain >chunk
	{
		printf 'HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Encoding: gzip\r\nTransfer-Encoding: chunked\r\n\r\n%x\r\n' "$(wc -c <chunk)"
		cat chunk && printf '\r\n0\r\n\r\n'
	} >chunked
	reply /chunked "raw-file=$PWD/chunked"
	swim --bodies wire --depth 0 "$SITE"/{gzip,br,zstd,deflate,plain,chunked}
	swim-export pages --format warc >site.warc.gz
	WIRE=1 python3 "$ROOT/tests/tools/read_warc.py" site.warc.gz got >/dev/null
	for name in gzip br zstd deflate; do cmp "got/$name" "sent/$name"; done
	cmp got/plain plain
	cmp got/chunked chunk
	same "$(zgrep -aic '^Content-Encoding' site.warc.gz) $(zgrep -a '^X-Crawler' site.warc.gz)" \
		$'5 X-Crawler-Transfer-Encoding: chunked\r'
	same "$(swim-cat --warc site.warc.gz | cut -f10 | sort -u)" "$(swim-cat "$SITE/plain" | cut -f10)"
}

@test "a damaged stream and one that unpacks past the limit are refused by name" {
	serve
	seq 100000 >plain
	coded /short gzip sh -c 'gzip | head -c 5000'
	head -c 30000000 /dev/zero >plain
	coded /gzip gzip gzip -1
	coded /br br brotli -1
	coded /zstd zstd zstd
	page /
	swim --bodies wire --tries 1 "$SITE"/{,short,gzip,br,zstd}
	same "$(listed --state failed -o url,reason | sed "s/127.0.0.1:$PORT//g")" \
		'/short:network /gzip:too-large /br:too-large /zstd:too-large'
}

@test "a stored wire body that is damaged, or larger than it says, is refused by name" {
	coded_site
	swim --bodies wire --depth 0 "$SITE"/{gzip,br,zstd,deflate}
	cp swim.db whole.db
	for damage in 'data = substr(data, 1, 3000)' 'size = 100'; do
		cp whole.db swim.db
		sqlite3 swim.db "UPDATE body SET $damage"
		for name in gzip br zstd deflate; do
			run -1 --separate-stderr swim-cat --body "$SITE/$name"
			same "$output" ''
			has "$stderr" "its $name data does not unpack to its size"
		done
	done
}

@test "the first body is packed hard, and a flood of them reads back whatever levels it got" {
	python3 -c 'import random; random.seed(1)
words = [random.randbytes(3).hex() for _ in range(2000)]
for n in range(100):
    print("page", "-", f"http://h/{n}", "-", "-", "-", 200, "text/plain", "-", " ".join(random.choices(words, k=15000)), ".", sep="\t")' >pages
	swim-seed </dev/null
	swim-mark <pages
	[ "$(sqlite3 swim.db "SELECT length(body) FROM pages WHERE url = 'http://h/0'")" -lt "$(swim-cat --body http://h/0 | zstd -1 | wc -c)" ]
	same "$(swim-cat | cut -f10 | cksum)" "$(cut -f10 pages | cksum)"
}

@test "bodies of all sizes pass between swim's stages unchanged, in a first pass and the next" {
	serve
	local size urls=()
	for size in 0 1 63 64 65 1000000 1200000 1200001 1700000 2900000 4000000 6000000; do
		python3 -c "import random; random.seed($size); open('$size', 'wb').write(random.randbytes($size))"
		reply "/$size" type=application/octet-stream "file=$PWD/$size" "etag=$size"
		urls+=("$SITE/$size")
	done
	printf '\\@0' >like-a-reference
	reply /like-a-reference type=text/plain "file=$PWD/like-a-reference" etag=1
	urls+=("$SITE/like-a-reference")
	swim --run plain --again "${urls[@]}"
	swim --run plain --again
	swim --run command --again -x 'jq -nc --arg sum "$(cksum)" "{sum: \$sum}"' "${urls[@]}"
	swim --run command --again -x 'jq -nc --arg again "$(cksum)" "{again: \$again}"'
	for url in "${urls[@]}"; do
		swim-cat --run plain --body "$url" | cmp - "${url##*/}"
		same "$(swim-export --run command items | jq -r --arg url "$url" 'select(._url == $url).again')" "$(cksum <"${url##*/}")"
	done
}
