/* What swim says while a crawl runs: that it resumes, and on a terminal a live line. */
#ifndef SWIM_PROGRESS_H
#define SWIM_PROGRESS_H

#include "base/io.h"
#include "query/summary.h"

typedef struct {
	State *state; /* only read */
	/*
	 * The stages write their messages to errors[1]. On a terminal that is a pipe, so that the
	 * line can make way for them; elsewhere it is stderr, and errors[0] is -1.
	 */
	int errors[2];
	LineReader messages;
	bool shown;
	Millis drawn;
	int64_t pass_before, attempts;
	double rate;
} Progress;

/* Call these on a zeroed Progress, before and after seeding. */
void progress_look_before(Progress *progress, const Options *options);
void progress_start(Progress *progress, const Options *options);
/* Passes messages on and redraws the line. Returns a timeout for poll(2) until the next call. */
int progress_update(Progress *progress);
/* Passes messages on and removes the line. */
void progress_clear(Progress *progress);
/* Frees it, and returns whether the run has work left. */
bool progress_finish(Progress *progress);

#endif
