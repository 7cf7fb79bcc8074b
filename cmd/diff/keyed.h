/*
 * --key: comparing items whatever page they are on. They are collected in a temporary database,
 * whose sort by key needs little memory however many there are.
 */
#ifndef SWIM_KEYED_H
#define SWIM_KEYED_H

#include "diff/compare.h"

typedef struct {
	Versions *versions;
	PageItems reader;
	FieldList key;
	Db items;
	unsigned sides;  /* of the page being read */
	int64_t keyless; /* among the items after */
	Buf json, url;
} KeyedItems;

/* Dies if --key is wrong. */
void keyed_start(KeyedItems *keyed, const Options *options, Versions *versions);
/* Collects the items of the URL that `versions` has. If the earlier ones `stand`, they are both. */
void keyed_collect(KeyedItems *keyed, const Row *row, bool stand);
/* Prints each change, in the order of the keys. Returns whether there was any. */
bool keyed_print(KeyedItems *keyed, bool for_a_person);
void keyed_free(KeyedItems *keyed);

#endif
