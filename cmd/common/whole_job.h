/* A command's whole job: the options that it was given, and those that its run remembers. */
#ifndef SWIM_WHOLE_JOB_H
#define SWIM_WHOLE_JOB_H

#include "base/child.h"
#include "state/state.h"

/* It points into the options given. */
typedef struct {
	Options stored;     /* as the run has them; none for a new run */
	Options remembered; /* those of them that stay and were not given, with --db and --run */
	Options options;    /* for the stages, with the URLs as operands */
	Words urls;         /* those that had a password, without it */
	bool is_line;       /* the command has --again and URLs */
} WholeJob;

/*
 * Reads the run, if there is one, and writes nothing. Moves each URL's password to a --login, and
 * authorises the seeds' origins for credentials. Dies if the usage is wrong.
 */
WholeJob whole_job_read(Options *given);
/* Refuses to go on without a command or a credential that the run began with. */
void whole_job_check_needed(const WholeJob *job, const Options *given);
void whole_job_free(WholeJob *job);

#endif
