/*
 * Which request starts next. An event only touches its host, which is then reviewed alone: it goes
 * among the ready, or gets a timer, or waits for a transfer to end.
 */
#ifndef SWIM_SCHEDULE_H
#define SWIM_SCHEDULE_H

#include "fetch/queue/fetcher_state.h"

/* Hands back what has waited too long, and starts what may start. */
void schedule_run(Fetcher *fetcher);
/* When schedule_run next has work, or NEVER. */
Micros schedule_due(const Fetcher *fetcher);

#endif
