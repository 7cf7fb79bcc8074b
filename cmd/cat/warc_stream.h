/* The bytes of an archive, which may be in gzip, as a stream that can go on after damage. */
#ifndef SWIM_WARC_STREAM_H
#define SWIM_WARC_STREAM_H

#include "base/buf.h"

#include <zlib.h>

/* Set the first four and zero the rest. The owner calls warc_stream_free. */
typedef struct {
	int fd;
	struct archive *zip; /* if set, its present member is read in place of `fd`, which is -1 */
	int64_t size;        /* of that member */
	int copy; /* a file that gets all that is read, or -1; it becomes -1 if that fails */
	char *copy_failure; /* why it did; the owner frees it */
	Str text;           /* read and not yet taken; the caller takes from its start */
	bool broken;        /* gzip data is damaged, or reading failed; failure() says how */
	bool ended;         /* there is no more after `raw` */
	bool begun, packed, in_member;
	Str raw;             /* read from the file and not yet unpacked */
	int64_t read_so_far; /* the file's offset at the end of `raw` */
	int64_t member;      /* the offset of the gzip member that `text` ends in */
	int64_t read_again;  /* bytes, while recovering */
	z_stream zlib;
	Buf raw_bytes, text_bytes;
} WarcStream;

/* Whether it is a zip file instead, by its first bytes. If so, `copy` gets all the rest too. */
bool warc_stream_is_zip(WarcStream *stream);
/* Adds to `text`. Returns false at the end, or if it is `broken`. */
bool warc_stream_fill(WarcStream *stream);
/* Where `text` starts in the file: in gzip, where its member does. */
int64_t warc_stream_offset(const WarcStream *stream);
/* With no text left, reads on to the end of a gzip member if that is next, to check its sum. */
void warc_stream_check_member(WarcStream *stream);
/*
 * After damage in the record that starts at `offset`, goes to where the next may start. A file
 * that can seek is searched from just past that offset, and a pipe from where it is.
 */
void warc_stream_recover(WarcStream *stream, int64_t offset);
void warc_stream_free(WarcStream *stream);

#endif
