/*
 * Passes. One that --again begins makes every URL unreached, and crawls again from the seeds. What
 * it has not found by its end is unlinked, and it is then judged against the last good pass.
 * A first crawl, swim-redo and an import are passes too, but are not judged.
 */
#ifndef SWIM_PASS_H
#define SWIM_PASS_H

#include "frontier/frontier.h"

/* Keeps what the present pass has come to, if it has ended. Call it before changing the job. */
void pass_record(State *state, const Run *run);
/*
 * After that, does what --again and --max-loss 100 ask, and returns whether a new pass has begun.
 * If `changed`, the job is no longer that of the present pass.
 */
bool pass_begin(State *state, Run *run, const Options *given, bool changed);
/*
 * Makes the pages that were stored by response `last` a pass of their own, if that has ended. What
 * is fetched from now on is then compared with them.
 */
void pass_begin_unjudged(State *state, Run *run, int64_t last);
/*
 * Call it when a command has brought more work, or `new_rules`. That joins a pass that has only
 * just ended. After an older one it begins another, so that the older stays what it was on its
 * date.
 */
void pass_extend(State *state, Run *run, bool new_rules);
/* Has a pass that failed judged again at its end. With `new_rules`, its items will be theirs. */
void pass_reopen(State *state, Run *run, bool new_rules);

/*
 * Call it last in a transaction that may have finished requests. It goes on past those that gave no
 * links, and ends the pass if nothing is left. Returns false if it has ended one that failed.
 */
bool pass_advance(Frontier *frontier, Run *run);
/*
 * For when all that is left is far off: makes the pages of the sites that wait stale, so that the
 * others can report. Returns false, and leaves them pending, if the pass would lose too much.
 */
bool pass_leave_waiting_sites(State *state, Run *run);

#endif
