/* An item's data. */
#ifndef SWIM_ITEM_H
#define SWIM_ITEM_H

#include "record/record.h"

/*
 * Replaces `out` with the item's data as a JSON object: its own, whose syntax is not checked, or
 * one made from its name=value fields, with a list for a repeated name.
 */
bool item_json(const Record *item, Buf *out);

#endif
