#include "url/percent.h"

enum { ANYWHERE = IN_QUERY | IN_PATH | IN_LOGIN | IN_HOST, IN_AUTHORITY = IN_LOGIN | IN_HOST };

/* A path's two separators are in its set, so that a span ends with its segment. */
const uint8_t percent_sets[256] = {
	[0 ... ' '] = ANYWHERE,
	['"'] = IN_QUERY | IN_PATH | IN_LOGIN,
	['#'] = ANYWHERE,
	['%'] = IN_HOST,
	['\''] = IN_QUERY,
	['/'] = IN_PATH | IN_AUTHORITY,
	[':'] = IN_AUTHORITY,
	[';'] = IN_LOGIN,
	['<'] = ANYWHERE,
	['='] = IN_LOGIN,
	['>'] = ANYWHERE,
	['?'] = IN_PATH | IN_AUTHORITY,
	['@'] = IN_AUTHORITY,
	['['] = IN_AUTHORITY,
	['\\'] = IN_PATH | IN_AUTHORITY,
	[']'] = IN_AUTHORITY,
	['^'] = IN_PATH | IN_AUTHORITY,
	['`'] = IN_PATH | IN_LOGIN,
	['{'] = IN_PATH | IN_LOGIN,
	['|'] = IN_AUTHORITY,
	['}'] = IN_PATH | IN_LOGIN,
	[0x7F ... 0xFF] = ANYWHERE,
};

void percent_encode(Buf *out, Str text, UrlPart part)
{
	for (;;) {
		size_t plain = percent_span(text, part);
		buf_add(out, str_upto(text, plain));
		if (plain == text.n)
			return;
		buf_add_hex(out, S("%"), text.p[plain]);
		text = str_from(text, plain + 1);
	}
}

/* Copies what precedes the next escape and moves past both. Returns its byte, or -1 at the end. */
static int next_escape(Buf *out, Str *rest)
{
	for (;;) {
		size_t plain = str_find(*rest, '%');
		buf_add(out, str_upto(*rest, plain));
		if (plain == rest->n)
			return -1;
		int byte = hex_byte(str_from(*rest, plain + 1));
		*rest = str_from(*rest, plain + (byte < 0 ? 1 : 3));
		if (byte >= 0)
			return byte;
		buf_addc(out, '%');
	}
}

void percent_decode(Buf *out, Str text)
{
	for (int byte; (byte = next_escape(out, &text)) >= 0;)
		buf_addc(out, (char)byte);
}

static bool unreserved(char c)
{
	return ascii_letter(c) || ascii_digit(c) || c == '-' || c == '.' || c == '_' || c == '~';
}

/* Whether `c` would join a stray % at the end of `text` in an escape, as 1 would after "%4". */
static bool joins_stray(Str text, char c)
{
	if (text.n && hex_digit(text.p[text.n - 1]) >= 0)
		text.n--;
	return hex_digit(c) >= 0 && str_ends(text, S("%"));
}

void percent_normalise(Buf *out, Str text)
{
	size_t start = out->n;
	for (int byte; (byte = next_escape(out, &text)) >= 0;) {
		char c = (char)byte;
		if (unreserved(c) && !joins_stray(str_from(buf_str(out), start), c))
			buf_addc(out, c);
		else
			buf_add_hex(out, S("%"), c);
	}
}
