/*
 * The counts of requests by run and by site, which spare every scan. Changes are
 * added up in memory, and written once for each row. A trigger reports each change of state.
 */
#ifndef SWIM_COUNTS_H
#define SWIM_COUNTS_H

#include "base/clock.h"
#include "state/db.h"
#include "state/state.h"

/* Empty when zeroed. */
typedef struct {
	ARRAY(struct StatusChange) statuses;
	ARRAY(struct SiteChange *) sites;
	Map by_id;
} CountChanges;

/* Gives the connection the function that the trigger calls. */
bool counts_attach(CountChanges *changes, Db *db);

/* What a request counts as. */
typedef struct {
	int64_t run, site;
	Str state;
	int status;       /* -1 if it has none */
	int64_t priority; /* these two matter when it becomes pending */
	Millis ready;
} CountedRequest;

/* Adds a request to the counts (1), or takes it from them (-1). */
void counts_note(CountChanges *changes, const CountedRequest *counted, int change);
/* Writes what is noted. Within a transaction, call it before reading `tally` or `site`. */
void counts_write(CountChanges *changes, Db *db);
/* Writes what is noted, and returns how many of a run's requests are in that state. */
int64_t counts_of(CountChanges *changes, Db *db, int64_t run, UrlState state);

#endif
