#!/usr/bin/awk -f
# A stream extractor: follows each double-quoted href, and makes an item of each title.
#   while swim-next | swim-fetch | ./stream.awk | swim-mark --fail-empty; do :; done
BEGIN {
	FS = OFS = "\t"
	plain["t"] = "\t"; plain["n"] = "\n"; plain["r"] = "\r"; plain["\\"] = "\\"
}

# Undoes a field's escapes, but for \xHH: not every awk can hold any byte.
function unescape(field,    text, c) {
	text = ""
	while (match(field, /\\[tnr\\]/)) {
		c = substr(field, RSTART + 1, 1)
		text = text substr(field, 1, RSTART - 1) (c == "\\" ? "\\\\" : plain[c])
		field = substr(field, RSTART + 2)
	}
	return text field
}

# Backslashes are still doubled, so text that has no tab or line break is a field again.
function one_line(text) {
	gsub(/[ \t\r\n]+/, " ", text)
	return text
}

$1 == "page" && $7 == 200 {
	n = split($10, after, /href="/)
	for (i = 2; i <= n; i++) {
		url = substr(after[i], 1, index(after[i], "\"") - 1)
		gsub(/&amp;/, "\\&", url)
		if (url != "") print "link", $2, url
	}
	if (match($10, /<title>[^<]*/))
		print "item", $2, "page", "-", "title=" one_line(unescape(substr($10, RSTART + 7, RLENGTH - 7)))
}

# The page goes last: it tells swim-mark that its links and items are complete.
{ print }
