/* Whether two versions of a page differ in their bytes, text or items. */
#ifndef SWIM_COMPARE_H
#define SWIM_COMPARE_H

#include "common/reading.h"
#include "common/stored.h"
#include "diff/ignore.h"

typedef enum { BY_BYTES, BY_TEXT, BY_ITEMS } Comparison;

/* A URL before or after. Its status is 0 if it has no page. */
typedef struct {
	Rows *rows;
	const Row *row;
	StoredPage page;
	bool failing; /* it gave no lasting answer, so any page is an older one */
	Buf content;  /* what is compared of it */
} Version;

typedef struct {
	Comparison by;
	Str kind; /* of the items to compare, or empty for all */
	TextReader *reader;
	Ignored ignored;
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

/* Whether the later page was extracted. If not, that is reported as a fault. */
bool versions_have_items(Versions *versions);
/* Reads a version's content: for a redirect, its status and target. False if it is not known. */
bool version_read(Versions *versions, Version *version);
/* For two 2xx pages. If they differ, their contents have been read. */
bool versions_differ(Versions *versions);

#endif
