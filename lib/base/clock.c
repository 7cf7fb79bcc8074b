#include "base/clock.h"

#include <time.h>

static int64_t micros(clockid_t clock)
{
	struct timespec now;
	clock_gettime(clock, &now);
	return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

Millis clock_now(void)
{
	return micros(CLOCK_REALTIME) / 1000;
}

Millis clock_steady(void)
{
	return clock_steady_micros() / 1000;
}

int64_t clock_steady_micros(void)
{
	return micros(CLOCK_MONOTONIC);
}

Millis clock_scaled(Millis wait)
{
	double scale = 1;
	str_to_number(str_of(getenv("SWIM_WAIT_SCALE")), &scale);
	return (Millis)((double)wait * MIN(scale, 1));
}

Stopwatch stopwatch_start(void)
{
	return (Stopwatch){.looked = clock_steady()};
}

Millis stopwatch_read(Stopwatch *watch)
{
	Millis gap = clock_steady() - watch->looked;
	watch->looked += gap;
	watch->counted += gap < 2 * SECOND ? gap : 0;
	return watch->counted;
}

void clock_format(Buf *out, Millis when)
{
	enum { ROOM = 40 };
	time_t seconds = (time_t)(when / SECOND);
	struct tm parts;
	if (gmtime_r(&seconds, &parts))
		out->n += strftime(buf_room(out, ROOM), ROOM, "%Y-%m-%dT%H:%M:%SZ", &parts);
}
