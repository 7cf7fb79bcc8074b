/* Queueing URLs again, to be fetched or only extracted. */
#ifndef SWIM_REDO_H
#define SWIM_REDO_H

#include "state/transaction.h"

/* Within a transaction: queues it with fresh tries, and forgets how its site has failed. */
bool redo_request(State *state, int64_t request);
/*
 * Queues those requests with fresh tries, and adds to `queued`. It leaves alone any that a live
 * pipeline holds, and any that the run's rules skip.
 */
bool redo_requests(State *state, const int64_t *requests, size_t count, int64_t *queued);

/* Makes each stored page unprocessed, so that the present rules are applied to it. */
void redo_extraction(State *state, const Run *run);

#endif
