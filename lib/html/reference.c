/* HTML Standard, 13.2.5.72 to 13.2.5.80. */
#include "html/reference.h"

#include "base/utf8.h"

enum { NAME_SIZE = 33, LONGEST_BARE_NAME = 6, LAST_CHARACTER = 0x10FFFF };

typedef struct {
	char name[NAME_SIZE];
	uint32_t characters[2];
} Entity;

static const Entity entities[] = {
#include "entities.inc"
};

/* References to the C1 controls mean what those bytes do in windows-1252. */
static const uint16_t c1_controls[] = {
	0x20AC, 0x81,   0x201A, 0x192,  0x201E, 0x2026, 0x2020, 0x2021, 0x2C6,  0x2030, 0x160,
	0x2039, 0x152,  0x8D,   0x17D,  0x8F,   0x90,   0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
	0x2013, 0x2014, 0x2DC,  0x2122, 0x161,  0x203A, 0x153,  0x9D,   0x17E,  0x178,
};

static bool alphanumeric(char c)
{
	return ascii_letter(c) || ascii_digit(c);
}

static size_t read_number(Str text, uint32_t *character)
{
	int radix = str_case_starts(text, S("&#x")) ? 16 : 10;
	size_t start = radix == 16 ? 3 : 2, n = start;
	uint32_t c = 0;
	for (int digit; n < text.n && (digit = hex_digit(text.p[n])) >= 0 && digit < radix; n++)
		c = MIN(c * (uint32_t)radix + (uint32_t)digit, LAST_CHARACTER + 1);
	if (n == start)
		return 0;
	if (c == 0 || c > LAST_CHARACTER || (c >= 0xD800 && c <= 0xDFFF))
		c = REPLACEMENT_CHARACTER;
	*character = c >= 0x80 && c <= 0x9F ? c1_controls[c - 0x80] : c;
	return n + (n < text.n && text.p[n] == ';');
}

static int by_name(const void *key, const void *member)
{
	const Str *name = key;
	const Entity *entity = member;
	int order = memcmp(name->p, entity->name, name->n);
	return order ? order : -(entity->name[name->n] != '\0');
}

/* The longest name that starts `text`. Only a few short ones may go without their semicolon. */
static size_t read_name(Str text, uint32_t characters[2])
{
	size_t n = 0;
	while (n < text.n && n < NAME_SIZE - 2 && alphanumeric(text.p[n]))
		n++;
	n += n < text.n && text.p[n] == ';';
	for (; n > 1; n = MIN(n - 1, LONGEST_BARE_NAME)) {
		const Entity *entity = bsearch(&(Str){text.p, n}, entities, COUNT(entities),
					       sizeof *entities, by_name);
		if (entity) {
			memcpy(characters, entity->characters, sizeof entity->characters);
			return n;
		}
	}
	return 0;
}

size_t reference_read(Str text, Place place, uint32_t characters[2])
{
	characters[1] = 0;
	if (str_starts(text, S("&#")))
		return read_number(text, characters);
	size_t end = 1 + read_name(str_from(text, 1), characters);
	/* This is what keeps ?a=1&copy=2 whole. */
	bool parameter = place == IN_ATTRIBUTE && text.p[end - 1] != ';' && end < text.n &&
			 (text.p[end] == '=' || alphanumeric(text.p[end]));
	return end == 1 || parameter ? 0 : end;
}

static size_t plain_length(Str text)
{
	const uint64_t each = 0x0101010101010101U;
	size_t n = 0;
	/* Eight bytes at a time. Taking 1 from a byte that is 0 sets its high bit. */
	for (uint64_t word; n + sizeof word <= text.n; n += sizeof word) {
		memcpy(&word, text.p + n, sizeof word);
		if ((word | (word - each) | ((word ^ '&' * each) - each) |
		     ((word ^ '\r' * each) - each)) &
		    0x80 * each)
			break;
	}
	while (n < text.n && (signed char)text.p[n] > 0 && text.p[n] != '&' && text.p[n] != '\r')
		n++;
	return n;
}

/* One U+FFFD stands for as much as could have begun a character (Encoding Standard, 8.1.1). */
static size_t ill_formed_length(Str text)
{
	char padded[] = "\x80\x80\x80\x80";
	uint32_t c;
	size_t n = 1;
	padded[0] = text.p[0];
	for (; n < MIN(text.n, 3); n++) {
		padded[n] = text.p[n];
		if (utf8_decode((Str){padded, 4}, &c) <= n)
			break;
	}
	return n;
}

/* Appends what starts `source`, which is not plain, and returns its length. */
static size_t decode_one(Buf *out, Str source, Place place)
{
	uint32_t c[2];
	size_t length;
	if (source.p[0] == '\r') {
		buf_addc(out, '\n');
		return str_starts(source, S("\r\n")) ? 2 : 1;
	}
	if (source.p[0] == '&' && place != IN_RAW_TEXT &&
	    (length = reference_read(source, place, c))) {
		utf8_add(out, c[0]);
		if (c[1])
			utf8_add(out, c[1]);
		return length;
	}
	if (source.p[0] && (length = utf8_decode(source, c))) {
		buf_add(out, str_upto(source, length));
		return length;
	}
	if (source.p[0] || place != IN_DATA)
		utf8_add(out, REPLACEMENT_CHARACTER);
	return ill_formed_length(source);
}

void html_decode(Buf *out, Str source, Place place)
{
	while (source.n) {
		size_t plain = plain_length(source);
		buf_add(out, str_upto(source, plain));
		source = str_from(source, plain);
		if (source.n)
			source = str_from(source, decode_one(out, source, place));
	}
}

Str html_value(Str source, Buf *scratch)
{
	if (plain_length(source) == source.n)
		return source;
	scratch->n = 0;
	html_decode(scratch, source, IN_ATTRIBUTE);
	return buf_str(scratch);
}

void html_escape(Buf *out, Str text, const char *quotes)
{
	while (text.n) {
		bool no_break = str_starts(text, S("\u00A0"));
		char c = text.p[0];
		buf_add(out, no_break                         ? S("&nbsp;")
			     : c == '&'                       ? S("&amp;")
			     : c == '<'                       ? S("&lt;")
			     : c == '>'                       ? S("&gt;")
			     : c == '"' && strchr(quotes, c)  ? S("&quot;")
			     : c == '\'' && strchr(quotes, c) ? S("&#39;")
							      : str_upto(text, 1));
		text = str_from(text, no_break ? 2 : 1);
	}
}
