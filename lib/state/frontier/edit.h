/* Queueing URLs again, and deleting. */
#ifndef SWIM_EDIT_H
#define SWIM_EDIT_H

#include "state/state.h"

/*
 * Queues those requests with fresh tries, and adds to `queued`. It leaves alone any that a live
 * pipeline holds, and any that the run's rules skip.
 */
bool state_redo(State *state, const int64_t *requests, size_t count, int64_t *queued);

/* If the run is finished, makes its present pages the ones that swim-diff compares with. */
bool state_begin_fetch(State *state);

/* Both return the space to the file system. */
bool state_drop_run(State *state);
/* With an `age`, keeps the versions that are younger, and what swim-diff compares with. */
bool state_drop_versions(State *state, const Millis *age, int64_t *dropped);

#endif
