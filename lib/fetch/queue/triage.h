/* Whether the first job of an origin is requested, refused, handed back or left to wait. */
#ifndef SWIM_TRIAGE_H
#define SWIM_TRIAGE_H

#include "fetch/queue/fetcher_state.h"

/*
 * Ends those of the origin's first jobs that need no request or should not wait, and returns the
 * first that lacks only its host's turn. Failing that, it may bring `wake` forward.
 */
Job *triage(Fetcher *fetcher, Origin *origin, Micros *wake);

#endif
