/*
 * --key: comparing items whatever page they are on. They are collected in a temporary database,
 * whose sort by key needs little memory however many there are.
 */
#ifndef SWIM_KEYED_H
#define SWIM_KEYED_H

#include "common/item_key.h"
#include "diff/ignore.h"
#include "state/db.h"

typedef enum { BEFORE = 1, AFTER = 2 } Side;

typedef struct {
	PageItems reader;
	ItemKey key;
	Db items;
	unsigned sides;  /* of the page being read */
	int64_t keyless; /* among the items after */
} KeyedItems;

/* Dies if --key is wrong. */
void keyed_start(KeyedItems *keyed, const Options *options);
/* After page_items_of on `reader`: collects a page's items for one side or both. */
void keyed_add(KeyedItems *keyed, unsigned sides, Rows *rows, const StoredPage *page,
	       Rows *fallback);
/* Prints a JSON line for each change, in the order of the keys. Returns whether there was any. */
bool keyed_print(KeyedItems *keyed, Ignored *ignored);
void keyed_free(KeyedItems *keyed);

#endif
