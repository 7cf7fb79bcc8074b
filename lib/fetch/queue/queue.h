/* Jobs that wait, each in the queue of its origin, and the hosts that they belong to. */
#ifndef SWIM_QUEUE_H
#define SWIM_QUEUE_H

#include "fetch/queue/fetcher_state.h"

/* Finds or adds the URL's origin. */
Origin *queue_origin(Fetcher *fetcher, const Url *url);
/* Queues a job at its URL's origin, and owns it from then on. */
void queue_add(Fetcher *fetcher, Job *job);
/* Takes a job from its queue. */
void queue_remove(Fetcher *fetcher, Job *job);
/* Whether it is a caller's own request, or the robots.txt that one waits for. */
bool queue_serves_caller(const Job *job);
/* Has the host looked at again before anything more starts. */
void queue_review_now(Fetcher *fetcher, Host *host);
/* Has the host looked at again no later than `when`. */
void queue_review_at(Fetcher *fetcher, Host *host, Micros when);
/* Gives the host the rate that the limits now say. */
void queue_apply_rate(const Fetcher *fetcher, Host *host);

#endif
