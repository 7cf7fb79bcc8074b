/* --max-pages and --max-host-pages: how many URLs a run may still request. Requisites are free. */
#ifndef SWIM_BUDGET_H
#define SWIM_BUDGET_H

#include "state/transaction.h"

static inline bool budget_is_set(const Run *run)
{
	return opt_has(&run->settings, OPT_MAX_PAGES) ||
	       opt_has(&run->settings, OPT_MAX_HOST_PAGES);
}

/* Returns how many more URLs may start. At 0 it skips the rest, and above 0 it releases some. */
int64_t budget_apply(State *state, Run *run);
/* How many jobs a host may get now. Once its budget is used up, it skips what is not free. */
int64_t budget_of_host(State *state, const Run *run, int64_t host);

#endif
