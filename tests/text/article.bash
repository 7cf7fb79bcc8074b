# article LEAD [SECTION] [YEAR]: a news page with that first sentence, menu entry and footer.
article() {
	local i more='says more about the vote, the reasons that each side gave, and what it may cost the town in the years to come.'
	echo '<html lang=en><title>News</title><header><nav><ul>'
	for i in 1 2 3 4 5 "${2:-6}"; do echo "<li><a href=\"/$i\">Section $i</a>"; done
	echo "</ul></nav></header><div><article><h1>The vote</h1><div class=\"body\"><p>$1 This opening $more"
	for i in 1 2 3; do echo "<p>Paragraph $i $more"; done
	echo '<h2>What comes next</h2>'
	for i in 4 5 6; do echo "<p>Paragraph $i $more"; done
	echo '</div></article><aside class="related"><ul>'
	for i in 1 2 3; do echo "<li><a href=\"/s$i\">Another story that you may like, number $i</a>"; done
	echo "</ul></aside></div><footer><p>Copyright ${3:-2025} The Paper. All rights reserved.</footer>"
}
