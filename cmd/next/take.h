/* Leasing one site's jobs, or a probe in their place. */
#ifndef SWIM_TAKE_H
#define SWIM_TAKE_H

#include "state/transaction.h"

/* A site that waits for jobs to come back is looked at this often. */
#define SHORT_WAIT (SECOND / 20)

/* The site as it stood when it was chosen. */
typedef struct {
	int64_t id, host, running, priority;
	Millis due, delay;
	bool by_depth; /* it gets jobs of one depth, and no more until those are back */
	bool old_only; /* and none for URLs that the last pass had no page for */
} Site;

/* What has been leased. Empty when zeroed. */
typedef struct {
	Buf jobs;                 /* host and job records */
	ARRAY(int64_t) unchanged; /* requests whose stored page goes out in place of a job */
} Leased;

/*
 * Leases up to `count` of its best jobs, down to the first of a lower priority, and returns how
 * many. If the site must wait, as for its next probe, it sets `not_before`.
 */
int64_t take_jobs(State *state, const Run *run, const Site *site, int64_t count, Leased *out,
		  Millis *not_before);

#endif
