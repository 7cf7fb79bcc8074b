/* The fields of an item that --key or --fields names. */
#ifndef SWIM_FIELD_LIST_H
#define SWIM_FIELD_LIST_H

#include "base/map.h"
#include "base/options.h"
#include "query/page_items.h"

typedef struct {
	Str name;
	Buf value;
	bool ever_present; /* in any item, if only as null */
} ListedField;

typedef struct {
	const char *option;
	ARRAY(ListedField) fields; /* none if the option is not given */
	int64_t items;             /* that were read */
	Map others;                /* the first few names of fields, for a message */
	Buf other_names, text;
} FieldList;

/* Dies if the option is not a list of names. */
void field_list_start(FieldList *list, const Options *options, OptionId id);
/*
 * Bytes that are equal for items with one key, and valid until the next call. They are empty if any
 * of its fields is missing, null or empty.
 */
Str field_list_key(FieldList *list, const PageItem *item);
/* Appends the item's key as JSON: the value of its field, or a list if it has several. */
void field_list_add_key(FieldList *list, const PageItem *item, Buf *out);
/* The item with only the listed fields, or all if none is. It is valid until the next call. */
Str field_list_pick(FieldList *list, const PageItem *item);
/* Fails, with the names that there are, if items were read and none had one of the fields. */
bool field_list_check(const FieldList *list);
void field_list_free(FieldList *list);

#endif
