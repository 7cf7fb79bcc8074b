/* The script of a crawl. swim prints it for --dry-run, and otherwise runs it. */
#ifndef SWIM_PLAN_H
#define SWIM_PLAN_H

#include "common/stage.h"
#include "common/whole_job.h"

typedef enum {
	STEP_SEED,    /* if it fails, the script ends with its status */
	STEP_ONCE,    /* if it fails, the script ends with 1 */
	STEP_ROUNDS,  /* likewise, but it is repeated until it exits with EXIT_EMPTY or `until`
			 succeeds */
	STEP_VERDICT, /* its status is the script's */
} StepKind;

/* One line of the script: a pipeline. */
typedef struct {
	StepKind kind;
	ARRAY(Stage) stages;
	Stage until;
	bool reads_list; /* it takes the script's stdin */
} Step;

typedef ARRAY(Step) Plan;

/* Both must outlive the plan. */
Plan plan_make(const WholeJob *job, const Options *given);
void plan_print(Buf *out, const Plan *plan);
void plan_free(Plan *plan);

#endif
