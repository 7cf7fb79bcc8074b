/* The fetcher's data, which each of its stages reads: queue, triage, schedule and finish. */
#ifndef SWIM_FETCHER_STATE_H
#define SWIM_FETCHER_STATE_H

#include "fetch/queue/host.h"
#include "record/shared_bodies.h"

typedef struct Fetcher Fetcher;

/* From the options, else from host records. Negative where neither has said. */
typedef struct {
	double jobs, per_host, rate, total_rate;
} Limits;

struct Fetcher {
	Client client;
	Limits limits, defaults;
	Str agent; /* the name in robots.txt; empty under --no-robots */
	Buf *out, scratch;
	Micros now;
	char *fault; /* see fetcher_fault */
	bool stopping, warned_of_credentials, cookies_lost;

	Map hosts;
	Map paused;     /* the names of hosts that serve only a caller's own requests */
	Heap timers;    /* of hosts, by when each should be looked at */
	Slots slots;    /* its lanes hold the hosts that could start a job, least in flight first */
	Heap deadlines; /* of waiting job records and cancelled requests, by when each is dropped */
	TransferPool transfers;
	Micros next_start; /* by the total rate */
	int64_t counter;   /* orders jobs, and hosts' turns */
	size_t unfinished, left;
};

/*
 * With this much output unwritten, the reader is behind and the fetcher waits for it. The more
 * requests are in flight, the more arrives during a short pause of the reader, such as a commit.
 */
static inline bool reader_is_behind(const Fetcher *fetcher)
{
	size_t allowance = ((size_t)512 << 10) +
			   ((size_t)32 << 10) * (size_t)MIN(fetcher->client.loop.added, 256);
	return fetcher->out->n >= allowance || shared_is_full(FROM_FETCH);
}

#endif
