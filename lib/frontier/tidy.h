/*
 * What every program does before it looks at a crawl. It frees the jobs of pipelines that have
 * died, follows a clock that was set back, and queues the rows of the seed table.
 */
#ifndef SWIM_TIDY_H
#define SWIM_TIDY_H

#include "health/fault.h"
#include "state/state.h"

/* Opens what --db and --run name, and tidies it if it may write. NULL on failure. */
State *tidy_open(const Options *options, OpenMode mode);
/* Call these outside a transaction. */
bool tidy_up(State *state);
/* As tidy_up, but a read-only, full or busy database is not an error. */
bool tidy_up_if_able(State *state);
/* As tidy_up, and makes the probes of all that is down due now. See health_restart. */
bool tidy_restart(State *state, EventKind kind);

typedef enum {
	JOBS_UNSENT, /* no fetcher has seen them yet: they keep their place */
	JOBS_CUT,    /* the pipeline stopped: they keep their place, and their hosts rest */
	JOBS_SILENT, /* they did not come back: they also go behind the others */
} JobsFate;

/* Within a transaction: deletes a pipeline, and makes the jobs that it held pending again. */
void tidy_end_pipeline(State *state, int64_t pipeline, JobsFate fate);

#endif
