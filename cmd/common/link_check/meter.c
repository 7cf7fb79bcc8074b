#include "common/link_check/meter.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

enum { INTERVAL = 200 };

Meter meter_start(void)
{
	return (Meter){.on = isatty(STDERR_FILENO), .due = clock_steady() + INTERVAL};
}

void meter_show(Meter *meter, const char *job, size_t done, size_t total)
{
	if (!meter->on || clock_steady() < meter->due)
		return;
	fprintf(stderr, "\r%s: %s, %zu of %zu URLs\33[K", program_invocation_short_name, job, done,
		total);
	meter->due = clock_steady() + INTERVAL;
	meter->shown = true;
}

void meter_clear(Meter *meter)
{
	if (meter->shown)
		fputs("\r\33[K", stderr);
	meter->shown = false;
}
