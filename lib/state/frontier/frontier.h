/* Adding URLs to a run, and keeping the shortest path to each. */
#ifndef SWIM_FRONTIER_H
#define SWIM_FRONTIER_H

#include "state/frontier/link.h"
#include "state/store/store.h"

/* Returns the URL's request, after adding it or bringing it up to date with this finding. */
int64_t frontier_add(State *state, Run *run, const NewUrl *found);
/* The request for a URL, or 0. */
int64_t frontier_find(State *state, Run *run, Url *url);

#endif
