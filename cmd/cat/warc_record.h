/* Reads the records of a WARC file, of version 1.0 or 1.1 (ISO 28500), one at a time. */
#ifndef SWIM_WARC_RECORD_H
#define SWIM_WARC_RECORD_H

#include "cat/warc_stream.h"
#include "record/record.h"

/* The most of a record's content that is kept: a body, and a MiB for its HTTP head. */
#define WARC_BLOCK_LIMIT (BODY_LIMIT + (1 << 20))

typedef enum {
	WARC_OTHER, /* of another type, or not about an http or https URL */
	WARC_REQUEST,
	WARC_RESPONSE,
	WARC_RESOURCE,
	WARC_CONVERSION,
	WARC_REVISIT,
	WARC_CONTINUATION,
} WarcType;

/* Empty when zeroed. Reading into it again reuses its memory; warc_record_free releases that. */
typedef struct {
	WarcType type;
	int64_t offset; /* in the file, as warc_stream_offset gives it */
	Buf fields;     /* its named fields, as lines like a page's HEADERS */
	Buf block;      /* its content, or as much as may be kept */
	bool too_large; /* to keep all of it */
	bool unended;   /* the next record follows it with no newline between */
} WarcRecord;

typedef enum { WARC_WHOLE, WARC_DAMAGED, WARC_END } WarcResult;

/*
 * Reads the next record. After WARC_DAMAGED, failure() says what is wrong at `offset`; call again
 * with `searching` set, to pass over whatever precedes the next record.
 */
WarcResult warc_record_read(WarcStream *stream, WarcRecord *record, bool searching);
void warc_record_free(WarcRecord *record);

/* The first value of a field, or empty. */
Str warc_field(const WarcRecord *record, const char *name);
/* As warc_field for a URL, without the brackets or the prefix that it may have. */
Str warc_url(const WarcRecord *record, const char *name);

static inline bool warc_is_page(const WarcRecord *record)
{
	return record->type == WARC_RESPONSE || record->type == WARC_RESOURCE;
}

static inline bool warc_is_segment(const WarcRecord *record)
{
	return warc_field(record, "WARC-Segment-Number").n;
}

#endif
