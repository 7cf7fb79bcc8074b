/* Running a plan as sh would. It adds a line of progress, an orderly stop, and shared memory. */
#ifndef SWIM_RUNNER_H
#define SWIM_RUNNER_H

#include "swim/plan.h"

/* Returns the script's exit status. */
int run_plan(Plan *plan, const Options *options);

#endif
