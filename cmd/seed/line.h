/* A command with --again and URLs is its run's line. It replaces the last such command. */
#ifndef SWIM_LINE_H
#define SWIM_LINE_H

#include "frontier/seed.h"

/*
 * Stores the line's options and seeds, drops those that it has lost, says what has changed, and
 * begins the pass, all in one transaction. Returns how many lines of its list were refused.
 * Dies, with nothing changed, if it keeps none of the last line's seeds.
 */
int64_t line_replace(State *state, const Options *given, SeedCounts *counts);

#endif
