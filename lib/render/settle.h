/*
 * When a page is ready. It runs in rounds of virtual time, which stands still while a request is
 * open and otherwise jumps to the next timer. It has settled after a round with no request.
 * Its steps are then taken, and it must settle again after each click, scroll or script.
 */
#ifndef SWIM_SETTLE_H
#define SWIM_SETTLE_H

#include "render/visit.h"

/* The longest that may pass between calls of settle_tick. */
#define SETTLE_TICK ((Millis)50)

/* For a tab whose document has just arrived. */
void settle_begin(Tab *tab);
/* Takes the next step, if one is due. `taken` is the real time since the beginning. */
void settle_tick(Tab *tab, Millis taken);
/* Takes the answer to the command that runs --eval. */
void settle_take_evaluation(Tab *tab, yajl_val answer);

#endif
