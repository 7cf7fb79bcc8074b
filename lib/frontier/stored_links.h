/*
 * Following links that an earlier pass stored. That is how a pass goes on past a page that it could
 * not fetch or extract. Each target keeps the handler and the rest that it had.
 */
#ifndef SWIM_STORED_LINKS_H
#define SWIM_STORED_LINKS_H

#include "frontier/frontier.h"

/* Follows those of each page that has come to an end without links of this pass. */
void stored_links_follow(Frontier *frontier, Run *run);
/* Finds a request again as a seed, with what it was given as one. */
void stored_links_reach_seed(Frontier *frontier, Run *run, int64_t request);
/* Keeps a stored response that the browser of `page` has asked for. It is never requested. */
void stored_links_keep_capture(Frontier *frontier, Run *run, int64_t page, int64_t request);

#endif
