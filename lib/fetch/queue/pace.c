#include "fetch/queue/pace.h"

#include "http/status.h"

#include <math.h>

#define FIRST_SLOW MICROS(clock_scaled(100))
#define SLOWEST MICROS(clock_scaled(5 * SECOND))
#define NEGLIGIBLE MICROS(10)

Micros interval_of_rate(double rate)
{
	return rate > 0 ? (Micros)ceil(MIN(MICROS(SECOND) / rate, MICROS(LONGEST_INTERVAL))) : 0;
}

void pace_rest(Pace *pace, Micros until)
{
	pace->rest_until = MAX(pace->rest_until, until);
}

void pace_learn(Pace *pace, int status, Micros started, Micros now)
{
	/* Requests that were in flight together tell of one overload, and not of its end. */
	if (started < pace->last_slowed)
		return;
	Micros usual = MAX(pace->rated, pace->crawl_delay);
	if (status == 429 || status == 503) {
		pace->slow = MIN(MAX(2 * pace_interval(pace), FIRST_SLOW), MAX(SLOWEST, 2 * usual));
		pace->last_slowed = now;
	} else if (!status_temporary(status)) {
		pace->slow -= pace->slow / 8;
		if (pace->slow <= MAX(usual, NEGLIGIBLE))
			pace->slow = 0;
	}
}
