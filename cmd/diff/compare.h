/* Whether two versions of a page differ in their bytes, text or items. */
#ifndef SWIM_COMPARE_H
#define SWIM_COMPARE_H

#include "common/stored.h"
#include "diff/counted.h"
#include "diff/filters.h"
#include "diff/url_map.h"

typedef enum { BY_BYTES, BY_TEXT, BY_ITEMS } Comparison;

/* A URL before or after. Its status is 0 if it has no page. */
typedef struct {
	Rows *rows;
	const Row *row;
	StoredPage page;
	bool failing;   /* it gave no lasting answer, so any page is an older one */
	Buf content;    /* what is compared of it */
	bool unmatched; /* --content matched nothing when that was read */
} Version;

typedef struct {
	Comparison by;
	Str kind; /* of the items to compare, or empty for all */
	Filters filters;
	Filter *filter; /* that of the present URL */
	Counted counted;
	UrlMap map;
	Listing *listing; /* the one being read, which takes the output and the faults */
	Version earlier, later;
	bool absent; /* nothing leads to the URL any more */
	Bodiless bodiless;
	bool saw_items;
} Versions;

static inline bool version_exists(const Version *version)
{
	return version->page.status >= 200 && version->page.status < 400;
}

/* Has `counted` take note of the items of both. */
void versions_see_items(Versions *versions);
/* Whether the later page was extracted. If not, that is reported as a fault. */
bool versions_have_items(Versions *versions);
/* Reads a version's content: for a redirect, its status and target. False if it is not known. */
bool version_read(Versions *versions, Version *version);
/* For two 2xx pages. If they differ, their contents have been read. */
bool versions_differ(Versions *versions);

/* What has become of the element that --content names, on a page that has once had it. */
typedef enum { CONTENT_AS_USUAL, CONTENT_LOST, CONTENT_STILL_LOST, CONTENT_BACK } ContentState;
/* If the earlier page lacks it, that becomes the last version that had it. */
ContentState versions_find_content(Versions *versions);

#endif
