/* How a change of one item is printed. An item's `json` is empty on the side that lacks it. */
#ifndef SWIM_ITEM_CHANGE_H
#define SWIM_ITEM_CHANGE_H

#include "common/ignore.h"
#include "diff/counted.h"

/* A line of JSON, with both items as swim-export writes them. */
void item_change_add_json(Buf *out, FieldList *key, const PageItem *before, const PageItem *after);
/* A line with the key, and one with the values of each field that counts and differs. */
void item_change_add_lines(Buf *out, FieldList *key, const PageItem *before, const PageItem *after,
			   Counted *counted, Ignored *ignored);

#endif
