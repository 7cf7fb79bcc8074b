/* Adding URLs to a run, and keeping the shortest path to each. */
#ifndef SWIM_FRONTIER_H
#define SWIM_FRONTIER_H

#include "state/frontier/link.h"
#include "state/store/store.h"

/* Returns the URL's request, after adding it or bringing it up to date with this finding. */
int64_t frontier_add(State *state, Run *run, const NewUrl *found);
/* Call it after adding: passes each shorter path on down the stored links, breadth first. */
void frontier_settle(State *state);

/* The URL's first request with an id above `after`, or 0. It has one more for each POST. */
int64_t frontier_find(State *state, Run *run, Url *url, int64_t after);
/* The one request with that URL, method and data, or 0. */
int64_t frontier_find_request(State *state, Run *run, Url *url, Post post);

#endif
