/*
 * How a stage is asked to stop. The first SIGINT or SIGTERM asks it to finish what it has begun,
 * and a second kills it. SIGUSR1, which swim sends, only ever asks.
 */
#ifndef SWIM_STOP_H
#define SWIM_STOP_H

#include <signal.h>
#include <stdbool.h>

sigset_t stop_signals(void);

/*
 * Starts to catch those signals, and ignores SIGPIPE so that a closed pipe is reported. Returns a
 * descriptor that becomes readable at each, and at each signal passed to stop_wake_on.
 */
int stop_watch(void);
void stop_wake_on(int signal_number);
/* Empties that descriptor. */
void stop_clear(void);
bool stop_asked(void);

#endif
