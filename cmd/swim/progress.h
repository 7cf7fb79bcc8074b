/* The live line that swim shows on a terminal. */
#ifndef SWIM_PROGRESS_H
#define SWIM_PROGRESS_H

#include "base/io.h"
#include "query/summary.h"

typedef struct {
	State *state;
	/*
	 * The stages write their messages to errors[1]. On a terminal that is a pipe, so that the
	 * line can make way for them; elsewhere it is stderr, and errors[0] is -1.
	 */
	int errors[2];
	LineReader messages;
	bool shown;
	Millis drawn;
	int64_t attempts;
	double rate;
} Progress;

/* With no `state`, there is never a line. */
Progress progress_start(State *state);
/* Passes messages on and redraws the line. Returns a timeout for poll(2) until the next call. */
int progress_update(Progress *progress);
/* Passes messages on and removes the line. */
void progress_clear(Progress *progress);
void progress_free(Progress *progress);

#endif
