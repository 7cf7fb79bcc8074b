/* swim-status --verdict: the exit status of a crawl, and its summary on stderr. */
#ifndef SWIM_VERDICT_H
#define SWIM_VERDICT_H

#include "state/state.h"

/* Says how the crawl has ended, or with -q only what has gone wrong. Returns the exit status. */
int verdict_give(State *state, const Options *given);

#endif
