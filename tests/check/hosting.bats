#!/usr/bin/env bats
# swim-check and what a host does with a folder: its address, its rules and its pages that redirect.
# shellcheck disable=SC2154 # run sets stderr
load ../helpers
load check

@test "a path that leaves --base is broken, and a full URL of its host is external" {
	file index.html '<a href=/docs/></a><img src=/gone.png>' '<a href=../up></a>' '<a href=https://example.org/blog></a>' \
		'<link rel=stylesheet href=a.css>'
	file a.css 'p { background: url(/p.png) }'
	for base in /docs/ '/docs/ --check-external --exclude ^https' https://example.org/docs/; do
		# shellcheck disable=SC2086 # options
		check 1 --base $base public
		same "$(causes | sed s,https://example.org,,g)" 'outside-base /gone.png,outside-base /up,outside-base /p.png'
	done
	has "$stderr" '1 URL outside the site'
	check 0 --base /docs/ --exclude '^/(gone|up|p)' public
	has "$stderr" '3 URLs excluded'
}

@test "canonical links or a sitemap give a folder its address" {
	links index.html https://example.org/m/{a/,gone/} /m/a/ /a/
	file a/index.html '<link rel=canonical href=https://example.org/m/a/>'
	file copied.html '<link rel=canonical href=https://example.com/first/>'
	for base in '' --base=/m/; do
		check 1 $base public
		same "$(causes)" '404 /m/gone/,outside-base /a/'
		has "$stderr" 'public is taken to stand at https://example.org/m/'
	done
	file a/index.html
	check 1 public
	same "$(causes)" '404 /m/a/'
	lacks "$stderr" 'taken to'
	file sitemap.xml '<urlset>' '<url><loc>https://example.org/m/'{gone/,,a/}'</loc></url>' '</urlset>'
	check 1 public
	same "$(causes)" '404 /m/gone/,outside-base /a/'
}

@test "--base is suggested when it would mend most links, and not for pages that are gone" {
	links index.html /v1/docs/ /v1/docs/a.html /gone
	links a.html a.html
	check 1 public
	has "$stderr" 'give --base /v1/docs/'
	links index.html /posts/one/ /posts/one/ /posts/two/
	check 1 public
	lacks "$stderr" --base
}

@test "_redirects is obeyed, with splats, placeholders, parameters and statuses" {
	printf '%s\r\n' $'\xef\xbb\xbf# comment' '/old /new 301' '/v1/* /guide/:splat' '/p/:year/:slug/ /guide/:slug.html 302 # why' \
		'/shop id=:id /guide/:id' '/new /shadowed' '/forced.html /gone 301!' '/retired / 410' '/app/* /new.html 200' \
		'/same /guide/a.html 200' '/dead /gone 200' '/fr /new 302 Language=fr' '/café /new' 'https://other.test/* /new 301!' \
		'/loop /round' '/round /loop' '/grow/* /grow/x/:splat' '/first/* /new' '/first/a /gone' >rules
	links index.html /old/ '/old#id' '/v1/a?x' /v1/ /p/2020/a '/shop?id=a' '/app/x/y#id' /same /caf%c3%a9 /first/a \
		'/old#no' /v1/gone /shop /forced.html /retired /dead /fr /loop /grow/a
	file new.html '<p id=id><a href=guide/a.html></a>'
	for name in guide/a.html guide/index.html forced.html; do file $name; done
	mv rules public/_redirects
	check 1 public
	same "$(output=$(grep index.html: <<<"$output") causes)" \
		'anchor /old#no,404 /v1/gone,404 /shop,404 /forced.html,410 /retired,404 /dead,404 /fr,redirects /loop,redirects /grow/a'
	links index.html /docs/{old,v1/a}
	check 0 --base /docs/ --exclude 'loop|round|gone' public
}

@test "a bad line of _redirects, and a loop or a dead end that nothing links to, are reported with their lines" {
	links index.html /fine
	file _redirects /alone '/fine /' '/a /b moved' 'a /b' '/*/a /b' '/self /self' '/members/* 200! Role=member' \
		'/old /older' '/older /gone 302' '/retired / 410' '/api /.host/api 307' '/away https://example.org/' '/* /404.html 404'
	check 1 public
	same "$output" 'public/_redirects:1: bad-rule /alone
public/_redirects:3: bad-rule /a /b moved
public/_redirects:4: bad-rule a /b
public/_redirects:5: bad-rule /*/a /b
public/_redirects:6: redirects /self
public/_redirects:8: 404 /old
public/_redirects:9: 404 /older'
	has "$stderr" '_redirects:3: its status is not'
}

@test "a catch-all rule answers for pages, which are counted, and not for assets" {
	file index.html '<a href=/route></a><a href=/real.png></a><img src=/gone.png><script src=/gone.js></script><img src=/faces/a.jpg>'
	file real.png
	file _redirects '/faces/* /real.png 200' '/* /index.html 200'
	check 1 public
	same "$(causes)" '404 /gone.png,404 /gone.js'
	has "$stderr" '2 URLs good only by a catch-all rule'
}

@test "a licence, a search description and what is prefetched are checked, and other fragments counted" {
	file index.html '<link rel='{license,search,prefetch,preconnect}' href=gone>' '<a href=a.pdf#page=2></a><a href=a.pdf#page=3></a>' \
		'<a href=#/route></a><a href=b.pdf#top></a><a href=https://example.org/#a></a>'
	touch public/{a,b}.pdf
	check 1 public
	same "$(cut -d: -f2 <<<"$output" | xargs)" '1 2 3'
	has "$stderr" '2 URLs with fragments that cannot be checked'
}

@test "a file that a rule sends to another site does not make that site part of the check" {
	serve
	page /new /deeper
	links a.html a.html
	links b.html a.html
	file _redirects "/ $SITE/new" "/a.html $SITE/new 301!"
	check 0 public
	same "$(requests)" ''
	check 0 --check-external public
	requested /new
}

@test "a meta refresh is followed as a redirect" {
	links index.html 'old.html#install' 'old.html#no' dead.html round.html 'slow.html#install' 'old.html#own'
	file old.html '<link rel=canonical href=new.html><meta http-equiv=refresh content="0; url=new.html"><p id=own>'
	file slow.html '<meta http-equiv=refresh content="600; url=new.html">'
	file new.html '<p id=install>'
	file dead.html '<meta http-equiv=refresh content="0; url=gone">'
	file round.html '<meta http-equiv=refresh content="0; url=about.html">'
	file about.html '<meta http-equiv=refresh content="0; url=round.html">'
	check 1 -d swim.db public
	same "$(grep index.html: <<<"$output" | cut -d' ' -f2- | paste -sd,)" \
		'anchor /old.html#no,404 /dead.html,redirects /round.html,anchor /slow.html#install'
	same "$(swim-report --format tsv | grep ^missing-h1 | cut -f2 | sed 's|.*/|/|' | sort | xargs)" '/ /new.html /slow.html'
	has "$(swim-report)" '<h1>public</h1>'
}

@test "a 404 page may link to its own ids, and a template to those in templates" {
	file index.html '<template><a href=#row></a><p id=row><a href=#none></a></template><a href="?#row"></a>'
	file 404.html '<base href=/><link rel=canonical href=/missing/><h1 id=lost><a href=#lost></a><a href=#no></a><img src=no.png>'
	check 1 public
	same "$(causes)" 'anchor /#none,anchor /?#row,anchor /404.html#no,404 /no.png'
}

@test "social images, canonical URLs and a manifest's icons are checked" {
	html='<meta property=og:image content=/og.png><meta name=twitter:image content=/card.png><meta property=og:url content=/og>
		<meta property=og:title content=Title><link rel=canonical href=/canonical><link rel=manifest href=a/site.webmanifest>'
	json=$'{"name": "src", "other": {"src": "no"},\n"icons": [{"src": "icon.png"}]}'
	file index.html "$html"
	file a/site.webmanifest "$json"
	check 1 public
	same "$(causes)" '404 /og.png,404 /card.png,404 /og,404 /canonical,404 /a/icon.png'
	has "$output" 'public/a/site.webmanifest:2:'
	serve
	reply / "body=$html"
	reply /a/site.webmanifest type=application/octet-stream "body=$json"
	check 1 "$SITE/"
	same "${#lines[@]}" 5
}

@test "a mistyped scheme or a path on a disk is invalid, and links for other programs are counted" {
	bad=(htps://example.org/ hhttp://example.org/ htpts://example.org/ file:///home/me/a.pdf 'C:\x.png' localhost:8000/a example.org:8080)
	links index.html "${bad[@]}" mailto:ann@example.org tel:123 vscode://file/a ftp://example.org/ ssh://example.org 'javascript:go()'
	check 1 --format jsonl public
	same "$(jq -r '.cause + " " + .url' <<<"$output")" "$(printf 'invalid-link %s\n' "${bad[@]}")"
	has "$stderr" '5 links for other programs'
}

@test "links that need .html added are counted, and --exact breaks them" {
	links index.html a a.html dir
	links a.html /
	links dir/index.html /
	check 0 public
	has "$stderr" '1 URL good only where the host adds .html'
	check 1 --exact public
	same "$(causes)" '404 /a'
}

@test "a page that is named is checked within its site, and alone" {
	links index.html gone
	links guide/a.html /index.html ../b.html#x lost
	links b.html gone
	check 1 public/guide/a.html
	same "$output" $'public/guide/a.html:2: anchor /b.html#x\npublic/guide/a.html:3: 404 /guide/lost'
}

@test "--format github gives annotations, which no name or link can forge in any format" {
	write $'::error a,b%\n::error ##[error]c.md' '[##[error]](<#%0A::error ##[error]>)'
	cp ::* other.md
	echo '[a](other.md###[error])' | tee -a ::* >>other.md
	check 1 --format github -- ::* other.md
	same "$(grep -c '^::error file=[^:,]*,line=[12],title=Broken link::' <<<"$output") ${#lines[@]}" '4 4'
	has "${lines[0]}" 'file=%3A%3Aerror a%2Cb%25%0A%3A%3Aerror '
	lacks "$output$stderr" '##['
	for format in text tsv jsonl; do
		check 1 --format $format -- ::* other.md
		same "$(grep -c '^ *::\|##\[' <<<"$output"$'\n'"$stderr")" 0
	done
	same "$(jq -r .text <<<"${lines[0]}")" '##[error]'
}
