/* One more try, at the end of a link check, for other sites that were down. */
#ifndef SWIM_EXTERNAL_H
#define SWIM_EXTERNAL_H

#include "state/state.h"

/*
 * Queues the external links that have failed since `began` as if their host were down, and gives
 * those hosts a few seconds to come back. Returns whether there were any.
 */
bool external_retry(State *state, const Options *options, Millis began);

#endif
