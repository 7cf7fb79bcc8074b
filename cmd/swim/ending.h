/* The summary that swim gives when a run ends or stops. */
#ifndef SWIM_ENDING_H
#define SWIM_ENDING_H

#include "query/freshness.h"
#include "query/summary.h"

typedef struct {
	const Summary *summary;
	const Counts *before; /* when this command began */
	const Freshness *freshness;
	Millis took;
	bool failed;
} Ending;

/* "WHAT the run 'default' in swim.db: 12 done, ..." and then `more`, unless -q was given. */
void ending_say_counts(const char *what, const Options *options, const Counts *counts,
		       const char *more);
/* With -q, it says only what has gone wrong. */
void ending_say(State *state, const Options *options, const Ending *ending);

#endif
