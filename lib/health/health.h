/* Keeping the health table: it feeds health_decide, and carries out what that decides. */
#ifndef SWIM_HEALTH_H
#define SWIM_HEALTH_H

#include "health/fault.h"
#include "state/transaction.h"

/* A site's state in a run, as it is stored. */
typedef struct {
	State *state;
	const Run *run;
	int64_t site;
	HostState host;
} SiteHealth;

/* With 0 for the site, only what belongs to the whole run is known. */
SiteHealth health_load(State *state, const Run *run, int64_t site);
/*
 * Decides on an event that happens now, stores the new state, and applies the effects. The move of
 * the event's own URL is left to the caller.
 */
Action health_note(SiteHealth *health, Event event);
/* Notes that a probe, or a suspect, has gone out under that request's lease. */
void health_note_prober(SiteHealth *health, Subject subject, int64_t request);
/* Whether the request has failed in outage after outage of its site. See Event.suspect. */
bool health_suspects(const SiteHealth *health, int64_t request);
/* Notes ROUND_ENDED or CRAWL_RESTARTED for all that is down in the run. */
void health_restart(State *state, const Run *run, EventKind kind);

#endif
