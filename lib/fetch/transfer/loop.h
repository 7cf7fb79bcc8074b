/* libcurl's multi interface, driven by epoll so that an idle transfer costs nothing. */
#ifndef SWIM_LOOP_H
#define SWIM_LOOP_H

#include "fetch/transfer/micros.h"

#include <curl/curl.h>

typedef struct {
	CURLM *multi;
	int fd;     /* readable when loop_run has work */
	Micros due; /* when loop_tick has */
	int added, running;
	int error; /* errno, once a socket could not be watched for lack of memory */
} Loop;

/* `connections` is how many to keep open for reuse. The loop must not move afterwards. */
bool loop_open(Loop *loop, long connections);
void loop_close(Loop *loop);

void loop_add(Loop *loop, CURL *easy);
/* Takes out a transfer, whether or not it has ended. */
void loop_remove(Loop *loop, CURL *easy);
/* Serve the sockets that are ready, and the timers that are due. Neither blocks. */
void loop_run(Loop *loop);
void loop_tick(Loop *loop);
/* Removes and returns a transfer that has ended, or NULL. */
CURL *loop_take(Loop *loop, CURLcode *result);

static inline bool loop_has_ended(const Loop *loop)
{
	return loop->added > loop->running;
}

#endif
