/* The built-in link scanner. */
#ifndef SWIM_SCAN_H
#define SWIM_SCAN_H

#include "extract/page.h"

typedef enum {
	WANT_LINKS = 1 << 0,    /* where a reader can go, unless the page says nofollow */
	WANT_ASSETS = 1 << 1,   /* what a browser loads to show the page */
	WANT_NOFOLLOW = 1 << 2, /* links even if it does say so */
} Wanted;

/* Sets the page's base URL, even if nothing is wanted, and adds its links. */
void scan_page(Page *page, unsigned wanted);

/* Adds the entries of a page that is a sitemap or feed in any form, or of one in XML. */
void scan_sitemap(Page *page);
void scan_feed(Page *page, Str xml);
/* Adds the targets of url(), image-set() and @import in a style sheet. */
void scan_css(Page *page, Str css);

/* These take decoded values. The first two add the links that they hold. */
void scan_refresh(Page *page, Str content, const char *rel);
void scan_srcset(Page *page, Str srcset, const char *rel);
/* Whether a robots meta element's content, or an X-Robots-Tag, tells swim not to follow links. */
bool says_nofollow(Str directives);
/* Whether any of `words`, which single spaces separate, is among those of `list`, in any case. */
bool has_any_word(Str list, Str words);

#endif
