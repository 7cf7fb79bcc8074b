#!/usr/bin/env bats
# The tree that selectors see. Each expected tree is the one that Chromium 156 builds.
load ../helpers

# builds: each line of stdin is a source, " => " and its tree, in which </> ends any element and a
# plain html, head and body are left out. A source has a doctype unless it starts with "!".
builds() {
	cat >cases
	sed 's/ => .*//; s/^[^!]/<!doctype html>&/; s/^!//; s|^|text/html\t|' cases | html json | jq -r '
		def show: if type == "string" then gsub("\n"; "\\n")
			else "<\(.[0])\(.[1] | to_entries | map(" \(.key)=\(.value)") | add // "")>\(.[2:] | map(show) | add // "")</>" end;
		show | sub("^<html><head></><body>(?<body>.*)</></>$"; .body)' >trees
	diff <(sed 's/.* => //' cases) trees
}

@test "html, head and body are implied, and take the attributes of their tags" {
	builds <<-'EOF'
		<html a=1><head b=2><title>t</title></head><body c=3><html d=4><body c=5 e=6> => <html a=1 d=4><head b=2><title>t</></><body c=3 e=6></></>
		 <meta>x => <html><head><meta></></><body>x</></>
		</head><link></body></html>x<meta> => <html><head><link></></><body>x<meta></></></>
		<noscript><link><p>a</noscript> => <html><head><noscript><link></></></><body><p>a</></></>
		</br> => <br></>
		<title>t</title> => <html><head><title>t</></><body></></>
		<p></body>a => <p>a</>
		</p><head>x => x
		<frameset><frameset><frame></frameset><frame></frameset> => <html><head></><frameset><frameset><frame></></><frame></></></>
		x<frame><head><frameset> => x
	EOF
}

@test "a block ends a paragraph, but not through a button, a cell or an object" {
	builds <<-'EOF'
		<p>a<div>b</div>c</p> => <p>a</><div>b</>c<p></>
		<p><button><div>a</button><button><button> => <p><button><div>a</></><button></><button></></>
		<p><object><p>a</object>b => <p><object><p>a</></>b</>
		<p><table></table> => <p></><table></>
		!<p><table></table> => <p><table></></>
		!<!DOCTYPE HTML PUBLIC "-//W3C//DTD HTML 4.01 Transitional//EN"><p><table></table> => <p><table></></>
		<h1>a<h2>b</h1>c => <h1>a</><h2>b</>c
		<h1><object></h1>a => <h1><object>a</></>
		<span><div></span>a</div></span>b => <span><div>a</></>b
		<div><table><td></div>a => <div><table><tbody><tr><td>a</></></></></>
	EOF
}

@test "items, options and ruby end their like" {
	builds <<-'EOF'
		<li>a<div><li>b<section><li>c => <li>a<div></></><li>b<section><li>c</></></>
		<dt>a<dd>b<dl><dt>c</dl><dt>d => <dt>a</><dd>b<dl><dt>c</></></><dt>d</>
		<li><ul></li>a</ul></li>b => <li><ul>a</></>b
		<select><optgroup><option>a<option>b<optgroup><option>c<hr></select> => <select><optgroup><option>a</><option>b</></><optgroup><option>c</></><hr></></>
		<option>a<option>b => <option>a</><option>b</>
		<select><label>a</label><option>b<span>c</select> => <select><label>a</><option>b<span>c</></></>
		<select><option>a<select>b<select><input> => <select><option>a</></>b<select></><input></>
		<ruby><rb>a<rp>(<rt>b<rtc><rt>c<rb>d</ruby> => <ruby><rb>a</><rp>(</><rt>b</><rtc><rt>c</></><rb>d</></>
	EOF
}

@test "a table gets its missing parts, and what is out of place goes before it" {
	builds <<-'EOF'
		<table><caption>a<col><thead><th>b<tbody><td>c<tr><td>d</table> => <table><caption>a</><colgroup><col></></><thead><tr><th>b</></></><tbody><tr><td>c</></><tr><td>d</></></></>
		<table> <b>a</b><tr>b<td></table> => <b>a</>b<table> <tbody><tr><td></></></></>
		<table><input type=HIDDEN><input><script></script><form><tr></table> => <input></><table><input type=HIDDEN></><script></><form></><tbody><tr></></></>
		<table><tr><table><td>a</table> => <table><tbody><tr></></></><table><tbody><tr><td>a</></></></>
		<td>a<tr>b => ab
		<table><td><table></td></tr><td>a</table>b</table> => <table><tbody><tr><td><table><tbody><tr><td>a</></></></>b</></></></>
		<p><b></p><table> <td>a</td></table>b => <p><b></></><table> <tbody><tr><td>a</></></></><b>b</>
	EOF
}

@test "formatting outlasts its parent, but not a cell, and at most three alike" {
	builds <<-'EOF'
		<p><b>a<p>b => <p><b>a</></><p><b>b</></>
		<b>1<i>2<p>3</b>4</i>5 => <b>1<i>2</></><i></><p><i><b>3</>4</>5</>
		<a>1<a>2 => <a>1</><a>2</>
		<nobr>1<nobr>2 => <nobr>1</><nobr>2</>
		<b><table><td></b>a</table>b => <b><table><tbody><tr><td>a</></></></>b</>
		<table><td><b>a<td>b</table>c => <table><tbody><tr><td><b>a</></><td>b</></></></>c
		<p><b><b><b><b a=1><b></p>x => <p><b><b><b><b a=1><b></></></></></></><b><b><b a=1><b>x</></></></>
		<b><i><u><s><em><p>a</b>b => <b><i><u><s><em></></></></></><u><s><em><p><b>a</>b</></></></>
		<b><span><div>a</b>b => <b><span></></><div><b>a</>b</>
		<b><table></b><td>a</table>b => <b><table><tbody><tr><td>a</></></></>b</>
		<p><b></p><div><img> => <p><b></></><div><b><img></></></>
		<p><b></p><svg> => <p><b></></><b><svg></></>
		<p><b a=1><b a=2><b a=3><b a=4></p>x => <p><b a=1><b a=2><b a=3><b a=4></></></></></><b a=1><b a=2><b a=3><b a=4>x</></></></>
		<div><b><i><u><s><em><p>a</b></div>b => <div><b><i><u><s><em></></></></></><u><s><em><p><b>a</></></></></></><u><s><em>b</></></>
	EOF
}

@test "a form holds no form, and its end tag leaves its children open" {
	builds <<-'EOF'
		<form><form>a</form><form>b => <form>a</><form>b</>
		<div></form>a => <div>a</>
		<form><div></form>a</div>b => <form><div>a</></>b
		<form><li>a</form>b => <form><li>a</></>b
		<div><form></div><form>a => <div><form></></>a
	EOF
}

@test "SVG and MathML end where HTML begins" {
	builds <<-'EOF'
		<svg><g/><title><b>a</b></title><image/></svg><image> => <svg><g></><title><b>a</></><image></></><img></>
		<svg><g><b>a => <svg><g></></><b>a</>
		<svg><g></p>a => <svg><g></></><p></>a
		<svg></div><g/>a<p>b => <svg><g></>a</><p>b</>
		<x-y><svg></x-y><g/>a => <x-y><svg></></><g>a</>
		<svg><foreignObject><p>a</p></foreignObject><style><g/></style></svg> => <svg><foreignobject><p>a</></><style><g></></></>
		<math><mi><i>a</i></mi><font color=1> => <math><mi><i>a</></></><font color=1></>
	EOF
}

@test "a first line break in pre is dropped, and of two attributes the first counts" {
	builds <<-'EOF'
		<pre>\n\na</pre><textarea>\nb</textarea><xmp>\nc</xmp> => <pre>\na</><textarea>b</><xmp>\nc</>
		<table><td><textarea>\n</textarea> => <table><tbody><tr><td><textarea></></></></></>
		<P A=1 a=2 b> => <p a=1 b=></>
	EOF
}

@test "real pages get the tree that html5lib gives them" {
	needs_public_data wcxb
	run -0 "$ROOT/tests/tools/compare_trees.py" "$PUBLIC_DATA"/wcxb/html/{0002,0044,0073,0075,0122,0193}.html.gz
	same "$output" '6 of 6'
}

@test "XML keeps its case and its nesting" {
	same "$(record text/xml '<A><p/><td><B>1</b>2</td>3</A>' | html tree)" '<A><p></p><td><B>12</B></td>3</A>'
}

@test "formatting that is never closed is reopened only so deep, and a tree has a limit" {
	same "$(record text/html "<p>$(printf '<b a=%d>' {1..100})<p>x" | html tree | grep -o '<b>' | wc -l)" 164
	record text/html "$(yes '<br a b c d e f g h i>' | head -n 200001 | tr -d '\n')" >large
	run -1 html tree <large
	has "$output" 'more than 2000000 nodes'
}
