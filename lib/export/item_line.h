/* An item with the two fields that swim adds: its page's URL, and its name. */
#ifndef SWIM_ITEM_LINE_H
#define SWIM_ITEM_LINE_H

#include "export/table.h"

/* An item's fields keep their names, so `word` takes underscores until it differs from all. */
void item_line_choose_key(Buf *key, Str word, const Map *taken);
/* Writes one line of JSON Lines. */
void item_line_add(Table *table, Str json, Str url, Str name);

#endif
