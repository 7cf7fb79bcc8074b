/* The options that a run remembers, and what changing them does to its queue. */
#ifndef SWIM_SETTINGS_H
#define SWIM_SETTINGS_H

#include "state/transaction.h"

/* Adds the options that others imply, as --click does --render. */
void settings_add_implied(Options *given);
/* Checks the values that settings_apply would store. */
bool settings_check(const Options *given);
/* What a run with those settings remembers after `given`. The caller frees it. */
Options settings_merged(const Options *stored, const Options *given);
/* Whether the two would find other links or items on a page. */
bool settings_change_findings(const Options *a, const Options *b);
/* Rules of extraction mean something only in their order, so they are replaced as one. */
bool settings_is_rule(OptionId id);
/* Whether it is its run's line: a command with --again and URLs, which replaces the last such. */
bool settings_is_line(const Options *given);
/* Whether --max-loss 100 is given, which holds for one pass and is never stored. */
bool settings_accept_all(const Options *given);
/*
 * Within a transaction: stores what the run should remember, and applies that to the queue. Returns
 * whether the values of its headers have changed, which are not stored.
 */
bool settings_apply(State *state, Run *run, const Options *given);

#endif
