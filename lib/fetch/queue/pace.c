#include "fetch/queue/pace.h"

#include "http/status.h"

#include <math.h>

/* A 429 or 503 doubles a host's interval, from the first of these to the second or twice the usual.
 */
#define FIRST_SLOW MICROS(clock_scaled(100))
#define SLOWEST MICROS(clock_scaled(5 * SECOND))
/* From this interval on, it doubles only once a row of refusals has lasted OUTAGE_INTERVALS of it.
 */
#define PATIENT (4 * FIRST_SLOW)
/* Links that are only checked and get nothing but refusals for so long make their host rest. */
#define LONG_REFUSAL MICROS(clock_scaled(20 * SECOND))
#define LONG_REST MICROS(2 * MINUTE)
#define NEGLIGIBLE MICROS(10)
/*
 * A host that has refused OUTAGE_REFUSALS in a row may have been down, and not overloaded. So after
 * its first good answer FIRST_SLOW is tried, and TRIAL_ANSWERS more restore the usual interval.
 */
enum { OUTAGE_REFUSALS = 3, OUTAGE_INTERVALS = 5, TRIAL_ANSWERS = 2 };

Micros interval_of_rate(double rate)
{
	return rate > 0 ? (Micros)ceil(MIN(MICROS(SECOND) / rate, MICROS(LONGEST_INTERVAL))) : 0;
}

void pace_rest(Pace *pace, Micros until)
{
	pace->rest_until = MAX(pace->rest_until, until);
}

/*
 * Refusals in a row may be an outage, whose end should be seen soon. So a long interval doubles
 * again only when they have gone on for several times as long.
 */
static void slow_down(Pace *pace, Micros usual, Micros now)
{
	if (!pace->refusals++)
		pace->refused_since = now;
	Micros interval = pace_interval(pace);
	bool holds = pace->refusals > 1 && interval >= PATIENT &&
		     now - pace->refused_since < OUTAGE_INTERVALS * interval;
	if (pace->before_trial)
		pace->slow = pace->before_trial;
	else if (!holds)
		pace->slow = MIN(MAX(2 * interval, FIRST_SLOW), MAX(SLOWEST, 2 * usual));
	pace->before_trial = 0;
	pace->last_slowed = now;
}

/* The first good answer after an outage starts a trial of a short interval. One refusal ends it. */
static void speed_up(Pace *pace, Micros usual)
{
	if (pace->refusals >= OUTAGE_REFUSALS) {
		pace->before_trial = pace->slow;
		pace->trial_left = TRIAL_ANSWERS;
		pace->slow = FIRST_SLOW;
	} else if (!pace->before_trial) {
		pace->slow -= pace->slow / 8;
	} else if (--pace->trial_left == 0) {
		pace->slow = pace->before_trial = 0;
	}
	pace->refusals = 0;
	if (pace->slow <= MAX(usual, NEGLIGIBLE))
		pace->slow = 0;
}

void pace_rest_if_refusing(Pace *pace, Micros now)
{
	if (pace->refusals > 1 && now - pace->refused_since >= LONG_REFUSAL)
		pace_rest(pace, now + LONG_REST);
}

void pace_learn(Pace *pace, int status, Micros started, Micros now)
{
	/* Requests that were in flight together tell of one overload, and not of its end. */
	if (started < pace->last_slowed)
		return;
	Micros usual = MAX(pace->rated, pace->crawl_delay);
	if (status == 429 || status == 503)
		slow_down(pace, usual, now);
	else if (!status_temporary(status))
		speed_up(pace, usual);
}
