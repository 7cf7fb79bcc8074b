/* Whether a run's pages are whole and current: how its last pass ended, and what it kept. */
#ifndef SWIM_FRESHNESS_H
#define SWIM_FRESHNESS_H

#include "base/buf.h"
#include "state/state.h"

/* The caller frees `loss`. */
typedef struct {
	int64_t pass;     /* from 1 */
	int64_t previous; /* the last good one before it, or 0 */
	bool unfinished;  /* --again has begun this pass, and it has not ended */
	Millis ended;     /* or 0 */
	Buf loss;         /* why the pass failed, if it lost too much */
	int64_t stale;    /* pages that gave no lasting answer, and keep their last version */
	int64_t unprocessed;
} Freshness;

bool freshness_read(State *state, Freshness *freshness);

#endif
