/* Reads the records of a WARC file, of version 1.0 or 1.1 (ISO 28500), one at a time. */
#ifndef SWIM_WARC_RECORD_H
#define SWIM_WARC_RECORD_H

#include "cat/archive.h"

/* Empty when zeroed. Reading into it again reuses the buffers, which its owner frees. */
typedef struct {
	int64_t offset; /* in the file, as archive_offset gives it */
	Buf fields;     /* its named fields, as lines like a page's HEADERS */
	Buf block;      /* its content, or as much as may be kept */
	bool too_large; /* to keep all of it */
} WarcRecord;

typedef enum { WARC_WHOLE, WARC_DAMAGED, WARC_END } WarcResult;

/*
 * Reads the next record. After WARC_DAMAGED, failure() says what is wrong at `offset`; call again
 * with `searching` set, to pass over whatever precedes the next record.
 */
WarcResult warc_record_read(Archive *archive, WarcRecord *record, bool searching);

#endif
