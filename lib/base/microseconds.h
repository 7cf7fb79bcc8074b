/* The fetcher's time: microseconds of the steady clock, since a rate may pass 1000 a second. */
#ifndef SWIM_MICROSECONDS_H
#define SWIM_MICROSECONDS_H

#include "base/clock.h"

typedef int64_t Micros;

#define MICROS(millis) ((Micros)(millis)*1000)
#define NEVER INT64_MAX
#define LONG_AGO (INT64_MIN / 2)

/* Rounds up, so that no wait is cut short. */
static inline Millis millis_of(Micros span)
{
	return (span + 999) / 1000;
}

/* To and from the time since 1970 that records carry. */
static inline Millis wall_time_of(Micros moment)
{
	return clock_now() + 1 + millis_of(moment - clock_steady_micros());
}

static inline Micros steady_time_of(Millis time)
{
	Millis now = clock_now();
	return clock_steady_micros() + MICROS(MIN(MAX(time, 0), now + 3650 * DAY) - now);
}

#endif
