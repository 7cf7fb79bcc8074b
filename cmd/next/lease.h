/* Handing out work. A process holds at most one pipeline, and a pipeline holds whole hosts. */
#ifndef SWIM_LEASE_H
#define SWIM_LEASE_H

#include "frontier/tidy.h"
#include "next/take.h"

/* The most jobs that a stream has out. */
enum { STREAM_JOBS = 8192 };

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
	bool outage;     /* a site or the network is down */
	int holder;      /* the process id of one, or 0 */
	Millis next_due; /* when more could be leased, or detached jobs return; 0 if never */
} Outlook;

/* Leases up to `limit` jobs and adds them to `out`. */
bool lease_jobs(State *state, LeaseStyle style, int64_t limit, Leased *out, Outlook *outlook);
/* How many jobs this pipeline holds, or -1 on failure. */
int64_t lease_count_out(State *state);
/* Ends the pipeline, and makes the jobs that it holds pending again. */
bool lease_end(State *state, JobsFate fate);
/* Lets the leases outlive this process, for that long. */
bool lease_detach(State *state, Millis duration);
/* Calls pass_leave_waiting_sites. */
bool lease_leave_waiting_sites(State *state, bool *left);
/* Has a request of this pipeline fetched in full, since its stored page cannot be read. */
bool lease_refetch(State *state, int64_t request);

#endif
