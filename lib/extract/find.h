/*
 * The tokenizer's two searches, each from `p` to `end`. The distances are so short that a loop over
 * bytes mispredicts its end and memchr(3) spends its time on the call, so where it can, each looks
 * at sixteen bytes at once. The portable forms do the last few bytes, or all of them.
 */
#ifndef SWIM_FIND_H
#define SWIM_FIND_H

#include "base/str.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

static inline const char *find_byte_portable(const char *p, const char *end, char c)
{
	return p + str_find((Str){p, (size_t)(end - p)}, c);
}

static inline const char *find_name_end_portable(const char *p, const char *end, char c)
{
	while (p < end && !ascii_space(*p) && *p != '/' && *p != '>' && *p != c)
		p++;
	return p;
}

#ifdef __SSE2__
static inline __m128i matches(__m128i bytes, char c)
{
	return _mm_cmpeq_epi8(bytes, _mm_set1_epi8(c));
}
#endif

/* The first `c`, or `end`. */
static inline const char *find_byte(const char *p, const char *end, char c)
{
#ifdef __SSE2__
	if (end - p >= 32) {
		__m128i low = _mm_loadu_si128((const __m128i *)p);
		__m128i high = _mm_loadu_si128((const __m128i *)(p + 16));
		unsigned mask = (unsigned)_mm_movemask_epi8(matches(low, c)) |
				(unsigned)_mm_movemask_epi8(matches(high, c)) << 16;
		if (mask)
			return p + __builtin_ctz(mask);
		p += 32;
	}
#endif
	return find_byte_portable(p, end, c);
}

/* The first white space, slash, greater-than sign or `c`, or `end`. */
static inline const char *find_name_end(const char *p, const char *end, char c)
{
#ifdef __SSE2__
	if (end - p >= 16) {
		__m128i bytes = _mm_loadu_si128((const __m128i *)p);
		/* This takes in the other controls and, being signed, the bytes above 0x7F. */
		__m128i low = _mm_cmplt_epi8(bytes, _mm_set1_epi8('!'));
		unsigned mask = (unsigned)_mm_movemask_epi8(
			_mm_or_si128(_mm_or_si128(low, matches(bytes, c)),
				     _mm_or_si128(matches(bytes, '/'), matches(bytes, '>'))));
		p += __builtin_ctz(mask | 1U << 16);
		if (mask && (signed char)*p >= ' ')
			return p;
	}
#endif
	return find_name_end_portable(p, end, c);
}

#endif
