/* What swim does about the seeds on its command line, beyond adding them. */
#ifndef SWIM_SEEDS_H
#define SWIM_SEEDS_H

#include "state/state.h"

/* Says which of them bring a new site to a run that has others. Call it before adding them. */
void seeds_announce(State *state, const Options *given);
/* Queues those again that failed for a passing reason, such as a server that was down. */
void seeds_retry(State *state, const Options *given);
/*
 * Reports each that led to no page, and returns whether any led to one. With none typed, it goes
 * by `any_page` and reports the run's first.
 */
bool seeds_check(State *state, const Options *given, bool any_page, bool later_pass);

#endif
