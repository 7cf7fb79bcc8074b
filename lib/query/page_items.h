/* Reading a page's items, each joined with the parts of it that --detail read on other pages. */
#ifndef SWIM_PAGE_ITEMS_H
#define SWIM_PAGE_ITEMS_H

#include "query/rows.h"

/* An item, with its page's URL. `data` is that of a POST, and its `p` is NULL for a GET. */
typedef struct {
	Str name, json, url, data;
} PageItem;

typedef struct {
	Buf name, meta, json;
} HeldItem;

/* Set the first three and zero the rest. The owner calls page_items_free. */
typedef struct {
	Str kind; /* as --name gives it, or empty for all */
	void (*take)(void *context, const PageItem *item);
	void *context;
	int64_t count, incomplete; /* items taken, and those that lack a detail page */
	int64_t left_out;          /* items whose detail page is on a site in trouble, and is new */
	Buf url, data;
	bool posted;
	ARRAY(HeldItem) held;
} PageItems;

/* Says whose page is read next. */
void page_items_of(PageItems *items, const Row *row);
/*
 * Passes its items to `take`. A detail page that has no lasting answer in `rows` is read from
 * `fallback`, which may be NULL. This moves both, though rows_next goes on where it was.
 */
void page_items_read(PageItems *items, Rows *rows, const StoredPage *page, Rows *fallback);
void page_items_free(PageItems *items);

#endif
