/* What a crawl has come to: its items, its rules, and why URLs failed or were skipped. */
#ifndef SWIM_RESULTS_H
#define SWIM_RESULTS_H

#include "query/summary.h"
#include "state/transaction.h"

/* Writes to stderr, or if `quiet` only what may be wrong. It reads the run's pages once. */
void results_say(State *state, const Run *run, const Counts *counts, bool quiet);

#endif
