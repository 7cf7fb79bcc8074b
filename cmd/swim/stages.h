/* Running a plan's stages as processes. */
#ifndef SWIM_STAGES_H
#define SWIM_STAGES_H

#include "swim/plan.h"
#include "swim/progress.h"

/*
 * Runs the stages, the first reading `input` (-1 for nothing), until all have ended. When one
 * fails, or on SIGINT or SIGTERM, they are asked to finish what they hold. A filter that
 * outlasts the first stage by --lease is killed.
 */
void stages_run(Plan *plan, int input, Progress *progress);
/* After that: names the stages to blame, and returns true if none failed. */
bool stages_report(const Plan *plan);

/* The exit status as a shell gives it. */
int stage_status(const Stage *stage);
/* Our own stages do not fail by saying that work remains, or that nothing came. */
bool stage_failed(const Stage *stage);

#endif
