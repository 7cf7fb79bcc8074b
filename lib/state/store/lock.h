/*
 * Inside libstate: who is at work on a database. Processes hold fcntl locks on bytes of a side
 * file, which the kernel drops the moment that they die.
 */
#ifndef SWIM_LOCK_H
#define SWIM_LOCK_H

#include "base/clock.h"

/* Returns the side file's descriptor, or -1. A process must open it only once. */
int lock_open(const char *database);

bool lock_hold(int fd, int64_t pipeline);
/* False for a pipeline that this process holds itself. */
bool lock_alive(int fd, int64_t pipeline);
/* Sends SIGURG, which does nothing unless it is caught, to the pipeline's swim-next. */
void lock_wake(int fd, int64_t pipeline);

/* Stages of one pipeline know each other by having started at about the same time. */
bool lock_hold_mark(int fd, Millis started);
bool lock_mark_near(int fd, Millis started);
/* Whether any swim-mark has begun work since then. */
bool lock_mark_since(int fd, Millis started);

#endif
