/* Going through the URLs that a command line selects, and printing something for each. */
#ifndef SWIM_LISTING_H
#define SWIM_LISTING_H

#include "query/passes.h"
#include "query/rows.h"

typedef struct {
	State *state;
	Rows *rows;
	Passes passes;
	const Pass *pass; /* the one that is read; NULL if the run has none */
	Buf out;
	const char **urls; /* if any are given, they are the selection */
	size_t url_count, next_url;
	bool found;  /* the last of those URLs, which may have further requests */
	bool faulty; /* something was reported, so the program should fail at its end */
} Listing;

/* Opens the database, or dies. The first `skip` operands are not URLs. */
Listing listing_start(const Options *options, size_t skip, OpenMode access);
/* The pass that --at or --since names. Dies unless `needed` of it is kept. */
const Pass *listing_named_pass(Listing *listing, const Options *options, OptionId id, Kept needed);
/* The last good pass before the one that is read, or NULL. Dies likewise. */
const Pass *listing_previous_pass(Listing *listing, Kept needed);
/* Reads that pass from now on, and compares it with `since`, which may be NULL. */
void listing_choose(Listing *listing, const Pass *pass, const Pass *since);
/* Chooses what the option names, and says if that has failed or is not finished. */
void listing_choose_named(Listing *listing, const Options *options, OptionId id, Kept needed);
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
