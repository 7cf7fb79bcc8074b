/* Leasing one site's jobs, or a probe in their place. */
#ifndef SWIM_TAKE_H
#define SWIM_TAKE_H

#include "state/transaction.h"

/* The site as it stood when it was chosen. */
typedef struct {
	int64_t id, host, running, priority;
	Millis due, delay;
} Site;

/*
 * Leases up to `count` of its best jobs, down to the first of a lower priority, and returns how
 * many. If the site is down, it sets `not_before` to the time of its next probe.
 */
int64_t take_jobs(State *state, const Run *run, const Site *site, int64_t count, Buf *out,
		  Millis *not_before);

#endif
