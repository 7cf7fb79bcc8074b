/* What the fetcher knows of a host name and its origins, and the host records that carry it. */
#ifndef SWIM_HOST_H
#define SWIM_HOST_H

#include "fetch/fetcher.h"
#include "fetch/job.h"
#include "fetch/pace.h"
#include "fetch/robots.h"

typedef struct Host Host;

struct Origin {
	char *name;
	Host *host;
	Origin *next;
	Heap queue; /* of jobs */
	int in_flight;
	bool recorded; /* a job record named it, so it has host records */

	/* robots.txt holds until `expires`. A status_temporary one forbids every request. */
	int robots_status;
	Micros expires;
	Robots *robots;
	bool asking;

	/* Tries in a row that reached neither it nor its robots.txt. */
	int failures;
	Micros failed, probe_at;
	bool failures_changed, has_answered;

	/* Its jobs fail with this error, and no request, until `refused_until`. */
	const char *error;
	char *detail;
	bool gave_up;
	Micros refused_until;
};

struct Host {
	char *name;
	Fetcher *fetcher;
	bool loopback;
	Origin *origins;
	Pace pace;
	int in_flight, unsent;
	Job *next_job; /* while it is among the ready */
	int64_t turn;
	bool idle; /* so it is forgotten when its timer comes */
	bool rest_reported;
	HeapNode in_ready, in_timers;
	struct {
		Micros delay, slow, due;
	} printed;
};

/* Freeing a host frees its origins, whose queues must be empty. */
Host *host_new(Str name);
void host_free(Host *host);
/* Finds or adds one. */
Origin *host_origin(Host *host, Str name);

/* Takes in a host record. With no `agent`, its robots.txt is left out. */
void origin_recall(Origin *origin, const Record *record, Str agent, Micros now);
/* Appends a host record if anything has changed. `robots` is a robots.txt just taken, or NULL. */
void origin_print(Origin *origin, const Str *robots, Micros now, Buf *out);

void origin_set_robots(Origin *origin, int status, Str text, Str agent, Micros expires);
/* Takes in the last response to a request for its robots.txt. Returns whether that is an answer. */
bool origin_learn_robots(Origin *origin, const Response *response, Str agent, Micros now);
/* Takes in the response to any other request. */
void origin_learn(Origin *origin, const Response *response, Micros now);
/* Sets the count of failures, unless it has lapsed. */
void origin_set_failures(Origin *origin, int64_t count, Micros failed, Micros now);
/* Whether its robots.txt has failed so often that the waits are now minutes. */
bool origin_waits_long(const Origin *origin);

#endif
