/* The life of a pipeline's leases: ending them, and noticing when their holder has died. */
#ifndef SWIM_PIPELINE_H
#define SWIM_PIPELINE_H

#include "state/state.h"

/* How many jobs this pipeline holds, or -1 on failure. */
int64_t state_jobs_out(State *state);
/* Whether the swim-mark of a pipeline that started at that steady time is at work. */
bool state_mark_at_work(State *state, Millis started);
/* Whether any swim-mark has begun work since then, though it may have ended. */
bool state_mark_came(State *state, Millis started);

typedef enum {
	JOBS_UNSENT, /* no fetcher has seen them yet: they keep their place */
	JOBS_CUT, /* the pipeline stopped: they keep their place, and their hosts rest a moment */
	JOBS_SILENT, /* they did not come back: they also go behind the others */
} JobsFate;

/* Ends the pipeline, and makes the jobs that it holds pending again. */
bool state_release(State *state, JobsFate fate);
/* Makes the probes of all that is down due now, for a crawl that starts or starts again. */
bool state_probe_at_once(State *state);
/* Lets the leases outlive this process, for that long. */
bool state_detach(State *state, Millis duration);

/* Inside libstate. Outside a transaction, frees dead pipelines' jobs and takes the seed table's
 * rows. */
bool pipeline_tidy(State *state);
/* As pipeline_tidy, but a read-only, full or busy database is not an error. */
bool pipeline_tidy_if_able(State *state);

#endif
