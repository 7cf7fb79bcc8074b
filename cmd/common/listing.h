/* Going through the URLs that a command line selects, and printing something for each. */
#ifndef SWIM_LISTING_H
#define SWIM_LISTING_H

#include "query/rows.h"

typedef struct {
	State *state;
	Rows *rows;
	Buf out;
	const char **urls; /* if any are given, they are the selection */
	size_t url_count, next_url;
	bool found;  /* the last of those URLs, which may have further requests */
	bool faulty; /* something was reported, so the program should fail at its end */
} Listing;

/* Opens the database, or dies. The first `skip` operands are not URLs. */
Listing listing_start(const Options *options, size_t skip, OpenMode access);
/* Writes `out` if it is large, then gives the next URL or NULL. */
const Row *listing_next(Listing *listing);
/* Goes back to the first URL. */
void listing_rewind(Listing *listing);
/* Writes `out` now. The last row goes stale. */
void listing_flush(Listing *listing);
/* Reports failure() as the fault of this row, which may be NULL. */
void listing_fault(Listing *listing, const Row *row);
/* Writes the rest and closes the database, or dies. Returns whether all went well. */
bool listing_finish(Listing *listing);

#endif
