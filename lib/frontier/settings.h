/* The options that a run remembers, and what changing them does to its queue. */
#ifndef SWIM_SETTINGS_H
#define SWIM_SETTINGS_H

#include "state/state.h"

/* Checks the values that settings_store would store. */
bool settings_check(const Options *given);
/* Applies `given`, and its --forget, to `settings` as settings_store does to the run's. */
void settings_merge(Options *settings, const Options *given);
/* Creates the run if need be, stores what it should remember, and applies that to the queue. */
bool settings_store(State *state, const Options *given);

#endif
