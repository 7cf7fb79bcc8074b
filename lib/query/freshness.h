/* Whether a run's pages are whole and current: how its last pass ended, and what it kept. */
#ifndef SWIM_FRESHNESS_H
#define SWIM_FRESHNESS_H

#include "base/buf.h"
#include "state/state.h"

/* The caller frees `loss`. */
typedef struct {
	int64_t pass;      /* from 1 */
	bool has_previous; /* there is an earlier pass, or fetch, to compare with */
	bool unfinished;   /* --again has begun this pass, and it has not ended */
	Millis ended;      /* or 0 */
	Buf loss;          /* why the pass failed, if it lost too much */
	int64_t stale;     /* pages that gave no lasting answer, and keep their last version */
	int64_t unprocessed;
} Freshness;

bool freshness_read(State *state, Freshness *freshness);

/* What most of a run's pages have in common, if that is a sign of a block or a lost session. */
typedef struct {
	int64_t pages; /* with a 2xx or 3xx status; 0 if none are alike */
	int64_t same_body, same_target;
	int64_t target_pages;     /* those that are the target with some query */
	Buf body_example, target; /* URLs, which the caller frees */
} Sameness;

bool freshness_find_sameness(State *state, Sameness *sameness);

/* Appends the commonest reasons of the URLs in that state, as "26 max-pages, 2 scope". */
bool freshness_add_reasons(State *state, UrlState of, Buf *out);
/* Whether any page that the run now has was extracted without a fault. */
bool freshness_any_extracted(State *state, bool *any);

#endif
