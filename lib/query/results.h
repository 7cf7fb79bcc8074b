/* What a run's extraction came to. Each of these reads its tables once, from end to end. */
#ifndef SWIM_RESULTS_H
#define SWIM_RESULTS_H

#include "state/state.h"

/* Visits the META of each of the run's pages that has a `note` or `matched`. */
bool state_visit_notes(State *state, void (*visit)(void *context, Str meta), void *context);
/* Visits the name of each of the run's items, but for the parts that --detail reads. */
bool state_visit_item_names(State *state, void (*visit)(void *context, Str name), void *context);

#endif
