/*
 * Decodes a body as it arrives, enforces its size limit, and keeps it in memory or in a large file.
 *
 * Compressed bytes wait, where they can, until all have come. A whole gzip member is decoded twice
 * as fast, and only a few of the decoders that take megabytes are at work at once.
 */
#ifndef SWIM_CONTENT_H
#define SWIM_CONTENT_H

#include "fetch/body/cause.h"
#include "fetch/body/partial_file.h"
#include "fetch/body/spill_buffer.h"
#include "http/decoder.h"

/* The most that a sitemap may hold (sitemaps.org). */
enum { SITEMAP_SIZE = 50 << 20 };

/* What all bodies in flight share. */
typedef struct {
	size_t held;        /* bytes in memory */
	int heavy_decoders; /* brotli and zstd decoders at work */
	int64_t max_file_size;
	bool unwritten; /* some large file needs content_flush */
} BodyPool;

typedef struct {
	BodyPool *pool;
	Cause *cause;
	SpillBuffer coded, plain, wire;

	/* The owner sets these from the headers, before any bytes. */
	Decoder *decoder;
	int64_t length; /* the Content-Length, or -1 */
	size_t limit;
	const char *coding;   /* if set, `wire` keeps the bytes as they came */
	bool cut_at_limit;    /* rather than fail there */
	bool is_gzip_file;    /* so it is decoded only if that gives a gzip file */
	bool may_be_sitemap;  /* if it starts like one, it has a sitemap's limit */
	PartialFile *partial; /* if set, takes a body that passes the limit */
	Str resume_headers;   /* see partial_begin */

	bool in_file;
	bool decoding, counted; /* bytes go straight to the decoder; it is among the heavy ones */
	bool enough, damaged;
	bool whole, ended; /* see decoder_is_whole and decoder_has_ended */
} Content;

/* It must not move afterwards. */
void content_init(Content *content, BodyPool *pool, Cause *cause);
/* Makes it ready for the next body. */
void content_clear(Content *content);
void content_free(Content *content);

/* Each returns whether more is wanted. If not, see `enough`, `damaged` and the cause. */
bool content_begin(Content *content);
bool content_add(Content *content, Str bytes);
/* Writes what a large file has received, so that a kill would not lose it. */
void content_flush(Content *content);
/* Decodes what has waited. Call it when the transfer has ended, however it ended. */
void content_end(Content *content);

#endif
