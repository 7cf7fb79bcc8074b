/* WARC 1.1 (ISO 28500:2017), with each record a gzip member of its own. */
#ifndef SWIM_WARC_H
#define SWIM_WARC_H

#include "base/clock.h"

/* zlib's windowBits for the gzip format. */
enum { GZIP_WINDOW = 15 + 16 };

/* A page, with its fields unescaped. */
typedef struct {
	Str url, meta, headers, body;
	Millis fetched;
	int status;
	bool bodiless; /* it had a body, which is not at hand */
} WarcPage;

typedef struct Warc Warc;

Warc *warc_new(void);
void warc_free(Warc *warc);

/* Appends the warcinfo record that begins a file. */
void warc_add_info(Warc *warc, Buf *out);
/* Appends a response record or, if no response came, a metadata record that says why. */
void warc_add_page(Warc *warc, const WarcPage *page, Buf *out);

#endif
