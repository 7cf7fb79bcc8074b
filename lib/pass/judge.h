/* Judging a pass: it takes a census, asks loss_decide, carries that out, and words it. */
#ifndef SWIM_JUDGE_H
#define SWIM_JUDGE_H

#include "state/transaction.h"

/* Empty when zeroed. Its owner frees both. */
typedef struct {
	Buf loss; /* why the pass has failed, if it has */
	Buf note; /* what a user should know of a pass that has not */
} Judgement;

/* Returns false if it has first made a site stale. It is then to be called again. */
bool judge_pass(State *state, const Run *run, Judgement *judgement);
/* Whether the pass would stand without the pages that it lacks from the sites that have work. */
bool judge_can_spare_waiting(State *state, const Run *run);

#endif
