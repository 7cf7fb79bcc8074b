/* An item with the fields that swim adds: its page's URL, its name, and the data of a POST. */
#ifndef SWIM_ITEM_LINE_H
#define SWIM_ITEM_LINE_H

#include "export/table.h"

/* A field that swim adds. It is null if `value` is empty, and left out if its `p` is NULL. */
typedef struct {
	Str word, value;
} AddedField;

/* An item's fields keep their names, so `word` takes underscores until it differs from all. */
void item_line_choose_key(Buf *key, Str word, const Map *taken);
/* Writes one line of JSON Lines. The `p` of `data` is NULL for a GET. */
void item_line_add(Table *table, Str json, Str url, Str name, Str data);
/* Likewise with any fields. */
void item_line_add_with(Table *table, Str json, const AddedField *added, size_t count);

#endif
