#!/usr/bin/env bats
# --main and --comments.
# shellcheck disable=SC2154 # run sets $stderr
load ../helpers
load article
load text

MORE='says more about the vote, the reasons that each side gave, and what it may cost the town in the years to come.'
ARTICLE='<meta property=og:type content=article>'
STORY="$ARTICLE<meta property=article:published_time content=2025-01-02>"
OTHER='<meta property=og:type content=website><div class=cart></div>'

# with MIDDLE [HEAD]: the article, with that between two of its paragraphs.
with() {
	local page
	page=$(article First.)
	echo "${2:-}${page/<p>Paragraph 2/"$1"<p>Paragraph 2}"
}

@test "--main drops a link past the menus, even on a page with no main element" {
	run -0 text '<div><a href=#c>Skip to content</a><header><a href=/>Home</a><nav><a href=/g>Guide</a></nav></header>
		<div id=c><h1>Pond</h1><p>Small and wet</p><a href=/g>Get started</a><h2>Fast</h2><p>It hops.</div></div>' --main
	lacks "$output" Skip
	has "$output" 'Pond|Small and wet|'
}

@test "--main keeps an article whole, and drops what surrounds it, with or without telling names" {
	for head in '' "$STORY" "$OTHER"; do
		for edit in '' 's/(nav|article|aside|footer|header)/div/g; s/class="[^"]*"//g'; do
			run -0 swim-text --html --main < <(echo "$head"; with '' | sed -E "$edit")
			for kept in First. 'What comes next' 'Paragraph 1 ' 'Paragraph 6 '; do has "$output" "$kept"; done
			for dropped in Section 'Another story' Copyright; do lacks "$output" "$dropped"; done
		done
	done
}

@test "code, tables, headings, lists and short lines stay between paragraphs that are kept" {
	middle="<h3>Share prices</h3><table><tr><th>Home<th>Menu$(printf '<tr><td>%d<td>0' {1..60})</table>"
	middle+="<ul><li>Login<li>Privacy</ul><div class='footer nav sidebar'><pre>x</pre></div><p>No.<dl><dt>a<dd>b</dl>"
	for head in '' "$STORY" "$OTHER"; do
		has "$(text "$(with "$middle" "$head")" --main)" "come.|Share prices|Home Menu|$(printf '%d 0|' {1..60})Login|Privacy|x|No.|a|b|Paragraph 2"
	done
}

@test "share bars, advertisements and related links go from between them" {
	middle='<div class=share-bar><a href=/f>Facebook</a> <a href=/m>Mail</a></div><div class=ad-slot>Buy shoes today</div>'
	middle+='<p>ADVERTISEMENT</p><div class=relatedLinks><h4>Elsewhere</h4><ul><li><a href=/a>Mayor opens the new pool</a><li><a href=/b>Rain is on the way</a></ul></div>'
	for head in '' "$STORY"; do has "$(text "$(with "$middle" "$head")" --main)" 'come.|Paragraph 2'; done
}

@test "an id that spells out a heading does not make its text clutter" {
	has "$(text "$(with "<div id=the-vote-and-related-matters-in-the-town><p>Inner $MORE</div>" "$STORY")" --main)" "come.|Inner $MORE|Paragraph 2"
}

@test "a story loses its captions and links to other stories, but not its pictures" {
	middle='<figure><img src=/i alt=Hall><figcaption>The town hall. Photo: Agency</figcaption></figure><p>Read more: <a href=/a>The mayor opens the new pool</a>'
	has "$(text "$(with "$middle" "$STORY")" --main --markdown)" 'come.||![Hall](/i)||Paragraph 2'
}

@test "the lead is kept from a header outside main" {
	page="<header><h1>Bridge to close</h1><p><strong>Shut until autumn</strong></p></header><main>$(printf "<p>Paragraph %d $MORE" 1 2 3)</main>"
	has "$(text "$page" --main)" 'Bridge to close|Shut until autumn|Paragraph 1'
	has "$(text "$STORY$page" --main)" 'Shut until autumn|Paragraph 1'
}

@test "a manual keeps its title, contents, boxes and sections, whatever they are about" {
	content="<h1>Menus</h1><nav class=contents><ul><li><a href=#comments>Comments</a><li><a href=#social>Social login</a></ul></nav><p>This $MORE"
	content+="<section id=comments><h2>Comments</h2><p>That $MORE<pre># x</pre></section><div class=sidebar><p>A box $MORE</div>"
	content+="<section id=social><h2>Social login</h2><p>It $MORE<ul><li><a href=/a>One page</a><li><a href=/b>Another page</a></ul></section>"
	menu="<div class=navheader>$(printf '<a href=/%d>Chapter on things</a> ' {1..40})</div>"
	for wrapper in main div; do
		for option in '' --comments; do
			same "$(text "$menu<$wrapper>$content</$wrapper><div class=footer>Copyright 2025</div>" --main $option)" "$(text "$content")"
		done
	done
}

@test "a manual loses no row for its hash, and no entry for being one article of several" {
	content="<h1>Lists</h1><p>This $MORE<table><tr class=item:a12ad34><td>int<td>length</table>"
	content+="<article><h3>sort</h3><p>It $MORE<p>That $MORE<p>Each $MORE</article><article><h3>sum</h3><p>Adds.</article>"
	same "$(text "<div>$content</div>" --main)" "$(text "$content")"
}

@test "a manual loses a bar of links, and a column of them beside its content" {
	content="<h1>Lists</h1>$(printf "<p>Paragraph %d $MORE" 1 2 3)<pre>x</pre>"
	bar='<div class=header><p>Next: <a href=/n>Maps</a>, Previous: <a href=/p>Sets</a>, Up: <a href=/u>Data</a></div>'
	same "$(text "<div>${content/<p>/$bar<p>}</div>" --main)" "$(text "$content")"
	column="<div>Index<ul>$(printf '<li><a href=#f>function %d of a list</a>' {1..9})</ul></div>"
	same "$(text "<div>$column<div id=content>$content</div></div>" --main)" "$(text "$content")"
}

@test "documentation that calls itself an article keeps its headline and its links" {
	content="<h1>Lists</h1>$(printf "<p>Paragraph %d $MORE" 1 2 3)<p>See also: <a href=/a>Sorting a list</a>"
	for sign in '<link rel=canonical href=/docs/lists>' '<footer><code>a</code><code>b</code><code>c</code></footer>'; do
		same "$(text "$STORY<main>$content</main>$sign" --main)" "$(text "$content")"
	done
}

@test "a page with no date and no author is a document, whatever it calls itself" {
	content="<h1>Lists</h1>$(printf "<p>Paragraph %d $MORE" 1 2 3)<p>See also: <a href=/a>Sorting a list</a>"
	head="$ARTICLE$(printf '<meta name=twitter:%d>' {1..12})"
	same "$(text "$head<main>$content</main>" --main)" "$(text "$content")"
	lacks "$(text "$head<main>$content</main><p class=byline>Ann" --main)" Sorting
	contributors=$(printf '<img class=avatar src=/%d>' {1..9})
	same "$(text "$head<main>$content</main><footer>$contributors<code>a</code><code>b</code><code>c</code></footer>" --main)" "$(text "$content")"
}

@test "a manual loses the site's name above its headline, and a story its closing links" {
	content="<h1>Lists</h1>$(printf "<p>Paragraph %d $MORE" 1 2 3)"
	same "$(text "<main><h1><a href=/>The manual</a></h1>$content</main>" --main)" "$(text "$content")"
	lacks "$(text "$STORY<main>$content<p><a href=/a>That other story about the vote</a></main>" --main)" 'other story'
}

@test "the posts of a forum that calls itself an article are its content" {
	post="<div class=comment><img class=avatar src=/a><p>Reader %d $MORE It $MORE</div>"
	# shellcheck disable=SC2059 # it is a format
	page="$ARTICLE<main><h1>Why?</h1><p>This $MORE That $MORE<code>a</code><code>b</code><code>c</code><div class=comments>$(printf "$post" {1..9})</div></main>"
	has "$(text "$page" --main)" 'Reader 5'
}

@test "--comments adds readers' comments after the main text, without their form and buttons" {
	comment="<li class=comment><b>Ann</b><p>Reader %d $MORE</p><a class=reply href=/r>Reply</a>"
	# shellcheck disable=SC2059 # it is a format
	thread="<section id=comments><ol>$(printf "$comment" {1..12})</ol><form><label>Your name</label></form></section>"
	page=$(with '' "$STORY")
	for page in "${page/<aside/"$thread"<aside}" "${page/<h2>What/"$thread"<h2>What}"; do
		main=$(text "$page" --main)
		lacks "$main" Reader
		same "$(text "$page" --main --comments)" "$main$(printf "|Ann|Reader %d $MORE" {1..12})"
	done
	same "$(text "$(with '' "$STORY")<div class=comments><a href=/c>3 comments</a></div>" --main --comments)" "$main"
	run -2 swim-text --comments
	has "$output" 'only for --main'
}

@test "--main leaves something of any page with text, and reads one that waits for a script" {
	same "$(text '<nav><a href=/>Home</a></nav>' --main)" Home
	same "$(text '' --main --comments)" ''
	has "$(text "Loading<div hidden>$(article "$(seq -f 'Sentence %g is here.' 99)")</div>" --main)" 'Paragraph 6'
}

@test "a notice of cookies is left out, but not a text about them" {
	story='<h1>News</h1><p>The harbour opened again on Monday, after a week of storms had kept every boat at home.<footer>Contact</footer>'
	notice='<p>We use cookies to make this site work, and to learn how you use it, so that we can improve it for you.
		<p>You may accept them all, or choose which of them we and our many partners set on your device.'
	for name in id=cookie-consent id=onetrust-consent-sdk id=CybotCookiebotDialog class=cky-container role=dialog; do
		run -0 text "$story<div $name>$notice</div>" --main
		has "$output" harbour
		lacks "$output" partners
	done
	for page in "<div id=cookie-consent>$notice</div>" "<nav>Home</nav><main><div id=cookie-consent>$notice</div></main>" \
		"<nav>Home</nav><div class=section id=cookies>$notice</div>"; do
		has "$(text "$page" --main)" partners
	done
}

@test "a short page of a manual has nothing from beside its main element" {
	help='<div><h2>Keyboard shortcuts</h2><p>Press <kbd>←</kbd> or <kbd>→</kbd> to move between the chapters of this book
		<p>Press <kbd>S</kbd> to search for any word in it</div><div>Toggle Light / Dark</div>'
	for main in main 'div role=main'; do
		same "$(text "$help<$main><h1>Welcome</h1><p>Start here.</$main>" --main)" 'Welcome|Start here.'
	done
}

@test "a forum keeps replies that it calls comments, and loses signatures" {
	page='<link rel=canonical href=https://h/forum/1><h1>Which kettle?</h1>'
	for n in {1..5}; do
		page+="<div class=comment><a href=/user/$n>user$n</a><div class=comment-body><p>Reply $n. I have had mine for many years now,
			and it still boils a litre of water in less than three minutes, so I would buy it again.</div>
			<div class=signature><p>Whoever wants a cup of tea in the morning must first learn to wait for the water, said my aunt $n.</div></div>"
	done
	run -0 text "$page" --main
	same "$(grep -o 'Reply .' <<<"$output" | wc -l)" 5
	lacks "$output" aunt
}

@test "a watch sees an edit in a tab that is hidden" {
	serve
	for verb in Never Always; do
		reply / "body=<main><h1>Install</h1><div role=tablist><b role=tab id=a>Linux</b><b role=tab id=b>macOS</b></div>
			<p role=tabpanel aria-labelledby=a>Run this as root.<p role=tabpanel aria-labelledby=b hidden>$verb run this as root.</main>"
		swim -q --again "$SITE/"
	done
	run -1 swim-diff --main --unified
	has "$output" $' macOS\n-Never run this as root.\n+Always run this as root.'
}
