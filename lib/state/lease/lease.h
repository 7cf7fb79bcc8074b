/* Handing out work. A process holds at most one pipeline, and a pipeline holds whole hosts. */
#ifndef SWIM_LEASE_H
#define SWIM_LEASE_H

#include "state/state.h"

/* The signal that tells a pipeline's process that the database has changed. */
#define LEASE_SIGNAL SIGURG

typedef enum {
	LEASE_EXACT,  /* as many as were asked for */
	LEASE_ROUND,  /* from each host, only what its pace lets a fetcher start soon */
	LEASE_STREAM, /* from each host, enough to keep a fetcher busy until the next call */
} LeaseStyle;

typedef struct {
	int64_t leased;  /* by this call */
	int64_t out;     /* jobs that this pipeline now holds */
	bool more;       /* the limit was reached, so the rest is not known */
	bool remains;    /* the run has pending or running requests */
	bool others;     /* a live pipeline holds jobs */
	Millis next_due; /* when more could be leased, or detached jobs return; 0 if never */
} Outlook;

/* Leases up to `limit` jobs and appends their host and job records to `out`. */
bool state_lease(State *state, LeaseStyle style, int64_t limit, Buf *out, Outlook *outlook);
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
/* Lets the leases outlive this process, for that long. */
bool state_detach(State *state, Millis duration);

#endif
