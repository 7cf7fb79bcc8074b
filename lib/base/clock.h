/* Time, in milliseconds. */
#ifndef SWIM_CLOCK_H
#define SWIM_CLOCK_H

#include "base/buf.h"

typedef int64_t Millis;

#define SECOND ((Millis)1000)
#define MINUTE (60 * SECOND)
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)

/* Since 1970: for times that are stored or passed on. */
Millis clock_now(void);
/* Since some fixed moment, and never set back: for waiting. */
Millis clock_steady(void);
int64_t clock_steady_micros(void);

/* A wait before a retry or a probe. Tests shorten them all by setting SWIM_WAIT_SCALE below 1. */
Millis clock_scaled(Millis wait);

/* Times a wait, without the time for which the process was suspended, as by Ctrl-Z. */
typedef struct {
	Millis looked, counted;
} Stopwatch;

Stopwatch stopwatch_start(void);
/* Call it each second: a much longer gap is taken for a suspension. */
Millis stopwatch_read(Stopwatch *watch);

/* Appends a time as 2026-12-25T17:30:00Z. */
void clock_format(Buf *out, Millis when);

#endif
