#!/usr/bin/env bats
# swim-render: --click, --scroll and --eval, and the rows that lists drop on the way.
# shellcheck disable=SC2016,SC2154 # the scripts have JavaScript's templates; run sets stderr
load ../helpers
load ../fetch/fetch
load render

# Gives a script rows(FROM, TO), the markup of those rows.
ROWS='const rows = (from, to, style = () => "") => Array.from({length: to - from}, (_, i) =>
	`<div class=row style="${style(from + i)}"><b>${from + i}</b><i>Add</i></div>`).join("");'

# rows_of PATH: the numbers of that page's rows in `out`, on one line.
rows_of() {
	field "$1" 10 | sed 's|<script>.*</script>||' | grep -o '<b>[^<]*</b>' | sed 's/<[^>]*>//g' | paste -sd' '
}

# gaps PATH: what that page's META says it may lack.
gaps() {
	field "$1" 6 | tr '&' '\n' | grep -E '^(incomplete|unmatched|settled)=' | paste -sd' '
}

@test "--click presses a button for as long as it brings more, even under a banner" {
	serve
	reply /api body=ok
	reply /tried body=ok
	local more='let n = 0; const more = () => list.insertAdjacentHTML("beforeend", rows(n, n += 2)); more();'
	local html='<div id=list></div><button id=b class=more>More</button>'
	scripted /goes "$ROWS $more"' b.onclick = () => fetch("/api").then(() => (more(), n == 8 && b.remove()))' \
		"$html<div style='position: fixed; inset: 0'>We use cookies</div>"
	scripted /stays "$ROWS $more"' b.onpointerdown = () => { fetch("/tried"); n < 4 && setTimeout(more, 3000) };
		setInterval(() => clock.textContent = Date.now(), 1000)' "$html<time id=clock></time>"
	scripted /endless "$ROWS $more b.onclick = more" "$html"
	scripted /exact "$ROWS $more b.onclick = () => { more(); b.disabled = n == 10 }" "$html"
	scripted /wrapped "$ROWS $more b.onclick = () => n < 6 && document.startViewTransition(more)" \
		'<div id=list></div><li class=more> <a id=b>More <i>+</i></a></li>'
	scripted /none ''
	urls /goes /stays /endless /exact /wrapped /none | render --click .more --clicks 4
	same "$(rows_of /goes):$(gaps /goes) $(asked /api)" "0 1 2 3 4 5 6 7: 3"
	same "$(rows_of /stays):$(gaps /stays) $(asked /tried)" "0 1 2 3: 2"
	same "$(rows_of /endless):$(gaps /endless)" "0 1 2 3 4 5 6 7 8 9:incomplete=clicks"
	same "$(rows_of /exact):$(gaps /exact)" "0 1 2 3 4 5 6 7 8 9:"
	same "$(rows_of /wrapped):$(gaps /wrapped)" "0 1 2 3 4 5:"
	same "$(gaps /none)" unmatched=.more
}

@test "the rows of a pager are kept, once each and in order, however it replaces them" {
	serve
	local html='<div id=app><p id=at></p><div id=list></div></div><button id=b class=next>Next</button>'
	pager() {
		scripted "$1" "$ROWS let n = 0; const show = () => { $2 }; show();
			onclick = e => e.target.matches('.next') && (n = ${3:-Math.min(n + 3, 6)}, show())" "$html"
	}
	pager /replaces 'list.innerHTML = rows(n, n + 3); at.textContent = "From " + n'
	pager /reuses 'list.innerHTML ||= rows(0, 3); list.querySelectorAll("b").forEach((b, i) => b.firstChild.data = n + i)'
	pager /rebuilds 'window.b?.remove(); app.innerHTML = `<section><div>${rows(n, n + 3)}</div><a class=next>Next</a></section>`'
	pager /wraps 'list.innerHTML = rows(n, n + 3)' '(n + 3) % 9'
	pager /empties 'app.innerHTML = n < 9 ? `<div>${rows(n, n + 3)}</div>` : "<h2>No more</h2>"' 'Math.min(n + 3, 9)'
	pager /table 'list.innerHTML = `<table><tr><th>N${[0, 1, 2].map(i => `<tr><td><b>${n + i}</b>`).join("")}</table>`'
	pager /twins 'list.innerHTML = rows(n, n + 1) + rows(n, n + 1)'
	urls /replaces /reuses /rebuilds /wraps /empties /table /twins | render --click .next
	for path in /replaces /reuses /rebuilds /wraps /empties /table; do
		same "$path $(rows_of $path):$(gaps $path)" "$path 0 1 2 3 4 5 6 7 8:"
	done
	same "$(rows_of /twins)" "0 0 3 3 6 6"
	same "$(field /replaces 10 | grep -o 'From [0-9]') $(field /table 10 | grep -o '<th>N</th>')" "From 6 <th>N</th>"
}

@test "the rows of a virtual list are kept as it scrolls" {
	serve
	local html='<div id=box style="height: 300px; overflow: auto"><div id=list style="height: 3000px; position: relative"></div></div>'
	local place='const at = i => `position: absolute; height: 30px; top: ${30 * i}px`, first = () => Math.min(box.scrollTop / 30 | 0, 90);'
	scripted /removes "$ROWS $place (box.onscroll = () => list.innerHTML = rows(first(), first() + 10, at))()" "$html"
	scripted /recycles "$ROWS $place list.innerHTML = rows(0, 10, at); box.onscroll = () => {
		for (let i = first(); i < first() + 10; i++) { const row = list.children[i % 10]; row.style = at(i); row.firstChild.textContent = i } }" "$html"
	scripted /repeats "$ROWS $place (box.onscroll = () => list.innerHTML = rows(first(), first() + 10, at).replace(/<b>\d*(\d)/g, (_, d) => '<b>' + d % 2))()" "$html"
	scripted /parks "$ROWS $place (box.onscroll = () => list.innerHTML = rows(first(), first() + 10, at) +
		rows(50, 52, () => 'position: absolute; top: -9999px'))()" "$html"
	urls /removes /recycles /repeats /parks | render --scroll 1
	same "$(rows_of /removes):$(gaps /removes)" "$(seq -s' ' 0 99):"
	same "$(rows_of /recycles), $(rows_of /parks)" "$(seq -s' ' 0 99), $(seq -s' ' 0 99)"
	same "$(rows_of /repeats)" "$(seq 0 99 | awk '{ print $1 % 2 }' | paste -sd' ')"
}

@test "steps act in order, each of several matches is clicked, and a toggle is left open" {
	serve
	scripted / 'ok.onclick = () => { banner.remove(); document.body.insertAdjacentHTML("beforeend",
			[1, 2].map(n => `<li>Row ${n}<button class=show>Show</button></li>`).join("")) };
		onclick = ({target: t}) => t.matches(".show") &&
			(t.nextSibling ? t.nextSibling.remove() : t.insertAdjacentHTML("afterend", "<p>".concat(t.previousSibling.data)))' \
		'<div id=banner><ul><li>Ads<li>Statistics</ul><button id=ok>Accept</button></div>'
	urls / | render --click '#ok' --click .show --eval 'say(document.querySelectorAll("p").length)' --wait-for p
	same "$(said /):$(gaps /)" "Row 1 Row 2 2:"
	lacks "$(field / 10)" Statistics
}

@test "a click that navigates gives a link, and the page stays as it was" {
	serve
	reply /robots.txt $'body=User-agent: *\nDisallow: /private'
	scripted / 'say("home"); b.onclick = () => location = "/script"; c.onclick = () => fetch("/private")' \
		'<a class=go href=/anchor>a</a><a class=go target=_blank href=/popup>p</a><button class=go id=b>b</button>
		<button class=go id=c>c</button><form method=post action=/posted><button class=go name=page value=2>f</button></form>'
	scripted /script 'say("list"); b.onclick = () => { history.pushState(0, "", "/view"); document.body.innerHTML = "<p>view</p>" }' \
		'<button class=go id=b>b</button>'
	scripted '*' 'say("other")'
	run -0 crawl -q --click .go --field p=p "$SITE/"
	has "$output" '--click .go never matched, on 4 pages'
	has "$output" "one request that failed was for $SITE/private"
	requested / /anchor /popup /script /posted /view
	same "$(header_sent /posted :data) $(swim-export items | jq -r .p | head -3 | sort | xargs)" "page=2 home other other"
	same "$(swim-export items "$SITE/script" | jq -r .p)" list
	swim -q --extract-again 2>/dev/null
	same "$(sqlite3 swim.db "SELECT count(*) FROM links WHERE rel = 'click'")" 5
}

@test "--eval is awaited, and a script that throws or never ends costs its own page alone" {
	serve
	reply /api body=data
	scripted '*' ''
	printf '\xEF\xBB\xBF%s\r\n' 'if (location.pathname == "/throws") throw new Error("no luck");' \
		'if (location.pathname == "/hangs") await new Promise(() => {});' \
		'await new Promise(done => setTimeout(done, 2000)); say(await (await fetch("/api")).text()) // end' >script.js
	run -0 crawl -q --render-time 3 --eval @script.js --eval '() => say("then")' --list-field p=p "$SITE"/{fine,throws,hangs}
	has "$output" "$SITE/throws: --eval failed: Error: no luck; the page is left unprocessed"
	has "$output" "$SITE/hangs: --eval failed: it had not ended after --render-time"
	same "$(swim-export items | jq -c .p) $(swim-ls --unprocessed | wc -l)" '["data","then"] 2'
}

@test "--try shows what clicks, captures and tables give, and not the stored page" {
	serve
	reply /api type=application/json 'body=[1]'
	scripted / 'b.onclick = () => fetch("/api").then(() => (t.insertRow().insertCell().append("£1,299.00"), b.remove()))' \
		'<meta charset=utf-8><table id=t><tr><th>Price</table><button id=b>More</button>'
	swim -q "$SITE/"
	run -0 --separate-stderr crawl --try --click button --capture /api --table table --number-field n=td --markdown-field m=th "$SITE/"
	same "$(jq -c 'del(._url, ._name)' <<<"$output")" '{"Price":"£1,299.00"}
{"n":1299,"m":"Price"}'
	has "$stderr" "captured $SITE/api, with status 200"
	has "$stderr" '--table table matched 1 time'
}

@test "a bad selector, script or pattern is refused before the crawl" {
	serve
	refused() {
		run -2 crawl "${@:2}" "$SITE/"
		has "$output" "$1"
	}
	refused "--click: the browser does not take 'a[='" --click 'a[='
	refused '--eval: SyntaxError' --eval 'let 1'
	refused '--eval @absent.js: cannot read it: No such file' --eval @absent.js
	refused '--capture: ' --capture '('
	touch file
	refused "cannot write in the folder" --screenshots file/shots
	same "$(requests)$(ls)" file
}

@test "a row whose image loads as it comes into view is still one row" {
	serve
	for before in '' 'src=/blank.gif'; do
		scripted "/${before:0:3}" 'const watcher = new IntersectionObserver(entries => entries.forEach(({target, isIntersecting}) =>
				isIntersecting && (target.src = target.dataset.src)));
			document.querySelectorAll("img").forEach(image => watcher.observe(image))' \
			"$(for n in {1..10}; do echo "<div class=card style=height:500px><h3>Card $n</h3><img $before data-src=/$n.png></div>"; done)"
	done
	crawl -q --scroll 20 --item c=.card --field name=h3 --field 'image=.//img/@src' "$SITE"/{,src}
	same "$(swim-export items | jq -r .image | xargs)" "$(echo /{1..10}.png /{1..10}.png)"
}
