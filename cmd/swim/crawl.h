/* Running pipelines until a run is finished. */
#ifndef SWIM_CRAWL_H
#define SWIM_CRAWL_H

#include "state/state.h"

/* Returns EXIT_SUCCESS, EXIT_AGAIN, or EXIT_FAILURE after saying why. */
int crawl(State *state, const Options *options);

#endif
