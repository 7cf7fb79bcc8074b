/* CSS Syntax Module Level 3, 4.3. */
#include "select/css.h"

#include "base/utf8.h"

static bool is_newline(char c)
{
	return c == '\n' || c == '\r' || c == '\f';
}

static size_t space_length(Str text)
{
	return str_starts(text, S("\r\n")) ? 2 : text.n && ascii_space(text.p[0]);
}

void css_take_character(Str *rest, Buf *out)
{
	if (rest->p[0] == '\\') {
		*rest = str_from(*rest, 1);
		size_t n = 0;
		uint32_t c = 0;
		while (n < MIN(rest->n, 6) && hex_digit(rest->p[n]) >= 0)
			c = c * 16 + (uint32_t)hex_digit(rest->p[n++]);
		bool valid = c && c <= 0x10FFFF && (c < 0xD800 || c > 0xDFFF);
		if (n)
			utf8_add(out, valid ? c : REPLACEMENT_CHARACTER);
		if (n || !rest->n || is_newline(rest->p[0])) {
			*rest = str_from(*rest, n + space_length(str_from(*rest, n)));
			return;
		}
	}
	buf_addc(out, rest->p[0]);
	*rest = str_from(*rest, 1);
}

bool css_in_name(char c)
{
	return ascii_letter(c) || ascii_digit(c) || c == '-' || c == '_' || c == '\\' || (c & 0x80);
}

Str css_name(Str *rest, Buf *out)
{
	out->n = 0;
	while (rest->n && css_in_name(rest->p[0]))
		css_take_character(rest, out);
	return buf_str(out);
}

bool css_string(Str *rest, Buf *out)
{
	char quote = rest->p[0];
	out->n = 0;
	for (*rest = str_from(*rest, 1); rest->n && rest->p[0] != quote;
	     css_take_character(rest, out))
		if (is_newline(rest->p[0]))
			return false;
	*rest = str_from(*rest, rest->n > 0);
	return true;
}

void css_skip_spaces(Str *rest)
{
	while (rest->n && ascii_space(rest->p[0]))
		*rest = str_from(*rest, 1);
}
