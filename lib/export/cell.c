#include "export/cell.h"

#include "base/utf8.h"
#include "record/escape.h"
#include "record/record.h"

/* Moves `text` past its first byte if that is one of `set`. */
static bool skip_one(Str *text, Str set)
{
	bool found = text->n && str_find(set, text->p[0]) < set.n;
	*text = str_from(*text, found);
	return found;
}

static bool skip_digits(Str *text)
{
	size_t length = text->n;
	while (text->n && ascii_digit(text->p[0]))
		*text = str_from(*text, 1);
	return text->n < length;
}

static bool is_number(Str text)
{
	skip_one(&text, S("+-"));
	bool valid = skip_digits(&text);
	if (skip_one(&text, S(".")))
		valid |= skip_digits(&text);
	if (skip_one(&text, S("eE"))) {
		skip_one(&text, S("+-"));
		valid &= skip_digits(&text);
	}
	return valid && !text.n;
}

/* Spreadsheets may trim a cell first, and in some locales take full-width signs for ASCII ones. */
static bool is_formula(Str text)
{
	enum { FULL_WIDTH_SHIFT = 0xFEE0 };
	uint32_t c = 0;
	text = str_trim(text);
	utf8_decode(text, &c);
	if (c > FULL_WIDTH_SHIFT)
		c -= FULL_WIDTH_SHIFT;
	return (c == '=' || c == '+' || c == '-' || c == '@') && text.n > 1 && !is_number(text);
}

Str cell_defuse(Str text, Buf *scratch)
{
	if (!is_formula(text))
		return text;
	buf_set(scratch, S("'"));
	buf_add(scratch, text);
	return buf_str(scratch);
}

/* RFC 4180, 2.6; and the separators that a spreadsheet may guess at instead of the comma. */
static bool needs_quotes(Str text)
{
	for (size_t i = 0; i < text.n; i++)
		if (text.p[i] && strchr("\",\r\n;\t", text.p[i]))
			return true;
	return false;
}

void cell_add_csv(Buf *out, Str text)
{
	Str quote = needs_quotes(text) ? S("\"") : S("");
	buf_add(out, quote);
	while (text.n) {
		uint32_t c = 0;
		size_t length = utf8_decode(text, &c);
		Str character = str_upto(text, MAX(length, 1));
		if (c == '"')
			buf_add(out, S("\"\""));
		else if (is_control(c) && c != '\t' && c != '\n' && c != '\r')
			escape(out, character);
		else
			buf_add(out, character);
		text = str_from(text, character.n);
	}
	buf_add(out, quote);
}

void cell_add_tsv(Buf *out, Str text)
{
	/* A spreadsheet would take a leading quote as CSV's, and might find a formula inside. */
	if (str_starts(text, S("\""))) {
		buf_add_hex(out, S("\\x"), '"');
		escape(out, str_from(text, 1));
	} else {
		field_add(out, text);
	}
}
