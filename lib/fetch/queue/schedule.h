/*
 * Which request starts next. After an event, only its own host is reviewed. That host joins a lane
 * if it can start a job now, gets a timer if it can later, or else waits for a transfer to end.
 */
#ifndef SWIM_SCHEDULE_H
#define SWIM_SCHEDULE_H

#include "fetch/queue/fetcher_state.h"

/* Hands back what has waited too long, and starts what may start. */
void schedule_run(Fetcher *fetcher);
/* When schedule_run next has work, or NEVER. */
Micros schedule_due(const Fetcher *fetcher);

#endif
