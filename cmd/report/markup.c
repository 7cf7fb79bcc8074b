#include "report/markup.h"

#include "base/utf8.h"
#include "html/reference.h"

enum { LONGEST_SHOWN = 160, LONGEST_LINKED = 1000 };

void markup_text(Buf *out, Str text, size_t most)
{
	for (; text.n && most; most--) {
		uint32_t c = 0;
		size_t length = utf8_decode(text, &c);
		if (!length || is_control(c) || sets_direction(c))
			utf8_add(out, REPLACEMENT_CHARACTER);
		else
			html_escape(out, str_upto(text, length), "\"");
		text = str_from(text, MAX(length, 1));
	}
	if (text.n)
		buf_add(out, S("…"));
}

void markup_link(Buf *out, Str url, Str origin)
{
	bool linked = url.n <= LONGEST_LINKED &&
		      (str_starts(url, S("http://")) || str_starts(url, S("https://")));
	if (linked) {
		buf_add(out, S("<a href=\""));
		markup_text(out, url, url.n);
		buf_add(out, S("\">"));
	}
	bool own = str_starts(url, origin) && str_starts(str_from(url, origin.n), S("/"));
	markup_text(out, str_from(url, own ? origin.n : 0), LONGEST_SHOWN);
	if (own && url.n == origin.n + 1)
		buf_add(out, S(" (home page)"));
	if (linked)
		buf_add(out, S("</a>"));
}

void markup_number(Buf *out, int64_t number)
{
	if (number >= 1000) {
		markup_number(out, number / 1000);
		buf_printf(out, ",%03d", (int)(number % 1000));
	} else {
		buf_add_int(out, number);
	}
}

void markup_count(Buf *out, int64_t number, const char *noun)
{
	markup_number(out, number);
	buf_printf(out, " %s%s", noun, number == 1 ? "" : "s");
}
