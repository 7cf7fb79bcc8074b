/* Deleting a run, or old versions of its pages. Both return the space to the file system. */
#ifndef SWIM_DELETE_H
#define SWIM_DELETE_H

#include "state/state.h"

bool delete_run(State *state);
/* With an `age`, keeps the versions that are younger, and what swim-diff compares with. */
bool delete_versions(State *state, const Millis *age, int64_t *dropped);

#endif
