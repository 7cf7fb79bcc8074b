/*
 * Undoing a Content-Encoding (RFC 9110, 8.4). libcurl can, but it takes data that ends early for
 * whole, and refuses gzip of several members and names that browsers pass over.
 */
#ifndef SWIM_DECODER_H
#define SWIM_DECODER_H

#include "base/str.h"

#define DECODER_CODINGS "gzip, deflate, br, zstd"
/* Those that readers of WARC files undo too. */
#define ARCHIVE_CODINGS "gzip, br"

typedef struct Decoder Decoder;
/* Takes decoded bytes. Returns whether it wants more. */
typedef bool Sink(void *owner, Str bytes);

typedef enum {
	DECODE_MORE,    /* all was taken */
	DECODE_STOPPED, /* by the sink */
	DECODE_ENDED,   /* the data is whole, and what follows is no part of it */
	DECODE_DAMAGED,
} Decoded;

/* Sets `decoder` for these headers, to NULL if none is needed. Fails for codings it cannot undo. */
bool decoder_open(Decoder **decoder, Str headers);
/* Takes NULL too. */
void decoder_free(Decoder *decoder);

/* The name of its coding, or NULL if it is NULL or undoes several. */
const char *decoder_coding(const Decoder *decoder);
/* Decodes all of `bytes` to `out`. Fails unless they give exactly `size` bytes. */
bool decoder_unpack(const char *coding, Str bytes, char *out, size_t size);

/* Whether it may take many megabytes of memory once it is fed, as brotli and zstd do. */
bool decoder_is_heavy(const Decoder *decoder);
/* The decoded size of these bytes if they seem to be one whole gzip member, or else 0. */
size_t decoder_gzip_size(const Decoder *decoder, Str bytes);
/* Decodes such a member to `out` at twice the speed of decoder_feed. Fails if it was not one. */
bool decoder_gunzip(Str bytes, char *out, size_t size);

/* Whether the start of some gzip data decodes to gzip again. */
bool decoder_gives_gzip(Str start);

/* These take a NULL decoder as one that changes nothing. */
Decoded decoder_feed(Decoder *decoder, Str bytes, Sink *sink, void *owner);
/* Whether the data may end here. As in browsers, a gzip or zlib trailer may be missing. */
bool decoder_is_whole(const Decoder *decoder);
/* Whether the data has been seen to end, trailer and all. */
bool decoder_has_ended(const Decoder *decoder);

#endif
