/* One line on a terminal that shows how far a long job has come. */
#ifndef SWIM_PROGRESS_LINE_H
#define SWIM_PROGRESS_LINE_H

#include "base/clock.h"

typedef struct {
	bool on, shown;
	Millis due;
} ProgressLine;

/* It shows nothing unless stderr is a terminal, and nothing for a job that is soon over. */
ProgressLine progress_line_start(void);
void progress_line_show(ProgressLine *progress, const char *job, size_t done, size_t total);
void progress_line_clear(ProgressLine *progress);

#endif
