#include "common/progress_line.h"

#include "base/clock.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

enum { INTERVAL = 200 };

static Millis due;
static bool shown;

void progress_line_show(const char *job, size_t done, size_t total)
{
	Millis now = clock_steady();
	if (now < due)
		return;
	if (due && isatty(STDERR_FILENO)) {
		fprintf(stderr, "\r%s: %s, %zu of %zu URLs\33[K", program_invocation_short_name,
			job, done, total);
		shown = true;
	}
	due = now + INTERVAL;
}

void progress_line_clear(void)
{
	if (shown)
		fputs("\r\33[K", stderr);
	shown = false;
}
