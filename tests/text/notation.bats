#!/usr/bin/env bats
# Scripts, formulas, code and controls, in plain text and in Markdown.
# shellcheck disable=SC2016 # these are Markdown's backticks and dollars
load ../helpers
load text

# gives: each line of stdin is HTML, its plain text and its Markdown, with " => " between them.
gives() {
	cat >cases
	sed 's/ => .*//; s/\\/\\\\/g; s/⏎/\\n/g; s|.*|page\t-\thttp://a.test/\t-\t-\tcharset=utf-8\t200\ttext/html\t-\t&\t.|' cases >pages
	for option in '' --markdown; do
		printed swim-text $option <pages | jq -r '.text | gsub("\n"; "⏎")' >"out$option"
	done
	diff cases <(paste <(sed 's/ => .*//' cases) out out--markdown | sed 's/\t/ => /g')
}

@test "superscripts, subscripts and struck text keep their meaning" {
	gives <<-'EOF'
		10<sup>3</sup> 101<sub>2</sub> H<sub>2</sub>O 10<sup>-3</sup> => 10^3 101_2 H2O 10^-3 => 10<sup>3</sup> 101<sub>2</sub> H<sub>2</sub>O 10<sup>-3</sup>
		10<sup>–3</sup> => 10^–3 => 10<sup>–3</sup>
		2<sup>2<sup>3</sup></sup>4<sup></sup>5 => 2^2^3 45 => 2<sup>2<sup>3</sup></sup>45
		in 2020<sup><a href=#n>1</a></sup> => in 2020^1 => in 2020[<sup>1</sup>](http://a.test/#n)
		<del>old</del> or <s>a <b>b</b></s>, <strike>10</strike>8 => old or a b, 10 8 => ~~old~~ or ~~a **b**~~, ~~10~~ 8
	EOF
}

@test "a formula is written once, as TeX" {
	gives <<-'EOF'
		a \(x_1 * y_2\) b \[\frac{a}{b}\] c $$e^x$$ => a \(x_1 * y_2\) b \[\frac{a}{b}\] c $$e^x$$ => a $`x_1 * y_2`$ b⏎⏎$$\frac{a}{b}$$⏎⏎c⏎⏎$$e^x$$
		<p>$$<br>a_1 % one<br>+b<br>$$ => $$ a_1 % one +b $$ => $$a_1 +b$$
		<div>\begin{align}a&amp;=b\end{align}</div> => \begin{align}a&=b\end{align} => $$\begin{align}a&=b\end{align}$$
		<code>\(a\)</code> $$ to $$$, $5 \(open => \(a\) $$ to $$$, $5 \(open => `\(a\)` $$ to $$$, $5 \\(open
		<math><msup><mi>x</mi><mn>2</mn></msup><mo>=</mo><mfrac><mn>1</mn><msqrt><mi>y</mi></msqrt></mfrac></math> => x^2=\frac{1}{\sqrt{y}} => $x^2=\frac{1}{\sqrt{y}}$
		a <span class=katex><span><math><semantics><mi>x</mi><annotation encoding=application/x-tex>x_i</annotation></semantics></math></span><span aria-hidden=true>xi</span></span>. => a x_i. => a $x_i$.
		a<mjx-container><mjx-math aria-hidden=true>x</mjx-math><mjx-assistive-mml><math display=block><mi>x</mi></math></mjx-assistive-mml></mjx-container>b => a⏎x⏎b => a⏎⏎$$x$$⏎⏎b
		<span class=MathJax_Preview>x</span><span class=MathJax><nobr aria-hidden=true>x</nobr><span><math><mi>x</mi></math></span></span><script type=math/tex>x_1</script> => x_1 => $x_1$
		<p><span><span style="display: none"><math alttext="\pi"><mi>π</mi></math></span><img src=i alt="\pi" aria-hidden=true></span> <img class=math src=i alt="a^b"> => \pi a^b => $\pi$ $a^b$
		<p hidden><math><mi>x</mi></math><script type=math/tex>y</script></p>z => z => z
	EOF
}

@test "TeX cannot become emphasis, HTML or a link, nor lose a backslash" {
	gives <<-'EOF'
		\(x^*\) and \(y^*\), \(\{1,2\}\), the \(n\)th => \(x^*\) and \(y^*\), \(\{1,2\}\), the \(n\)th => $`x^*`$ and $`y^*`$, $`\{1,2\}`$, the $`n`$th
		<li>\[{a}_1 \\ {b}_2\] => \[{a}_1 \\ {b}_2\] => ```math⏎{a}_1 \\ {b}_2⏎```
		<math><msup><mi>x</mi><mo>∗</mo></msup><mo>−</mo><mn>1</mn></math> => x^*-1 => $`x^*-1`$
		\(a&lt;b\) \(&lt;img src=x&gt;\) \([a](b)\) => \(a<b\) \(<img src=x>\) \([a](b)\) => $`a<b`$ $`<img src=x>`$ $`[a](b)`$
		<table><th>\(|x|\)</table> => \(|x|\) => | $\|x\|$ |⏎| --- |
	EOF
}

@test "code has its language, its lines and nothing else" {
	gives <<-'EOF'
		<div class="highlight-python x"><div class=highlight><pre>a</pre></div></div> => a => ```python⏎a⏎```
		<div class="language-sh"><button>Copy</button><pre>a</pre></div><pre class="sourceCode c">b</pre><pre data-lang="go`">c</pre> => a⏎b⏎c => ```sh⏎a⏎```⏎⏎```c⏎b⏎```⏎⏎```go⏎c⏎```
		<div class="highlight-default lang-en"><pre class=line-numbers>1</pre><button class=copy>Kopieren</button></div> => 1 => ```⏎1⏎```
		<pre><span class=linenos>1</span>a⏎<span class=linenos>2</span> <span class=number>3</span></pre> => a⏎ 3 => ```⏎a⏎ 3⏎```
		<div class=language-c><table><tr><td><pre>1⏎2</pre><td><pre>a⏎b</pre></table></div> => a⏎b => ```c⏎a⏎b⏎```
		<div class=fragment><div class=line><span class=lineno> 1</span>if (a)</div>⏎<div class=line></div>⏎<div class=line>&nbsp; b;</div><div class=ttc>tip</div></div> => if (a)⏎⏎  b; => ```⏎if (a)⏎⏎  b;⏎```
		<pre><span><span style="user-select:none">1</span><span>x</span></span></pre> => x => ```⏎x⏎```
		<div class=language-ts><span class=lang>ts</span><pre>a</pre><div class=line-numbers><span>1</span><br><span>2</span></div></div> => a => ```ts⏎a⏎```
		<div class=language-sh><span class=lang>Shell</span><pre>a</pre><div><span>1</span></div></div> => Shell⏎a⏎1 => Shell⏎⏎```sh⏎a⏎```⏎⏎1
		<div class=language-c><table><tr><th colspan=2>a.c<tr><td class=linenos><pre>1⏎2⏎3</pre><td><pre>a⏎⏎b</pre></table></div> => a.c⏎a⏎⏎b => a.c⏎⏎```c⏎a⏎⏎b⏎```
		<div class=poem><div class=line>a</div><div class=line>b</div></div> => a⏎b => a⏎⏎b
	EOF
}

@test "a heading loses its permalink, and controls side by side stay apart" {
	gives <<-'EOF'
		<h2>A<a href=#a>¶</a></h2><h2><a href=#b>#</a><a href=#b>B</a></h2><p>see <a href=#c>§</a> => A⏎B⏎see § => ## A⏎⏎## B⏎⏎see [§](http://a.test/#c)
		<h2>A</h2><a class=anchor-link href=#a><span class=sr-only>Section titled A</span></a><a href=/><span class=sr-only>Home</span></a> => A⏎Home => ## A⏎⏎[Home](http://a.test/)
		<label>&#xf17c;/&#xf179;</label><button>&#xf17a;</button><p>a => a => a
		<h1><span>Pond</span><span>A queue</span></h1><h2><span>Git</span><span>Hub</span></h2><span class=sr-only>Folder</span>src => Pond A queue⏎GitHub⏎Folder src => # Pond A queue⏎⏎## GitHub⏎⏎Folder src
		<code>a</code> <code>b <b>c</b></code><code>d</code> => a b cd => `a` `b cd`
		<div class=tabs><span>npm</span><span>yarn</span></div> => npm yarn => npm yarn
		<button>C</button><button>Go</button>, <label>a</label><input><label>b</label> <span role=tab>c</span><span class=badge>d</span> => C Go, a b c d => C Go, a b c d
		<a href=/a>a</a><a href=/b>b</a> <span>c</span><b>d</b> <code><span class=tag>e</span>f</code> => a b cd ef => [a](http://a.test/a) [b](http://a.test/b) c**d** `ef`
	EOF
}

@test "notes are quotations, and task lists have their boxes" {
	gives <<-'EOF'
		<div class="admonition warning"><p class=admonition-title>Warning<p>a</div>b => Warning⏎a⏎b => > Warning⏎>⏎> a⏎⏎b
		<div class="admonitionblock tip"><table><td>Tip<td>a</table></div><p class=footnote>b => Tip a⏎b => > Tip⏎>⏎> a⏎⏎b
		<ul><li><input type=checkbox checked> a<li><p><input type=checkbox>b<li>[x] c</ul> => a⏎b⏎[x] c => - [x] a⏎- [ ] b⏎- \[x\] c
	EOF
}

@test "emphasis survives punctuation and neighbours, and two lists stay two" {
	gives <<-'EOF'
		<b>Price:</b>5 a<i>(b)</i>c <i>a</i><b>b</b> a<b>+</b>b 中<b>文。</b>字 => Price:5 a(b)c ab a+b 中文。字 => **Price**:5 a(*b*)c *a***b** a<strong>+</strong>b 中**文**。字
		<ul><li>a</ul><div><ul><li>b</ul></div><ul><li>c</ul><ol><li>d</ol><ol><li>e</ol> => a⏎b⏎c⏎d⏎e => - a⏎⏎+ b⏎⏎- c⏎⏎1. d⏎⏎1) e
	EOF
}

@test "every letter keeps its style, whatever stands beside it" {
	cat >styles.py <<-'END'
		import html, html.parser, random, sys
		if sys.argv[1:]:
		    random.seed(2)
		    def some(depth):
		        tag = random.choice("strong em del sup sub".split())
		        if depth and random.random() < 0.6:
		            return f"<{tag}>{some(depth - 1)}{some(depth - 1)}</{tag}>"
		        return html.escape("".join(random.choices("aaaaéé字 (.*~_。€", k=random.randint(1, 3))))
		    for _ in range(2000):
		        print("<p>" + "".join(some(2) for _ in range(4)) + "</p>")
		    sys.exit()
		class Styles(html.parser.HTMLParser):
		    open = []
		    def handle_starttag(self, tag, _): self.open.append(tag)
		    def handle_endtag(self, tag): self.open.pop()
		    def handle_data(self, text):
		        for c in text.split():
		            for c in c:
		                print(c, sorted(set(self.open)) if c.isalpha() else "")
		Styles().feed(sys.stdin.read())
	END
	python3 styles.py make >page.html
	python3 styles.py <page.html >expected
	run -0 swim-text --html --markdown <page.html
	echo "$output" >page.md
	cmark-gfm --unsafe -e strikethrough page.md | python3 styles.py | diff expected - | head >differences
	same "$(<differences)" ''
	[ "$(wc -l <expected)" -gt 20000 ]
}

@test "terms stand out, and a URL in a link, a spaced-out line and a permalink leave no litter" {
	gives <<-'EOF'
		<dl><dt>ceil(<em>x</em>)<dd>Rounds <em>x</em> up.</dl> => ceil(x)⏎Rounds x up. => **ceil(x)**⏎⏎Rounds *x* up.
		<a href=/>http://www.a.test/</a>, => http://www.a.test/, => [http://www.a.test/](http://a.test/),
		<table><tr><td>int f<td>(<td>void<td><td>)</table>a => int f ( void )⏎a => int f ( void )⏎⏎a
		<table><th>a<tr><td><p>b<p>c<br>d</table> => a⏎b⏎c⏎d => | a |⏎| --- |⏎| b<br>c<br>d |
		<h2><span><a href=#f>◆&nbsp;</a></span>f()</h2> => f() => ## f()
	EOF
}

@test "each panel stands under its label, hidden or not" {
	gives <<-'EOF'
		<ul role=tablist><li><a role=tab id=t1 href=#p1>A</a><li><a role=tab id=t2 href=#p2>B</a></ul><div id=p1 role=tabpanel aria-labelledby=t1>a</div><div id=p2 role=tabpanel aria-labelledby=t2 hidden>b</div> => A⏎a⏎B⏎b => **A**⏎⏎a⏎⏎**B**⏎⏎b
		<div><ul role=tablist><li role=tab>A<li role=tab>B</ul><div><div role=tabpanel>a</div><div role=tabpanel hidden>b</div></div></div> => A⏎a⏎B⏎b => **A**⏎⏎a⏎⏎**B**⏎⏎b
		<div class=tabbed-set><input><input><div class=tabbed-labels><label>A</label><label>B</label></div><div><div>a</div><div>b</div></div></div>c => A⏎a⏎B⏎b⏎c => **A**⏎⏎a⏎⏎**B**⏎⏎b⏎⏎c
		<div><div class=tabs><input><label>A</label><input><label>B</label></div><div><pre>a</pre><pre>b</pre></div></div> => A⏎a⏎B⏎b => **A**⏎⏎```⏎a⏎```⏎⏎**B**⏎⏎```⏎b⏎```
		<ul class="nav nav-tabs"><li><a href=#y>B</a><li><a href=#x>A</a></ul><div id=x>a</div><div id=y style=display:none>b</div> => A⏎a⏎B⏎b => **A**⏎⏎a⏎⏎**B**⏎⏎b
		<div role=tablist><button role=tab aria-controls=x>A</button><button role=tab aria-controls=x aria-selected=true>B</button></div><div id=x>b</div> => B (tabs with no text in the page: A)⏎b => **B (tabs with no text in the page: A)**⏎⏎b
		<div role=tablist><b role=tab>A</b><b role=tab>B</b></div><div role=tabpanel>a</div><div role=tabpanel hidden><div role=tablist><b role=tab>C</b><b role=tab>D</b></div><p role=tabpanel>c<p role=tabpanel hidden>d</div> => A⏎a⏎B⏎C⏎c⏎D⏎d => **A**⏎⏎a⏎⏎**B**⏎⏎**C**⏎⏎c⏎⏎**D**⏎⏎d
		<div class=tabbed-labels><label>A</label><label>B</label><label>C</label></div><div><div class=tabbed-block><p>a<p>b</div><div class=tabbed-block>c</div><div class=tabbed-block>d</div></div> => A⏎a⏎b⏎B⏎c⏎C⏎d => **A**⏎⏎a⏎⏎b⏎⏎**B**⏎⏎c⏎⏎**C**⏎⏎d
		<div role=tabpanel aria-label=A hidden>a<p hidden>x</div><div hidden><div role=tabpanel>y</div></div> => A⏎a => **A**⏎⏎a
		<ul class=tabs><li><a href=/a>A</a><li><a href=/b>B</a></ul><p>a<p hidden>b => A⏎B⏎a => - [A](http://a.test/a)⏎- [B](http://a.test/b)⏎⏎a
		<h3><button aria-expanded=false aria-controls=x>A</button></h3><div id=x hidden>a</div><h3><button aria-expanded=false>B</button></h3><div hidden>b</div> => A⏎a⏎B⏎b => ### A⏎⏎a⏎⏎### B⏎⏎b
		<div role=tablist><div role=tab id=t><h4>A</h4></div><div role=tabpanel aria-labelledby=t hidden>a</div></div> => A⏎a => #### A⏎⏎a
		<details><summary>A</summary><div style=display:none>a</div></details><div class=accordion-body hidden>b</div> => A⏎a⏎b => A⏎⏎a⏎⏎b
		<button aria-expanded=false aria-haspopup=true>A</button><ul hidden><li>x</ul><button aria-expanded=false>B</button><nav hidden>y</nav> => A B => A B
	EOF
}

@test "a tab with no panel heads no other tab's text, and one with no bar or no words heads its own" {
	gives <<-'EOF'
		<div role=tablist><b role=tab aria-controls=x>A</b><b role=tab aria-controls=y>B</b><b role=tab aria-controls=z>C</b></div><div id=x role=tabpanel>a</div><div id=y role=tabpanel hidden> </div> => A (tabs with no text in the page: B, C)⏎a => **A (tabs with no text in the page: B, C)**⏎⏎a
		<div role=tablist><b role=tab>A</b><b role=tab aria-selected=true>B</b></div><div role=tabpanel>b</div> => B (tabs with no text in the page: A)⏎b => **B (tabs with no text in the page: A)**⏎⏎b
		<div role=tablist><b role=tab aria-controls=x>A</b><b role=tab aria-controls=typo>B</b></div><div id=x role=tabpanel>a</div><div role=tabpanel hidden>b</div> => B⏎A⏎a⏎b => **B**⏎⏎**A**⏎⏎a⏎⏎b
		<div class=tab-set><input type=radio><label>A</label><div>a</div><input type=radio><label>B</label><div hidden>b</div></div> => A⏎a⏎B⏎b => **A**⏎⏎a⏎⏎**B**⏎⏎b
		<div class=tabbed-labels><label>A</label><label><svg><title>B</title></svg></label></div><div><div>a</div><div>b</div></div> => A⏎a⏎B⏎b => **A**⏎⏎a⏎⏎**B**⏎⏎b
	EOF
}

@test "changed lines of code have the signs of a diff" {
	gives <<-'EOF'
		<pre data-language=js><div class=ec-line>a</div><div class="ec-line del">b</div><div class="ec-line ins"><div>c</div></div></pre> =>  a⏎-b⏎+c => ```diff⏎ a⏎-b⏎+c⏎```
		<pre><code><span class="line diff remove">- a </span>⏎<span class="line diff add">- b</span>⏎<span class=line>- c</span></code></pre> => -- a⏎+- b⏎ - c => ```diff⏎-- a⏎+- b⏎ - c⏎```
		<pre>f(<del>a</del><ins>b</ins>)⏎g()</pre> => -f(a)⏎+f(b)⏎ g() => ```diff⏎-f(a)⏎+f(b)⏎ g()⏎```
		<pre><span class=del>-a</span>⏎<span class=ins>+b</span>⏎ c</pre> => -a⏎+b⏎ c => ```diff⏎-a⏎+b⏎ c⏎```
		<div class=mermaid>⏎  graph LR⏎  A --&gt; B</div> => graph LR⏎  A --> B => ```mermaid⏎graph LR⏎  A --> B⏎```
	EOF
}

@test "a cell keeps its icon and its code" {
	gives <<-'EOF'
		<table><tr><th>A<th>B<tr><td><svg aria-label=Yes><path d=M1 /></svg><td><svg><title>No</title></svg></table> => A B⏎Yes No => | A | B |⏎| --- | --- |⏎| Yes | No |
		<table><tr><th>A<th>B<tr><td><i class="fa fa-check"></i><td><span class=icon-x></span></table> => A B⏎✓ ✗ => | A | B |⏎| --- | --- |⏎| ✓ | ✗ |
		<table><tr><th>A<th>B<tr><td><img src=/y alt=Yes><td><img src=/cross.png alt=""></table> => A B⏎Yes ✗ => | A | B |⏎| --- | --- |⏎| ![Yes](http://a.test/y) | ✗ |
		<table><tr><th>A<th>B<tr><td>a<td><pre>if x|y:⏎  z</pre></table> => A B⏎a⏎if x|y:⏎  z => | A | B |⏎| --- | --- |⏎| a | `if x\|y:`<br>`  z` |
	EOF
	run -0 text '<table><tr><td><svg><path d=M1 /></svg><td><svg><path d=M2 /></svg><td><svg><path d=M1 /></svg>
		<tr><td><i class=check></i><td><i class="check faint"></i></table>'
	[[ $output =~ ^(\(icon\ ....\))\ (\(icon\ ....\))\ (\(icon\ ....\))\|✓\ \(icon ]]
	[ "${BASH_REMATCH[1]}" != "${BASH_REMATCH[2]}" ] && same "${BASH_REMATCH[1]}" "${BASH_REMATCH[3]}"
}

@test "an icon before some text stays if it is a value, and not if it only adorns" {
	gives <<-'EOF'
		<table><tr><th>A<th>B<tr><td><i class=fa-check></i><sup>1</sup><td><i class=fa-times></i>soon<tr><td><i class="fa-star fa-2x"></i> a<td>b <i class=fa-times></i></table> => A B⏎✓1 ✗ soon⏎a b => | A | B |⏎| --- | --- |⏎| ✓<sup>1</sup> | ✗ soon |⏎| a | b |
		<table><tr><th>A<th>B<tr><td><input type=checkbox disabled checked><td><input type=checkbox disabled><tr><td><input type=checkbox><td>b</table> => A B⏎☑ ☐⏎b => | A | B |⏎| --- | --- |⏎| ☑ | ☐ |⏎| | b |
		<ul><li><i class=fa-check></i> a<li><i class=fa-times></i> b</ul> => ✓ a⏎✗ b => - ✓ a⏎- ✗ b
		<ul><li><svg role=img aria-label=Has></svg>a<li><svg role=img aria-label=Lacks></svg>b</ul> => Has a⏎Lacks b => - Has a⏎- Lacks b
		<ul><li><i class=fa-check></i> a<li><i class=fa-check></i> b</ul> => a⏎b => - a⏎- b
		<table><tr><th>A<th>B<tr><td><img alt=Logo src=/64x64.png><td>b</table> => A B⏎b => | A | B |⏎| --- | --- |⏎| ![Logo](http://a.test/64x64.png) | b |
		works <img class=twemoji alt=❌ src=/x> <img alt="★ a" src=/y> => works ❌ => works ❌ ![★ a](http://a.test/y)
	EOF
	run -0 text '<table><tr><td><svg><path d=M1 /></svg> partly<td><svg><path d=M2 /></svg> a<td><svg><path d=M1 /></svg></table>'
	[[ $output =~ ^(\(icon\ ....\))\ partly\ a\ (\(icon\ ....\))$ ]]
	same "${BASH_REMATCH[1]}" "${BASH_REMATCH[2]}"
}

@test "lazy images, ruby, bars and controls" {
	gives <<-'EOF'
		a<img alt=a data-original=/1><img alt=b src=/blank data-lazy-src=/2><img alt=c src=data:, data-srcset="/s 1x, /3 2x"><img alt=d srcset=/4><picture><source srcset=/5><img alt=e></picture> => a => a![a](http://a.test/1)![b](http://a.test/2)![c](http://a.test/3)![d](http://a.test/4)![e](http://a.test/5)
		<ruby>北<rp>(<rt>běi<rp>)</rp>京<rt>jīng</rt></ruby>市 => 北京市 => 北京市
		string|null a | b<br>|---|---| => string|null a | b⏎|---|---| => string|null a | b  ⏎\|---|---|
		<pre>a&#27;[2J&#7;</pre> => a\x1B[2J\x07 => ```⏎a\x1B[2J\x07⏎```
	EOF
}

@test "a page of Markdown is its own text" {
	record page - http://h/ - - - 200 text/markdown 'Content-Type: text/markdown; charset=latin1' '# Caf\xE9\n\n*a*' . >pages
	for option in --main --markdown; do
		same "$(swim-text $option <pages | jq -r .text)" $'# Café\n\n*a*'
	done
}

@test "a field leaves the readings of ruby out, unless it selects them" {
	record page - http://h/ - - - 200 text/html - '<p><ruby>北<rt>běi</rt>京<rp>(</rp><rt>jīng</rt></ruby>' . >pages
	same "$(swim-extract --field word=p --field reading=rt <pages | grep ^item | cut -f5,6 | xargs)" 'word=北京 reading=běi'
}
