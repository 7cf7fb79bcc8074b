#include "record/escape.h"

#include "base/utf8.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { BLOCK = 16, STRETCH = 4096 };

/* Copies the leading printable ASCII other than backslashes, and returns its length. */
static size_t copy_plain(char *to, Str from)
{
	size_t n = 0;
#ifdef __SSE2__
	for (; n + BLOCK <= from.n; n += BLOCK) {
		__m128i bytes = _mm_loadu_si128((const __m128i *)(from.p + n));
		_mm_storeu_si128((__m128i *)(to + n), bytes);
		/* The comparison is signed, so it takes in the bytes above 0x7F. */
		__m128i odd =
			_mm_or_si128(_mm_cmplt_epi8(bytes, _mm_set1_epi8(' ')),
				     _mm_or_si128(_mm_cmpeq_epi8(bytes, _mm_set1_epi8('\\')),
						  _mm_cmpeq_epi8(bytes, _mm_set1_epi8(0x7F))));
		unsigned mask = (unsigned)_mm_movemask_epi8(odd);
		if (mask)
			return n + (size_t)__builtin_ctz(mask);
	}
#endif
	for (; n < from.n; n++) {
		unsigned char c = (unsigned char)from.p[n];
		if (c < ' ' || c >= 0x7F || c == '\\')
			break;
		to[n] = from.p[n];
	}
	return n;
}

/* Appends the first character of `value`, escaped if need be, and returns its length. */
static size_t escape_one(Buf *out, Str value)
{
	static const char letters[128] = {['\t'] = 't', ['\n'] = 'n', ['\r'] = 'r', ['\\'] = '\\'};
	uint32_t c = (unsigned char)value.p[0];
	if (c < sizeof letters && letters[c]) {
		buf_addc(out, '\\');
		buf_addc(out, letters[c]);
		return 1;
	}
	size_t length = utf8_decode(value, &c);
	if (length && !is_control(c)) {
		buf_add(out, str_upto(value, length));
		return length;
	}
	buf_add_hex(out, S("\\x"), value.p[0]);
	return 1;
}

void escape(Buf *out, Str value)
{
	while (value.n) {
		Str stretch = str_upto(value, STRETCH);
		size_t plain = copy_plain(buf_room(out, stretch.n), stretch);
		out->n += plain;
		value = str_from(value, plain);
		if (plain < stretch.n)
			value = str_from(value, escape_one(out, value));
	}
}

/* Copies up to the first backslash, and returns that length. */
static size_t copy_unescaped(char *to, Str from)
{
	size_t n = 0;
#ifdef __SSE2__
	for (; n + BLOCK <= from.n; n += BLOCK) {
		__m128i bytes = _mm_loadu_si128((const __m128i *)(from.p + n));
		_mm_storeu_si128((__m128i *)(to + n), bytes);
		unsigned mask =
			(unsigned)_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8('\\')));
		if (mask)
			return n + (size_t)__builtin_ctz(mask);
	}
#endif
	for (; n < from.n && from.p[n] != '\\'; n++)
		to[n] = from.p[n];
	return n;
}

/* Reads the backslash that starts `field`, and returns the length of its escape. */
static size_t unescape_one(char *byte, Str field)
{
	static const char bytes[256] = {['t'] = '\t', ['n'] = '\n', ['r'] = '\r', ['\\'] = '\\'};
	unsigned char letter = field.n > 1 ? (unsigned char)field.p[1] : 0;
	if (bytes[letter]) {
		*byte = bytes[letter];
		return 2;
	}
	int value = letter == 'x' ? hex_byte(str_from(field, 2)) : -1;
	*byte = (char)(value < 0 ? '\\' : value);
	return value < 0 ? 1 : 4;
}

void unescape(Buf *out, Str field)
{
	char *to = buf_room(out, field.n);
	while (field.n) {
		size_t plain = copy_unescaped(to, field);
		to += plain;
		field = str_from(field, plain);
		if (field.n)
			field = str_from(field, unescape_one(to++, field));
	}
	out->n = (size_t)(to - out->p);
}
