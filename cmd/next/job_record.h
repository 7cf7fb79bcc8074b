/* Writing a request as a job record. */
#ifndef SWIM_JOB_RECORD_H
#define SWIM_JOB_RECORD_H

#include "state/transaction.h"

/* Appends the job of the request's next attempt. */
void job_record_add(State *state, const Run *run, int64_t request, Buf *out);
/*
 * Appends a probe of the request `page`, with an ID that names `request`. A POST is never sent as a
 * probe: its site's first page stands in for it. With 0 for the page, it asks for robots.txt.
 */
void job_record_add_probe(State *state, const Run *run, int64_t request, int64_t page, bool session,
			  Buf *out);

#endif
