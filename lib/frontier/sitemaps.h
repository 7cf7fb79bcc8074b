/* The sitemaps that --sitemaps starts from. */
#ifndef SWIM_SITEMAPS_H
#define SWIM_SITEMAPS_H

#include "frontier/frontier.h"

/* Queues those that a seed's robots.txt names, or else /sitemap.xml; and its folder's. */
void sitemaps_queue(Frontier *frontier, Run *run, const Url *seed);

#endif
