/* The record that a job ends as: its page, or the job handed back. */
#ifndef SWIM_JOB_OUTPUT_H
#define SWIM_JOB_OUTPUT_H

#include "fetch/queue/job.h"

void job_print_page(const Job *job, const Response *response, Buf *out, Buf *scratch);
void job_print_again(const Job *job, Micros wait, const char *reason, Buf *out, Buf *scratch);

#endif
