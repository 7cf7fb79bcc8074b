/* What the fetcher knows of a host name and its origins. */
#ifndef SWIM_HOST_H
#define SWIM_HOST_H

#include "fetch/queue/job.h"
#include "fetch/queue/pace.h"
#include "fetch/robots/robots.h"

/* A host that takes longer to answer is slow. */
#define SLOW_ANSWER MICROS(2 * SECOND)
/* What is known of a real host says nothing of a folder, so folders have a name that no host can.
 */
#define LOCAL_HOST S("/")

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
	bool awaits_robots;

	/* Tries in a row that reached neither it nor its robots.txt. */
	int failures;
	Micros failed, probe_at;
	bool failures_changed, has_answered;

	/* swim-next wants its jobs back after `tolerance` failures in a row, or with 0 never. */
	int64_t streak, tolerance;

	/* Its jobs fail with this error, and no request, until `refused_until`. */
	const char *error;
	char *detail;
	bool gave_up;
	Micros refused_until;
};

struct Host {
	char *name;
	bool loopback;
	bool local; /* it stands for the folders of --local, which have no robots.txt and no rate */
	Origin *origins;
	Pace pace;
	int in_flight, unsent;
	int callers; /* how many of its waiting jobs are a caller's own requests */
	enum { SPEED_UNKNOWN, SPEED_QUICK, SPEED_SLOW } speed;
	Micros waiting_since; /* for an answer to any of its requests in flight */
	Lane lane;
	Job *next_job; /* the job to start, while the host is in a lane */
	int64_t turn;
	bool idle; /* it has no work, and is freed when its timer comes */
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

#endif
