/* Judges the crawls of swim-check: the broken links go to stdout, and the totals to stderr. */
#ifndef SWIM_VERDICT_H
#define SWIM_VERDICT_H

#include "check/printer.h"
#include "check/site.h"
#include "link_check/allowances.h"

/* Zero it, set the first two, and start the printer. The counts are of all the sites. */
typedef struct {
	const Options *options;
	Allowances *allowances;
	Printer printer;

	int64_t broken, moved, pages, requested;
	int64_t outside, excluded, other_schemes; /* not requested */
	int64_t without_html;                     /* they work only where the host adds .html */
	int64_t caught; /* or only by a rewrite of many paths to one page */
	int64_t outside_anchors, other_fragments; /* not looked for */
	int64_t unchecked, unchecked_own;
	int64_t unread; /* the site's own, that were not fetched or not read */
	bool has_page;  /* some HTML was fetched */
} Verdict;

/* Checks the links of the site's crawl, which is that of --db and --run. */
void verdict_add_site(Verdict *verdict, const Site *site);
/* Prints the totals, and returns the exit status. */
int verdict_finish(Verdict *verdict);

#endif
