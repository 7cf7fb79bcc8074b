/* Links that are broken, or could not be checked. */
#ifndef SWIM_BAD_LINKS_H
#define SWIM_BAD_LINKS_H

#include "base/mem.h"

#include <stdbool.h>

typedef struct {
	const char *cause; /* a status, an error such as dns, or "anchor"; the LinkMap may own it */
	char *target;      /* the URL that failed */
	char *page;        /* one that links to it; empty for a seed */
	char *link;        /* the URL that the page gives, which may redirect to the target */
	char *text;
	bool unchecked;
} BadLink;

typedef ARRAY(BadLink) BadLinks;

/* Sorts them by target, page and link, and keeps one of those that differ only in their text. */
void bad_links_sort(BadLinks *links);
void bad_links_free(BadLinks *links);

#endif
