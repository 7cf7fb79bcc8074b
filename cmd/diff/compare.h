/* Whether two versions of a page differ in their bytes, text or items. */
#ifndef SWIM_COMPARE_H
#define SWIM_COMPARE_H

#include "common/reading.h"
#include "common/stored.h"

typedef enum { BY_BYTES, BY_TEXT, BY_ITEMS } Comparison;

/* A URL before or after. Its status is 0 if it has no page. */
typedef struct {
	Rows *rows;
	const Row *row;
	StoredPage page;
	Buf content; /* what is compared of it */
} Version;

typedef struct {
	Comparison by;
	TextReader *reader;
	Listing *listing; /* the one being read, which takes the output and the faults */
	Version earlier, later;
	Bodiless bodiless;
	bool saw_items;
} Versions;

/* Reads a version's content: for a redirect, its status and target. False if it is not known. */
bool version_read(Versions *versions, Version *version);
/* For two 2xx pages. If they differ, their contents have been read. */
bool versions_differ(Versions *versions);

#endif
