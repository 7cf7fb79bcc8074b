/* Queueing URLs again. */
#ifndef SWIM_REDO_H
#define SWIM_REDO_H

#include "state/state.h"

/*
 * Queues those requests with fresh tries, and adds to `queued`. It leaves alone any that a live
 * pipeline holds, and any that the run's rules skip.
 */
bool redo_requests(State *state, const int64_t *requests, size_t count, int64_t *queued);

#endif
