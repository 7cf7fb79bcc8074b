/* Writing a request as a job record. */
#ifndef SWIM_JOB_RECORD_H
#define SWIM_JOB_RECORD_H

#include "state/store/store.h"

/* Appends the job of the request's next attempt. */
void job_record_add(State *state, const Run *run, int64_t request, Buf *out);

#endif
