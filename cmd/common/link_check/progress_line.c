#include "common/link_check/progress_line.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

enum { INTERVAL = 200 };

ProgressLine progress_line_start(void)
{
	return (ProgressLine){.on = isatty(STDERR_FILENO), .due = clock_steady() + INTERVAL};
}

void progress_line_show(ProgressLine *progress, const char *job, size_t done, size_t total)
{
	if (!progress->on || clock_steady() < progress->due)
		return;
	fprintf(stderr, "\r%s: %s, %zu of %zu URLs\33[K", program_invocation_short_name, job, done,
		total);
	progress->due = clock_steady() + INTERVAL;
	progress->shown = true;
}

void progress_line_clear(ProgressLine *progress)
{
	if (progress->shown)
		fputs("\r\33[K", stderr);
	progress->shown = false;
}
