/* --table: an item for each row of an HTML table, with the headers as the names of its fields. */
#ifndef SWIM_TABLE_ITEMS_H
#define SWIM_TABLE_ITEMS_H

#include "extract/rules/selection.h"

/* Reads the table that `node` is, or else those within it. Returns the number of items. */
size_t table_items_add(Selection *selection, Str name, uint32_t node);

#endif
