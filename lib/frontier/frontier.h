/* Adding URLs to a run, and keeping the shortest path to each. */
#ifndef SWIM_FRONTIER_H
#define SWIM_FRONTIER_H

#include "frontier/link.h"
#include "state/transaction.h"

/* What adding URLs keeps in memory. Set `state` and zero the rest. */
typedef struct {
	State *state;
	Map sites;                /* their ids, by run and origin */
	int64_t transaction;      /* in which those were read */
	ARRAY(int64_t) shortened; /* requests whose links are yet to get their shorter path */
	Map warned;               /* the ids of requests that two handlers were named for */
} Frontier;

/* Returns the URL's request, after adding it or bringing it up to date with this finding. */
int64_t frontier_add(Frontier *frontier, Run *run, const NewUrl *found);
/* Call it after adding: passes each shorter path on down the stored links, breadth first. */
void frontier_settle(Frontier *frontier);
void frontier_free(Frontier *frontier);

/* The URL's first request with an id above `after`, or 0. It has one more for each POST. */
int64_t frontier_find(State *state, Run *run, Url *url, int64_t after);
/* The one request with that URL, method and data, or 0. */
int64_t frontier_find_request(State *state, Run *run, Url *url, Post post);

#endif
