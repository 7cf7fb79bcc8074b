/* How often a host may be asked, and what its answers do to that. */
#ifndef SWIM_PACE_H
#define SWIM_PACE_H

#include "base/mem.h"
#include "base/microseconds.h"

/* The interval between requests is the longest of the first three. */
typedef struct {
	Micros rated, crawl_delay, slow;
	Micros last_sent, last_slowed;
	Micros rest_until;
	int64_t refusals; /* 429s and 503s in a row */
	Micros refused_since;
	Micros before_trial; /* `slow`, while a shorter interval is on trial; else 0 */
	int trial_left;      /* good answers until the trial has succeeded */
} Pace;

#define PACE_UNASKED                                                                               \
	((Pace){.last_sent = LONG_AGO, .last_slowed = LONG_AGO, .rest_until = LONG_AGO})
/* With a longer interval, a robots.txt would expire before the request that follows it. */
#define LONGEST_INTERVAL (12 * HOUR)

static inline Micros pace_interval(const Pace *pace)
{
	return MAX(MAX(pace->rated, pace->crawl_delay), pace->slow);
}

static inline Micros pace_due(const Pace *pace)
{
	Micros interval = pace_interval(pace);
	return MAX(pace->rest_until, interval ? pace->last_sent + interval : LONG_AGO);
}

/* The interval for so many requests a second; none for 0. */
Micros interval_of_rate(double rate);
void pace_rest(Pace *pace, Micros until);
/* Slows down or recovers, by the status of a request that was started at `started`. */
void pace_learn(Pace *pace, int status, Micros started, Micros now);
/* Gives a long rest to a host that has done nothing but refuse for some time. */
void pace_rest_if_refusing(Pace *pace, Micros now);

#endif
