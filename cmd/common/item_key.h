/* --key: the fields that identify an item, whatever page it is on. */
#ifndef SWIM_ITEM_KEY_H
#define SWIM_ITEM_KEY_H

#include "base/map.h"
#include "base/options.h"
#include "query/page_items.h"

typedef struct {
	Str name;
	Buf value;
	bool ever_present; /* in any item, if only as null */
} KeyField;

typedef struct {
	ARRAY(KeyField) fields; /* none if --key is not given */
	int64_t items;          /* that were read */
	Map others;             /* the first few names of fields, for a message */
	Buf other_names, text;
} ItemKey;

/* Dies if --key is not a list of names. */
void item_key_start(ItemKey *key, const Options *options);
/*
 * Bytes that are equal for items with one key, and valid until the next call. They are empty if any
 * of its fields is missing, null or empty.
 */
Str item_key_read(ItemKey *key, const PageItem *item);
/* Appends the item's key as JSON: the value of its field, or a list if it has several. */
void item_key_add_json(ItemKey *key, const PageItem *item, Buf *out);
/* Fails, with the names that there are, if items were read and none had one of the fields. */
bool item_key_check(const ItemKey *key);
void item_key_free(ItemKey *key);

#endif
