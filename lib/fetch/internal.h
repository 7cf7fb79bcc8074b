/* What the fetcher's own files share. */
#ifndef SWIM_FETCH_INTERNAL_H
#define SWIM_FETCH_INTERNAL_H

#include "fetch/fetcher.h"
#include "fetch/host.h"

/* From the options, else from host records. Negative where neither has said. */
typedef struct {
	double jobs, per_host, rate, total_rate;
} Limits;

struct Fetcher {
	Client client;
	Limits limits;
	Str agent; /* the name in robots.txt; empty under --no-robots */
	Buf *out, scratch;
	Micros now;
	bool stopping, warned_of_access, cookies_lost;

	Map hosts;
	Heap timers;   /* of hosts, by when each should be looked at */
	Heap ready;    /* of hosts that could start a job, those with least in flight first */
	Heap patience; /* of waiting job records, by when each is handed back */
	ARRAY(Transfer *) spare;
	Micros next_start; /* by the total rate */
	int64_t counter;   /* orders jobs, and hosts' turns */
	size_t unfinished, left;
};

/* With this much output unwritten, the reader is behind and the fetcher waits for it. */
static inline bool backed_up(const Fetcher *fetcher)
{
	return fetcher->out->n >= (size_t)512 << 10;
}

/* schedule.c */

/* Finds or adds the URL's origin. */
Origin *schedule_origin(Fetcher *fetcher, const Url *url);
/* Queues a job at its URL's origin, and owns it from then on. */
void schedule_add(Fetcher *fetcher, Job *job);
/* Takes a job from its queue. */
void schedule_remove(Fetcher *fetcher, Job *job);
/* Has the host looked at again before anything more starts. */
void schedule_touch(Fetcher *fetcher, Host *host);
/* Hands back what has waited too long, and starts what may start. */
void schedule_run(Fetcher *fetcher);
/* When schedule_run next has work, or NEVER. */
Micros schedule_due(const Fetcher *fetcher);

/* triage.c */

/*
 * Ends those of the origin's first jobs that need no request or should not wait, and returns the
 * first that lacks only its host's turn. Failing that, it may bring `wake` forward.
 */
Job *triage(Fetcher *fetcher, Origin *origin, Micros *wake);

/* finish.c. Each takes a job that is in no queue, and frees it or queues it again. */

/* For a job that was in flight. */
void finish_request(Fetcher *fetcher, Job *job, const Response *response);
void finish_job(Fetcher *fetcher, Job *job, const Response *response);
/* Hands back a job record, not to come again before `until`, and drops any other kind. */
void finish_untried(Fetcher *fetcher, Job *job, Micros until, const char *reason);

#endif
