/* How a run stands. Nothing here scans its URLs, so the answers are quick at any size. */
#ifndef SWIM_SUMMARY_H
#define SWIM_SUMMARY_H

#include "http/symptom.h"
#include "state/state.h"

typedef struct {
	int64_t urls[STATE_COUNT];
	int64_t ok; /* done with a 2xx status */
	int64_t bytes, attempts, pass;
} Counts;

static inline int64_t counts_left(const Counts *counts)
{
	return counts->urls[PENDING] + counts->urls[RUNNING];
}

bool state_counts(State *state, Counts *counts);

typedef struct {
	int status;
	int64_t urls;
} StatusCount;

typedef struct {
	char *origin;
	int64_t urls[STATE_COUNT];
	Millis until; /* these two only for a site that waits */
	char *reason;
	Millis down;   /* since when, or 0 */
	char *trouble; /* its last failure */
	Symptom cause; /* of that */
} SiteCount;

typedef ARRAY(SiteCount) SiteCounts;

typedef struct {
	Counts counts;
	int64_t unprocessed;
	int64_t untried; /* those of them that no extractor has failed on */
	double rate;     /* responses a second, lately */
	ARRAY(StatusCount) statuses;
	SiteCounts sites;    /* the largest */
	SiteCounts waiting;  /* those that are due first */
	SiteCounts down;     /* those that do not answer, with work left or given up */
	Millis network_down; /* since when nothing has answered, or 0 */
	bool any_answer;     /* ever */
} Summary;

/* Lists up to `sites` of each kind. Whether or not it succeeds, the caller frees the summary. */
bool state_summary(State *state, int64_t sites, Summary *summary);
void summary_free(Summary *summary);

#endif
