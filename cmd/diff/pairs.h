/* Going through the URLs to compare, each with its version before and after. */
#ifndef SWIM_PAIRS_H
#define SWIM_PAIRS_H

#include "diff/compare.h"

typedef struct {
	Versions *versions;
	/* Called for each URL once `versions` has it. It may move the Rows. */
	void (*visit)(void *context, const Row *row);
	void *context;
	int64_t unreached; /* pages of the first run that lie behind a failure in the second */
} Pairs;

/* A run's pages, against those of its last good pass. */
void pairs_of_passes(Pairs *pairs, Listing *run);
/* The pages of two runs. Unless the second is `finished`, no page that it lacks is gone. */
void pairs_of_runs(Pairs *pairs, Listing *first, Listing *second, bool finished);

#endif
