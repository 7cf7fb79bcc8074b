/* One line on a terminal that shows how far a long job has come. */
#ifndef SWIM_PROGRESS_LINE_H
#define SWIM_PROGRESS_LINE_H

#include <stddef.h>

/* It shows nothing unless stderr is a terminal, and nothing for a job that is soon over. */
void progress_line_show(const char *job, size_t done, size_t total);
void progress_line_clear(void);

#endif
