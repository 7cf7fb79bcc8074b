/*
 * Whose fault a failure is. A URL fails only if something has answered well both before and after
 * its last try; until then it is "doubted". If the site has answered before, that must be the site
 * itself. Otherwise any site will do, since the question is then whether the network is up. Where
 * nothing else is asked, a probe requests a page again that was answered well: the witness.
 *
 * An answer counts from when its job was leased. That time is on this machine's clock, and a slow
 * extractor cannot make an old answer seem new.
 */
#ifndef SWIM_HEALTH_H
#define SWIM_HEALTH_H

#include "state/store/store.h"

/*
 * In place of a site's id: the run's network, its login session under --expect, and its resolver.
 * Known hosts go on answering without a resolver, so only a probe, which looks its name up anew,
 * speaks for that. It shares the network's witness.
 */
enum { NETWORK = 0, SESSION = -1, RESOLVER = -2 };

/* A row of the health table, which format_2.sql explains. With `probes`, an outage is confirmed. */
typedef struct {
	int64_t site, witness, probes, prober;
	Millis answered, down, probe_at, recovered;
} Health;

/* False under --give-up 0, which charges every try. */
bool health_matters(const Run *run);
Health health_load(State *state, const Run *run, int64_t site);
void health_store(State *state, const Run *run, const Health *health);
/* What decides on a site's failures: its own health if it has a witness, else the network's. */
Health health_judging(State *state, const Run *run, int64_t site);
/* Whether the resolver's health decides on that error, in place of what health_judging gave. */
bool health_doubts_resolver(const Health *judging, Str error);

/*
 * Notes a good answer to a job that was leased at that time, which may end an outage. The
 * `witness` replaces the last if it is `better`, or if there is none.
 */
void health_note_answer(State *state, const Run *run, int64_t site, Millis leased, int64_t witness,
			bool better);
/* Notes that a probe has failed: tries are given back, and the next waits twice as long. */
void health_note_failed_probe(State *state, const Run *run, Health *health);
/*
 * Whether the request has failed in outage after outage of its site, and so may be what brings the
 * site down. It is then sent alone, straight after a probe, and that try is its last.
 */
bool health_suspects(State *state, const Run *run, const Health *health, int64_t request);
/* Stops a run in which nothing has ever answered, as if probes had failed for over a minute. */
void health_note_silence(State *state, const Run *run, Health *network);

/* See state_probe_at_once. */
void health_probe_at_once(State *state, const Run *run);
/* Drops the pages that wait for their session to be confirmed. They are fetched again. */
void health_drop_held(State *state);

#endif
