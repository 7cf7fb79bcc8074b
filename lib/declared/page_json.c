#include "declared/page_json.h"

#include "base/json.h"
#include "record/fields.h"

/* Old templates hide a script's text with these from parsers that no longer exist. */
static size_t mark_length(Str text)
{
	for (Str marks = S("<![CDATA[ ]]> <!-- -->"); marks.n;) {
		Str mark = str_cut(&marks, ' ');
		if (str_starts(text, mark))
			return mark.n;
	}
	return 0;
}

/* The length of the comment or the mark that starts the text, or 0. */
static size_t comment_length(Str text)
{
	if (str_starts(text, S("/*"))) {
		const char *end = memmem(text.p + 2, text.n - 2, "*/", 2);
		return end ? (size_t)(end + 2 - text.p) : text.n;
	}
	if (!str_starts(text, S("//")))
		return mark_length(text);
	/* The JSON may follow a mark on its line. */
	return mark_length(str_trim(str_upto(str_from(text, 2), 16))) ? 2 : str_find(text, '\n');
}

/* Copies the string that starts `text`, and returns its length there. */
static size_t copy_string(Buf *out, Str text)
{
	size_t i = 1;
	buf_addc(out, '"');
	for (; i < text.n && text.p[i] != '"'; i++) {
		if (text.p[i] == '\\' && ++i < text.n && text.p[i] != '\'')
			buf_add(out, strchr("\"\\/bfnrtu", text.p[i]) ? S("\\") : S("\\\\"));
		if (i < text.n)
			buf_addc(out, text.p[i]);
	}
	buf_add(out, i < text.n ? S("\"") : S(""));
	return MIN(i + 1, text.n);
}

static void drop_last(Buf *out, char c)
{
	while (out->n && (out->p[out->n - 1] == c || ascii_space(out->p[out->n - 1])))
		out->n--;
}

static void mend(Buf *out, Str text)
{
	for (size_t length; text.n; text = str_from(text, length)) {
		if (text.p[0] == '"') {
			length = copy_string(out, text);
		} else if ((length = comment_length(text))) {
			buf_addc(out, ' ');
		} else {
			if (text.p[0] == '}' || text.p[0] == ']')
				drop_last(out, ',');
			buf_addc(out, text.p[0]);
			length = 1;
		}
	}
	drop_last(out, ';');
}

static bool compact_and_check(Buf *out, Str text)
{
	/* In an item's list it will be nested two levels deeper, so check that depth too. */
	buf_set(out, S("[["));
	json_compact(out, text);
	bool ok = json_check(str_from(buf_str(out), 2));
	buf_add(out, S("]]"));
	ok = ok && json_check(buf_str(out));
	out->n -= 2;
	buf_drop(out, 2);
	return ok;
}

bool json_from_page(Buf *out, Str text)
{
	if (compact_and_check(out, text))
		return true;
	Buf mended = {0};
	mend(&mended, text);
	bool ok = compact_and_check(out, buf_str(&mended)) && strchr("{[", out->p[0]);
	buf_free(&mended);
	return ok;
}
