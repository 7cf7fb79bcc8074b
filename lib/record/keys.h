/* What the table of META keys in keys.def is used for: copying some of them, and checking them. */
#ifndef SWIM_KEYS_H
#define SWIM_KEYS_H

#include "record/record.h"

/* The most that a request may send. It must fit in one environment variable. */
enum { DATA_LIMIT = 64 << 10 };

typedef enum {
	BY_LINK = 1 << 0, /* whatever found the URL */
	BY_NEXT = 1 << 1,
	BY_FETCH = 1 << 2, /* swim-fetch or swim-render */
	BY_EXTRACT = 1 << 3,
	BY_SPOOL = 1 << 4,
	BY_CAT = 1 << 5,
	BY_WIRE = 1 << 6, /* swim-fetch, under --bodies wire */
} KeySetter;

/* Appends the pairs of a job's or page's META, without those that any of `setters` sets. */
void meta_copy_except(Buf *meta, Str from, unsigned setters);
/* Appends the pairs that are stored with a page, or with a host's robots.txt. */
void meta_copy_stored(Buf *meta, Str from, RecordKind kind);
/* Fails, naming the pair, if a key that this kind of record has holds a value of the wrong type. */
bool meta_check(Str meta, RecordKind kind);

#endif
