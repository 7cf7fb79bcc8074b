/*
 * Every body passes through here three times, so both directions work on blocks: find the bytes
 * that need attention all at once, and copy what lies between them in pieces of a fixed size.
 */
#include "record/escape.h"

#include "base/utf8.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* Work on a block reads up to REACH bytes, and writes up to four for each of them. */
enum { LANES = 16, BLOCK = 64, REACH = 2 * BLOCK, MOST_WRITTEN = 4 * REACH };

/* Escaping attends to all that is not printable ASCII, and both directions to backslashes. */
static inline bool is_special(char c, bool escaping)
{
	return c == '\\' || (escaping && ((unsigned char)c < ' ' || (unsigned char)c >= 0x7F));
}

/* A bit for each special one of LANES bytes. */
static inline uint64_t find_special(const char *text, bool escaping)
{
#ifdef __SSE2__
	__m128i bytes = _mm_loadu_si128((const __m128i *)text);
	__m128i found = _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\\'));
	/* The comparison is signed, so adding 1 takes in 0x7F and the bytes above it. */
	if (escaping)
		found = _mm_or_si128(found, _mm_cmplt_epi8(_mm_add_epi8(bytes, _mm_set1_epi8(1)),
							   _mm_set1_epi8(' ' + 1)));
	return (uint64_t)_mm_movemask_epi8(found);
#else
	uint64_t mask = 0;
	for (int i = 0; i < LANES; i++)
		mask |= (uint64_t)is_special(text[i], escaping) << i;
	return mask;
#endif
}

static inline bool is_plain(Str text, bool escaping)
{
	uint64_t found = 0;
	for (size_t i = 0; i < text.n; i += text.n < LANES ? 1 : LANES)
		found |= text.n < LANES ? is_special(text.p[i], escaping)
					: find_special(text.p + MIN(i, text.n - LANES), escaping);
	return !found;
}

/* Writes the character at `from`, escaped if need be, and returns its length. */
static inline size_t escape_one(char **to, const char *from)
{
	static const char letters[256] = {['\t'] = 't', ['\n'] = 'n', ['\r'] = 'r', ['\\'] = '\\'};
	static const char digits[] = "0123456789ABCDEF";
	unsigned char byte = (unsigned char)from[0];
	uint32_t c;
	/* One test of both bytes, which binary data seldom passes, is easy to predict. */
	bool starts_sequence = ((byte & 0xC0) << 8 | (from[1] & 0xC0)) == 0xC080;
	size_t length = starts_sequence ? utf8_decode((Str){from, 4}, &c) : 0;
	if (length && !is_control(c) && !sets_direction(c)) {
		memcpy(*to, from, 4);
		*to += length;
		return length;
	}
	char letter = letters[byte];
	memcpy(*to,
	       (char[]){'\\', (char)(letter ? letter : 'x'), digits[byte >> 4], digits[byte & 15]},
	       4);
	*to += letter ? 2 : 4;
	return 1;
}

/* Writes what the backslash at `from` stands for, and returns the length of its escape. */
static inline size_t unescape_one(char **to, const char *from)
{
	static const char bytes[256] = {['t'] = '\t', ['n'] = '\n', ['r'] = '\r', ['\\'] = '\\'};
	/* A digit's value, plus 1. */
	static const unsigned char digits[256] = {
		['0'] = 1, 2,  3,  4,  5,  6,          7,  8,  9,  10, ['A'] = 11,
		12,        13, 14, 15, 16, ['a'] = 11, 12, 13, 14, 15, 16};
	char *byte = (*to)++;
	if ((*byte = bytes[(unsigned char)from[1]]))
		return 2;
	int high = digits[(unsigned char)from[2]], low = digits[(unsigned char)from[3]];
	bool valid = from[1] == 'x' && high && low;
	*byte = (char)(valid ? (high - 1) << 4 | (low - 1) : '\\');
	return valid ? 4 : 1;
}

/* Converts `size` bytes of a block, or a few more to end a character. Returns how many. */
static inline __attribute__((always_inline)) size_t convert_block(Buf *out, const char *block,
								  size_t size, bool escaping)
{
	char *to = buf_room(out, MOST_WRITTEN);
	size_t done = 0;
	uint64_t mask = 0;
#pragma GCC unroll 4
	for (int i = 0; i < BLOCK; i += LANES)
		mask |= find_special(block + i, escaping) << i;
	for (; mask; mask &= mask - 1) {
		size_t at = (size_t)__builtin_ctzll(mask);
		if (at < done)
			continue;
		memcpy(to, block + done, BLOCK);
		to += at - done;
		done = at +
		       (escaping ? escape_one(&to, block + at) : unescape_one(&to, block + at));
	}
	if (done < size) {
		memcpy(to, block + done, BLOCK);
		to += size - done;
		done = size;
	}
	out->n = (size_t)(to - out->p);
	return done;
}

static inline __attribute__((always_inline)) void convert(Buf *out, Str text, bool escaping)
{
	buf_room(out, text.n);
	while (text.n >= REACH)
		text = str_from(text, convert_block(out, text.p, BLOCK, escaping));
	if (is_plain(text, escaping)) {
		buf_add(out, text);
		return;
	}
	/* The end is padded with spaces, which need no attention and continue no escape. */
	char padded[2 * REACH];
	memset(padded, ' ', sizeof padded);
	memcpy(padded, text.p, text.n);
	for (size_t done = 0; done < text.n;)
		done += convert_block(out, padded + done, MIN(text.n - done, BLOCK), escaping);
}

void escape(Buf *out, Str value)
{
	convert(out, value, true);
}

void unescape(Buf *out, Str field)
{
	convert(out, field, false);
}
