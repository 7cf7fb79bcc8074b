/*
 * The fields of an item that count: those of --fields, and not those that the rules have gained or
 * lost. Such a field is in most items of its kind on one side, and in none on the other.
 */
#ifndef SWIM_COUNTED_H
#define SWIM_COUNTED_H

#include "common/field_list.h"

typedef enum { BEFORE = 1, AFTER = 2 } Side;

typedef struct {
	FieldList listed;
	Map kinds;     /* of item, by name */
	bool any_left; /* out, once counted_settle has been called */
	Buf json;
} Counted;

/* Dies if --fields is wrong. */
void counted_start(Counted *counted, const Options *options);
/* Takes note of an item of one side or both. */
void counted_see(Counted *counted, unsigned sides, const PageItem *item);
/* Once all are seen: says which fields do not count. Dies if --fields names one that none has. */
void counted_settle(Counted *counted);
/* After that: the item's JSON with only the fields that count. It is valid until the next call. */
Str counted_fields(Counted *counted, const PageItem *item);
void counted_free(Counted *counted);

#endif
