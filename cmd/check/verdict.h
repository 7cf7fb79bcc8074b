/* What swim-check prints: the broken links on stdout, and the rest on stderr. */
#ifndef SWIM_VERDICT_H
#define SWIM_VERDICT_H

#include "check/site.h"
#include "common/link_check/link_check.h"

/* What the crawl did with the URLs that it found. */
typedef struct {
	int64_t pages, requested;
	int64_t outside, excluded; /* not requested */
	int64_t pending_outside;   /* on other sites, which did not answer in time */
	int64_t pending;           /* the site's own, that were not fetched or not read */
} Totals;

/* Returns the exit status. */
int verdict_print(const Site *site, const Options *options, const LinkCheck *check,
		  const Totals *totals);

#endif
