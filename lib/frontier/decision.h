/* Whether a URL is fetched, checked or skipped, and deciding again when the rules change. */
#ifndef SWIM_DECISION_H
#define SWIM_DECISION_H

#include "state/request.h"

Decision decide(State *state, Run *run, const NewUrl *found);
/* Widens the scope to a seed's root, and releases the URLs that waited for it. */
void decision_add_root(State *state, Run *run, const Url *seed);
/*
 * Whether a seed's root must wait for its response. Under --scope prefix, /docs may be a page in /
 * or redirect to the folder /docs/.
 */
bool decision_root_waits(const Run *run, const Url *seed);
/* As decision_add_root, for a seed whose response is stored. */
void decision_add_answered_root(State *state, Run *run, int64_t request, const Url *seed);
/* These decide again: on one request, on the first `most` that wait for `gate`, or on all. */
void decision_review(State *state, Run *run, int64_t request);
void decision_open_gate(State *state, Run *run, Str gate, int64_t most);
void decision_review_all(State *state, Run *run, bool new_reach);
/* Gives the URLs that the fetcher refused for that reason another chance. */
void decision_review_refused(State *state, Run *run, Reason reason);

#endif
