/* The bad links that a check has found: those of one page in memory, and all in a temporary file.
 */
#ifndef SWIM_BAD_LINKS_H
#define SWIM_BAD_LINKS_H

#include "link_check/allowances.h"
#include "state/db.h"

typedef struct {
	const char *cause; /* a status, an error such as dns, or "anchor"; the LinkMap may own it */
	char *target;      /* the URL that failed */
	char *page;        /* one that links to it; empty for a seed */
	char *link;        /* the URL that the page gives, which may redirect to the target */
	char *text;
	uint32_t line, offset; /* of the link in the page, from 1; 0 if they are not known */
	bool unchecked;
	bool moved;    /* it works, and `target` is where it has moved for good */
	bool external; /* the target is outside the site */
} BadLink;

/* Empty when zeroed. It owns the texts of the links, but for their causes. */
typedef struct {
	ARRAY(BadLink) of_page;
	Map allowed; /* the targets of the links that were let pass */
	Db sorter;
} BadLinks;

/* `allowances` may be NULL. */
bool bad_link_is_allowed(const BadLink *bad, Allowances *allowances);
/* From now on, each page's links are kept for bad_links_give_sorted. */
void bad_links_keep_all(BadLinks *links);
/* Sorts the page's links by target, and drops those that are allowed or differ only in their text.
 */
void bad_links_sift(BadLinks *links, Allowances *allowances);
void bad_links_end_page(BadLinks *links);
/* Gives each link once, in the order of target, page and link. Fails if the file has failed. */
bool bad_links_give_sorted(BadLinks *links, void (*take)(void *context, const BadLink *link),
			   void *context);
void bad_links_free(BadLinks *links);

#endif
