#include "fetch/queue/pace.h"

#include "http/status.h"

#include <math.h>

#define FIRST_SLOW MICROS(clock_scaled(100))
#define SLOWEST MICROS(clock_scaled(5 * SECOND))
#define WORTH_A_TRIAL (8 * FIRST_SLOW)
#define NEGLIGIBLE MICROS(10)
enum { TRIAL_ANSWERS = 2 };

Micros interval_of_rate(double rate)
{
	return rate > 0 ? (Micros)ceil(MIN(MICROS(SECOND) / rate, MICROS(LONGEST_INTERVAL))) : 0;
}

void pace_rest(Pace *pace, Micros until)
{
	pace->rest_until = MAX(pace->rest_until, until);
}

static void slow_down(Pace *pace, Micros usual, Micros now)
{
	pace->was_refused = !pace->before_trial;
	pace->slow = pace->before_trial ? pace->before_trial
					: MIN(MAX(2 * pace_interval(pace), FIRST_SLOW),
					      MAX(SLOWEST, 2 * usual));
	pace->before_trial = 0;
	pace->last_slowed = now;
}

/*
 * A host that has refused slow requests too may have been down, and not overloaded. So its first
 * good answer starts a trial of a short interval, which one refusal ends.
 */
static void speed_up(Pace *pace, Micros usual)
{
	if (pace->was_refused && pace->slow >= WORTH_A_TRIAL) {
		pace->before_trial = pace->slow;
		pace->trial_left = TRIAL_ANSWERS;
		pace->slow = FIRST_SLOW;
	} else if (!pace->before_trial) {
		pace->slow -= pace->slow / 8;
	} else if (--pace->trial_left == 0) {
		pace->slow = pace->before_trial = 0;
	}
	pace->was_refused = false;
	if (pace->slow <= MAX(usual, NEGLIGIBLE))
		pace->slow = 0;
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
