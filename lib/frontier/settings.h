/* The options that a run remembers, and what changing them does to its queue. */
#ifndef SWIM_SETTINGS_H
#define SWIM_SETTINGS_H

#include "state/state.h"

/* Adds the options that others imply, as --click does --render. */
void settings_add_implied(Options *given);
/* Checks the values that settings_store would store. */
bool settings_check(const Options *given);
/* What a run with those settings remembers after `given`. The caller frees it. */
Options settings_merged(const Options *stored, const Options *given);
/* Whether the two would find other links or items on a page. */
bool settings_change_findings(const Options *a, const Options *b);
/* Creates the run if need be, stores what it should remember, and applies that to the queue. */
bool settings_store(State *state, const Options *given);

#endif
