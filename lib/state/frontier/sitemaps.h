/* The sitemaps that --sitemaps starts from. */
#ifndef SWIM_SITEMAPS_H
#define SWIM_SITEMAPS_H

#include "state/store/store.h"

/* Queues those that an origin's robots.txt names, or else its /sitemap.xml. */
void sitemaps_queue(State *state, Run *run, Str origin);

#endif
