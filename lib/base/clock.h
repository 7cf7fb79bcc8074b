/* Time, in milliseconds. */
#ifndef SWIM_CLOCK_H
#define SWIM_CLOCK_H

#include "base/buf.h"

typedef int64_t Millis;

#define SECOND ((Millis)1000)
#define MINUTE (60 * SECOND)
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)

/* The time since 1970. Use it for times that are stored or passed to another program. */
Millis clock_now(void);
/* The monotonic clock, which is never set back. Use it to time waits. */
Millis clock_steady(void);
int64_t clock_steady_micros(void);

/* Scales a wait before a retry or a probe by SWIM_WAIT_SCALE, which tests set below 1. */
Millis clock_scaled(Millis wait);

/* Times a wait, without the time for which the process was suspended, as by Ctrl-Z. */
typedef struct {
	Millis looked;  /* clock_steady() at the last reading */
	Millis counted; /* the time counted up to that reading */
} Stopwatch;

Stopwatch stopwatch_start(void);
/* Returns the time counted so far. Call it each second: a gap of 2 s counts as a suspension. */
Millis stopwatch_read(Stopwatch *watch);

/* Appends a time as 2026-12-25T17:30:00Z. */
void clock_format(Buf *out, Millis when);

#endif
