/* Counting the facts that a pass is judged by, against the last good one. */
#ifndef SWIM_CENSUS_H
#define SWIM_CENSUS_H

#include "pass/loss.h"
#include "state/transaction.h"

/* Why so many pages that were good are not now, as in "are no longer linked". */
typedef struct {
	char *text;
	int64_t pages;
} Cause;

typedef struct {
	Facts facts;
	ARRAY(Cause) causes;
	Ids dropped;         /* the requests that only a dropped seed led to */
	int64_t nofollowed;  /* pages that are gone since a page says nofollow */
	int64_t nofollow_at; /* the request of one that does */
	Map sites;           /* their facts, by id */
} Census;

/* It reads each request of the pass once. The caller calls census_free. */
void census_take(Census *census, State *state, const Run *run);
void census_free(Census *census);

#endif
