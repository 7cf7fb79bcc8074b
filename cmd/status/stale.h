/* Saying which pages a pass has left stale, by site. */
#ifndef SWIM_STALE_H
#define SWIM_STALE_H

#include "state/transaction.h"

/* Writes a line to stderr for each site: how many pages, since when, why, and what to do. */
void stale_say(State *state, const Run *run);

#endif
