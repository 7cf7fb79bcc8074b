/* The records of swim-records(5). */
#ifndef SWIM_RECORD_H
#define SWIM_RECORD_H

#include "base/io.h"
#include "http/headers.h"

/* The longest line: a body of BODY_LIMIT bytes, each escaped, and the other fields. */
#define BODY_LIMIT ((size_t)256 << 20)
#define RECORD_LIMIT (4 * BODY_LIMIT + ((size_t)16 << 20))

typedef enum {
	RECORD_JOB,
	RECORD_PAGE,
	RECORD_LINK,
	RECORD_ITEM,
	RECORD_HOST,
	RECORD_OTHER, /* a lower-case word that is none of those, and a tab */
	RECORD_TEXT,  /* any other line, such as a bare URL */
	RECORD_BLANK,
} RecordKind;

/* Indexes of fields, from 0. */
enum { F_KIND, F_ID, F_URL, F_HANDLER, F_ARGS, F_META, F_STATUS, F_TYPE, F_HEADERS, F_BODY, F_END };
enum { F_ITEM_NAME = 2, F_ITEM_META, F_ITEM_DATA };
enum { F_HOST_ORIGIN = 2, F_HOST_META, F_HOST_ROBOTS, F_HOST_END };

typedef struct {
	RecordKind kind;
	Str line;
	/* Still escaped, and empty for `-`. F_ITEM_DATA is all the rest of an item's line. */
	Str field[F_END + 1];
	int status; /* of a page */
} Record;

/* Splits a line, which the record then points into. A malformed one keeps its kind and ID. */
bool record_parse(Record *record, Str line);
/* Likewise for the line that `reader` has just returned, which may have been too long. */
bool record_read(Record *record, const LineReader *reader, Str line);
/* A field's value: in `scratch` if it had escapes, else in the line. */
Str record_value(const Record *record, int field, Buf *scratch);

/* Writing is record_begin, a call for each field after the kind, then record_end. */
void record_begin(Buf *out, RecordKind kind);
void record_add(Buf *out, Str value);
/* For a field that is escaped already. */
void record_add_escaped(Buf *out, Str field);
/* Ends the line, after the closing `.` if its kind has one. */
void record_end(Buf *out, RecordKind kind);
/* Appends a value as a field, without the tab before it. */
void field_add(Buf *out, Str value);
/* Appends a job, page or link with `meta` in place of its META. */
void record_rewrite(Buf *out, const Record *record, Str meta);

/* The status in the line `failed<TAB>STATUS`, with which a filter that has died ends; else 0. */
int record_filter_status(Str line);

#endif
