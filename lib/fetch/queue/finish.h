/*
 * The end of a job: its page, the job handed back, or its next request. Each function takes a job
 * that is in no queue, and frees it or queues it again.
 */
#ifndef SWIM_FINISH_H
#define SWIM_FINISH_H

#include "fetch/queue/fetcher_state.h"

/* Frees the slot of a job that was in flight. finish_request begins with this. */
void finish_transfer(Fetcher *fetcher, Job *job);
/* Learns from the response, then ends the job or queues its next request. */
void finish_request(Fetcher *fetcher, Job *job, const Response *response);
/* Prints the page, or gives the response to whatever waits for it. */
void finish_job(Fetcher *fetcher, Job *job, const Response *response);
/* Hands back a job record, not to come again before `until`, and drops any other kind. */
void finish_untried(Fetcher *fetcher, Job *job, Micros until, const char *reason);

/* Calls finish_untried for every waiting job, except those that a caller's own requests need. */
void finish_all_waiting(Fetcher *fetcher);
/* Queues it, or hands it back if the fetcher has stopped. */
void finish_or_queue(Fetcher *fetcher, Job *job);

#endif
