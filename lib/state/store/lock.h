/*
 * Inside libstate: who is at work on a database. Processes hold fcntl locks on bytes of a side
 * file, which the kernel drops the moment that they die.
 */
#ifndef SWIM_PRESENCE_H
#define SWIM_PRESENCE_H

#include "base/clock.h"

/* Returns the side file's descriptor, or -1. A process must open it only once. */
int presence_open(const char *database);

bool presence_hold(int fd, int64_t pipeline);
/* False for a pipeline that this process holds itself. */
bool presence_alive(int fd, int64_t pipeline);
/* Sends SIGURG, which does nothing unless it is caught, to the pipeline's swim-next. */
void presence_wake(int fd, int64_t pipeline);

/* Stages of one pipeline know each other by having started at about the same time. */
bool presence_hold_mark(int fd, Millis started);
bool presence_mark_near(int fd, Millis started);
/* Whether any swim-mark has begun work since then. */
bool presence_mark_since(int fd, Millis started);

#endif
