/* Finds the links that are broken or could not be checked, and the pages that hold them. */
#ifndef SWIM_LINK_CHECK_H
#define SWIM_LINK_CHECK_H

#include "common/link_check/link_map.h"
#include "common/link_check/progress_line.h"

typedef struct {
	const char *cause; /* a status, an error such as dns, or "anchor"; the LinkMap may own it */
	char *target;      /* the URL that failed */
	char *page;        /* one that links to it; empty for a seed */
	char *link;        /* the URL that the page gives, which may redirect to the target */
	char *text;
	bool unchecked;
} BadLink;

typedef ARRAY(BadLink) BadLinks;

/* Set the first three and zero the rest. */
typedef struct {
	bool anchors;    /* also check fragments */
	bool texts;      /* find the text of each bad link */
	bool every_page; /* set each Target.linked_by, even if there is nothing wrong to look for */
	BadLinks bad;    /* sorted by target, page and link; the caller frees them */
	int64_t unread;  /* pages whose fragments are unknown, for want of their bodies */
} LinkCheck;

void link_check_run(LinkCheck *check, LinkMap *map, Rows *rows, ProgressLine *progress);
void bad_links_free(BadLinks *links);

#endif
