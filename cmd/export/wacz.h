/*
 * Writes WACZ 1.1.1: a zip file of a WARC file, its index, a list of pages and a manifest. The WARC
 * file streams out, while a temporary database gathers and sorts the rest. These die on failure.
 */
#ifndef SWIM_WACZ_H
#define SWIM_WACZ_H

#include "common/listing.h"
#include "export/warc.h"

typedef struct Wacz Wacz;

/* It is written to the listing's output. */
Wacz *wacz_begin(Listing *listing);
/* Adds a page's records. A large file flushes the listing, so its row goes stale. */
void wacz_add(Wacz *wacz, const WarcPage *page, Str type);
/* Offers a URL to readers as a place to start. The first one is the main page. */
void wacz_list_page(Wacz *wacz, Str url, Str title, Millis fetched);
/* Writes the rest, and frees it. */
void wacz_finish(Wacz *wacz);

#endif
