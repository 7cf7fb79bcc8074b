/* libcurl's multi interface, driven by epoll so that an idle transfer costs nothing. */
#ifndef SWIM_EVENT_LOOP_H
#define SWIM_EVENT_LOOP_H

#include "base/microseconds.h"

#include <curl/curl.h>

typedef struct {
	CURLM *multi;
	int fd;     /* readable when loop_run has work */
	Micros due; /* when loop_tick has */
	int added, running;
	int error; /* errno, once a socket could not be watched for lack of memory */
} EventLoop;

/* `connections` is how many to keep open for reuse. The loop must not move afterwards. */
bool loop_open(EventLoop *loop, long connections);
void loop_close(EventLoop *loop);

void loop_add(EventLoop *loop, CURL *easy);
/* Takes out a transfer, whether or not it has ended. */
void loop_remove(EventLoop *loop, CURL *easy);
/* Serve the sockets that are ready, and the timers that are due. Neither blocks. */
void loop_run(EventLoop *loop);
void loop_tick(EventLoop *loop);
/* Removes and returns a transfer that has ended, or NULL. */
CURL *loop_take(EventLoop *loop, CURLcode *result);

static inline bool loop_has_ended(const EventLoop *loop)
{
	return loop->added > loop->running;
}

#endif
