/* The sitemaps that --sitemaps starts from. */
#ifndef SWIM_SITEMAPS_H
#define SWIM_SITEMAPS_H

#include "frontier/frontier.h"

/* Queues those that an origin's robots.txt names, or else its /sitemap.xml. */
void sitemaps_queue(Frontier *frontier, Run *run, Str origin);

#endif
