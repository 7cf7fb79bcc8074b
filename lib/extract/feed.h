/* XML sitemaps (sitemaps.org, 0.9), RSS 1.0 and 2.0, and Atom (RFC 4287). */
#ifndef SWIM_FEED_H
#define SWIM_FEED_H

#include "extract/page.h"

/* Adds the entries of `xml` to the page, as links. */
void scan_feed(Page *page, Str xml);

#endif
