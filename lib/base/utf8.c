#include "base/utf8.h"

size_t utf8_decode(Str text, uint32_t *character)
{
	static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
	if (!text.n)
		return 0;
	uint32_t c = (unsigned char)text.p[0];
	if (c < 0x80) {
		*character = c;
		return 1;
	}
	size_t length = c < 0xE0 ? 2 : c < 0xF0 ? 3 : 4;
	if (c < 0xC2 || c > 0xF4 || length > text.n)
		return 0;
	c &= 0x7FU >> length;
	for (size_t i = 1; i < length; i++) {
		if ((text.p[i] & 0xC0) != 0x80)
			return 0;
		c = c << 6 | (text.p[i] & 0x3F);
	}
	if (c < least[length] || c > 0x10FFFF || (c >= 0xD800 && c <= 0xDFFF))
		return 0;
	*character = c;
	return length;
}

void utf8_add(Buf *out, uint32_t character)
{
	static const uint32_t lead[] = {0, 0xC0, 0xE0, 0xF0};
	int more = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
	buf_addc(out, (char)(lead[more] | character >> 6 * more));
	while (more--)
		buf_addc(out, (char)(0x80 | (character >> 6 * more & 0x3F)));
}

/* utf8_valid skips ASCII a block at a time: it checks every page, and most of a page is ASCII. */
enum { BLOCK_SIZE = 32 };

static bool block_is_ascii(const char *block)
{
	uint64_t words[4];
	memcpy(words, block, BLOCK_SIZE);
	return !((words[0] | words[1] | words[2] | words[3]) & 0x8080808080808080);
}

bool utf8_valid(Str text)
{
	for (;;) {
		while (text.n >= BLOCK_SIZE && block_is_ascii(text.p))
			text = str_from(text, BLOCK_SIZE);
		if (!text.n)
			return true;
		size_t left = text.n - MIN(text.n, BLOCK_SIZE);
		while (text.n > left) {
			size_t length = text.p[0] & 0x80 ? utf8_decode(text, &(uint32_t){0}) : 1;
			if (!length)
				return false;
			text = str_from(text, length);
		}
	}
}

void utf8_add_printable(Buf *out, Str text, bool keeps_direction)
{
	while (text.n) {
		uint32_t c = 0;
		size_t length = utf8_decode(text, &c);
		bool plain =
			length && (keeps_direction || !sets_direction(c)) &&
			(!is_control(c) || c == '\t' || c == '\n' || str_starts(text, S("\r\n")));
		if (plain)
			buf_add(out, str_upto(text, length));
		else
			buf_add_hex(out, S("\\x"), text.p[0]);
		text = str_from(text, plain ? length : 1);
	}
}
