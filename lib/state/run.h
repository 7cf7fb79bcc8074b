/* Finding a run, with the settings that it remembers. */
#ifndef SWIM_RUN_H
#define SWIM_RUN_H

#include "state/transaction.h"

/* Each returns NULL if there is no such run. The State owns the others. */
Run *run_named(State *state, Str name, bool create);
Run *run_of_token(State *state, Str token);
Run *run_current(State *state);
/* Reads it again, after its row or that of its pass has changed. */
void run_reload(State *state, Run *run);
/* Outside a transaction too: the id of the State's run, or 0. */
int64_t run_id(State *state);
/* The interval between requests to a host for which no fetcher has reported one yet. */
Millis run_host_delay(const Run *run, Str name);
void run_free(Run *run);

#endif
