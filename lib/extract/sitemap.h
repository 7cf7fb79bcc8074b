/* The forms that a sitemap comes in: XML or text, and either in gzip. */
#ifndef SWIM_SITEMAP_H
#define SWIM_SITEMAP_H

#include "extract/page.h"

/* Adds the entries of a page that is a sitemap or a feed. Any other page has none. */
void scan_sitemap(Page *page);

#endif
