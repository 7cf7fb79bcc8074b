/* Percent-encoding, by section 1.3 of the WHATWG URL Standard and section 2 of RFC 3986. */
#ifndef SWIM_PERCENT_H
#define SWIM_PERCENT_H

#include "base/buf.h"

/* The parts of a URL, each with its own set of bytes that cannot stand for themselves there. */
typedef enum { IN_QUERY = 1, IN_PATH = 2, IN_LOGIN = 4, IN_HOST = 8 } UrlPart;

extern const uint8_t percent_sets[256];

static inline bool percent_needed(char c, UrlPart part)
{
	return percent_sets[(unsigned char)c] & part;
}

/* How many bytes at the start of `text` can stand for themselves. */
static inline size_t percent_span(Str text, UrlPart part)
{
	size_t count = 0;
	while (count < text.n && !percent_needed(text.p[count], part))
		count++;
	return count;
}

/* Each of these appends to `out`. A % that starts no escape stands for itself. */
void percent_encode(Buf *out, Str text, UrlPart part);
void percent_decode(Buf *out, Str text);
/* Decodes the escapes of unreserved characters, and puts the others in upper case. */
void percent_normalise(Buf *out, Str text);

#endif
