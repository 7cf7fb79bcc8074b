/*
 * Passes. A pass makes every URL unreached, and crawls again from the seeds. What it has not found
 * by its end is unlinked. Each request also keeps its page of the last good pass, to compare with.
 */
#ifndef SWIM_PASS_H
#define SWIM_PASS_H

#include "frontier/frontier.h"

/* Refuses the options of a pass where they would do nothing. */
bool pass_check(const Options *given);
/*
 * Does what --again asks. If the last pass has ended it begins one, and sets `begun`; otherwise the
 * options apply to the rest of that pass.
 */
bool pass_begin(State *state, const Options *given, bool *begun);
/* For swim-redo: if the last pass has ended, what is fetched from now on is compared with it. */
bool pass_begin_redo(State *state);
/* Judges a pass that has ended again, by the present --max-loss and items. */
bool pass_judge_again(State *state);

/*
 * Call it last in a transaction that may have finished requests. It goes on past those that gave no
 * links, and ends the pass if nothing is left. Returns false if it has ended one that failed.
 */
bool pass_advance(Frontier *frontier, Run *run);
/* Makes the present pages those to compare with, as far as they were stored by response `last`. */
void pass_keep_as_previous(State *state, const Run *run, int64_t last);

#endif
