/*
 * --history: each time that an item was added, changed or gone. The good passes are replayed into a
 * temporary database, and each reads only the pages that it changed.
 */
#ifndef SWIM_HISTORY_H
#define SWIM_HISTORY_H

#include "common/field_list.h"
#include "common/ignore.h"
#include "common/listing.h"

typedef struct {
	PageItem item; /* as it became, or as it last was */
	Str change;    /* added, changed or gone */
	Millis time;   /* when its pass ended */
} ItemChange;

/* Set the first three and zero the rest. */
typedef struct {
	PageItems *reader;
	FieldList *key;
	FieldList *counted;       /* the only fields that count, if it has any */
	int64_t keyless, repeats; /* items that the last pass leaves out */
	Db db;
	Ignored nothing_ignored;
	Buf form;
	int64_t request; /* of the item being read */
} History;

/* Replays the selected pages, up to the pass that the listing reads. Dies if it cannot. */
void history_replay(History *history, Listing *listing);
/* Visits the changes, oldest first. */
void history_visit(History *history, void (*visit)(void *context, const ItemChange *change),
		   void *context);
void history_free(History *history);

#endif
