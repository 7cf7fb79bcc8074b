/* What swim-check prints: the broken links on stdout as they are found, and the rest on stderr. */
#ifndef SWIM_VERDICT_H
#define SWIM_VERDICT_H

#include "check/site.h"
#include "export/table.h"
#include "link_check/link_check.h"

enum { WORST_TARGETS = 5 };

typedef struct {
	char *url;
	const char *cause;
	int64_t pages;
} WorstTarget;

typedef struct {
	const Site *site;
	const Allowances *allowances;
	bool as_lines;
	Table table;
	Buf out, file;

	/* The caller counts what the crawl did with its URLs. */
	int64_t pages, requested;
	int64_t outside, excluded; /* not requested */
	int64_t hostless;          /* nor are those beside a --base that is only a path */
	int64_t unchecked;         /* it starts with those of other sites that are still pending */
	int64_t unread;            /* the site's own, that were not fetched or not read */

	int64_t broken, unchecked_own;
	Map files_seen, unchecked_seen, pages_by_target; /* by hash, to save memory */
	WorstTarget worst[WORST_TARGETS];
} Verdict;

/* It must not move afterwards. */
void verdict_start(Verdict *verdict, const Site *site, const Options *options,
		   const Allowances *allowances);
/* Takes the bad links of one page. It is a LinkCheck's `take_page`. */
void verdict_add_page(void *context, BadLink *all, size_t total);
/* It is a LinkCheck's `read_body`. */
bool verdict_read(void *context, Str page, Buf *body);
/* Prints the totals, frees the verdict and returns the exit status. */
int verdict_finish(Verdict *verdict, const LinkCheck *check);

#endif
