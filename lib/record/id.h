/* What an ID says. It is written TOKEN-REQUEST-ATTEMPT. */
#ifndef SWIM_ID_H
#define SWIM_ID_H

#include "base/buf.h"

typedef struct {
	Str token; /* the run's, which is random, so that it names the database too */
	int64_t request, attempt; /* attempt 0 is a probe, under that request's lease */
} JobId;

static inline bool job_id_read(JobId *job_id, Str id)
{
	job_id->token = str_cut(&id, '-');
	return str_to_int(str_cut(&id, '-'), &job_id->request) && str_to_int(id, &job_id->attempt);
}

/* Appends it as the next field of a record. */
static inline void job_id_add(Buf *out, JobId job_id)
{
	buf_addc(out, '\t');
	buf_add(out, job_id.token);
	buf_addc(out, '-');
	buf_add_int(out, job_id.request);
	buf_addc(out, '-');
	buf_add_int(out, job_id.attempt);
}

#endif
