/* The bytes of an archive, which may be in gzip, as a stream that can go on after damage. */
#ifndef SWIM_ARCHIVE_H
#define SWIM_ARCHIVE_H

#include "base/buf.h"

#include <zlib.h>

/* Set the first two and zero the rest. The owner calls archive_free. */
typedef struct {
	int fd;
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
} Archive;

/* Adds to `text`. Returns false at the end, or if it is `broken`. */
bool archive_fill(Archive *archive);
/* Where `text` starts in the file: in gzip, where its member does. */
int64_t archive_offset(const Archive *archive);
/* With no text left, reads on to the end of a gzip member if that is next, to check its sum. */
void archive_check_member(Archive *archive);
/*
 * After damage in the record that starts at `offset`, goes to where the next may start. A file
 * that can seek is searched from just past that offset, and a pipe from where it is.
 */
void archive_recover(Archive *archive, int64_t offset);
void archive_free(Archive *archive);

#endif
