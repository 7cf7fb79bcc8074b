/* Committing what comes back. */
#ifndef SWIM_MARK_H
#define SWIM_MARK_H

#include "record/group.h"
#include "state/state.h"

typedef struct Marker Marker;

typedef struct {
	int64_t returned; /* pages and jobs */
	int64_t faults;   /* records that were reported */
	Bodies bodies;    /* what the last page's run wanted, as a guess at the next */
	bool busy;        /* many jobs are out, so more pages are likely to follow soon */
	Buf logged_out; /* if set, says why the crawl must stop; the rest of the batch is dropped */
} MarkProgress;

/* Reads --drain and --bodies, and makes this process known to its swim-next. NULL on failure. */
Marker *marker_new(State *state, const Options *options, Millis started, MarkProgress *progress);
/* The run's dictionary, or an empty one to fill. The marker owns it. */
Dictionary *marker_dictionary(Marker *marker);
/* Commits the batch. A bad record is reported and counted; only the database's faults fail. */
bool marker_commit(Marker *marker, Batch *batch);
void marker_free(Marker *marker);

#endif
