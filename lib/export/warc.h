/* WARC 1.1 (ISO 28500:2017), with each record a gzip member of its own. */
#ifndef SWIM_WARC_H
#define SWIM_WARC_H

#include "base/clock.h"
#include "export/page_body.h"
#include "export/page_request.h"

/* zlib's windowBits for the gzip format. */
enum { GZIP_WINDOW = 15 + 16 };

/*
 * A replay must find only the server's own response at a URL. So where that is stored beside the
 * rendered page (META original=1 and has-original=1), the rendered page's URL takes this prefix.
 */
#define RENDERED_PREFIX S("urn:rendered:")

/* A page, with its fields unescaped. */
typedef struct {
	PageRequest request;
	Str meta, headers;
	PageBody body;
	Millis fetched;
	int status;
	bool as_sent;  /* the body is the server's own bytes, with their Content-Encoding */
	bool bodiless; /* it had a body, which is not at hand */
} WarcPage;

typedef struct Warc Warc;

Warc *warc_new(void);
void warc_free(Warc *warc);
/* Sets a function that empties the output, so that a large file need not fit in memory. */
void warc_set_drain(Warc *warc, void (*drain)(void *context), void *context);

/* Appends the warcinfo record that begins a file. */
void warc_add_info(Buf *out);
/* Appends the request record of a page that had a response. The page itself must be next. */
void warc_add_request(Warc *warc, const WarcPage *page, Buf *out);
/*
 * Appends a response record or, if no response came, a metadata record that says why. It fails
 * only if the body's file cannot be read, and the output may then end in a part of a record.
 */
bool warc_add_page(Warc *warc, const WarcPage *page, Buf *out);

/* What an index needs to know of a record. */
typedef struct {
	Str target, payload_digest;
	int64_t size; /* of its gzip member */
} WarcEntry;

/* That of the last record, valid until the next is added. */
WarcEntry warc_last_entry(const Warc *warc);

#endif
