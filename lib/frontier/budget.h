/* --max-pages: how many URLs a run may still request. Requisites are free. */
#ifndef SWIM_BUDGET_H
#define SWIM_BUDGET_H

#include "state/transaction.h"

/* Returns how many more URLs may start. At 0 it skips the rest, and above 0 it releases some. */
int64_t budget_apply(State *state, Run *run);

#endif
