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
/* Where a page's WARC records go, and a function for warc_set_drain that empties it. */
Buf *wacz_records(Wacz *wacz);
void wacz_drain(void *context);
/* Notes the page whose records have just been added. */
void wacz_index(Wacz *wacz, const WarcPage *page, Str type, WarcEntry entry);
/* Offers a URL to readers as a place to start. The first one is the main page. */
void wacz_list_page(Wacz *wacz, Str url, Str title, Millis fetched);
/* Writes the rest, and frees it. */
void wacz_finish(Wacz *wacz);

#endif
