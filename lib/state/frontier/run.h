/* Finding a run, with the settings that it remembers. */
#ifndef SWIM_RUN_H
#define SWIM_RUN_H

#include "state/store/store.h"

/* Each returns NULL if there is no such run. The State owns the others. */
Run *run_named(State *state, Str name, bool create);
Run *run_of_token(State *state, Str token);
Run *run_current(State *state);
/* Outside a transaction too: the id of the State's run, or 0. */
int64_t run_id(State *state);
void run_free(Run *run);

#endif
