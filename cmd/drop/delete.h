/* Deleting a run, or old versions of its pages. Both return the space to the file system. */
#ifndef SWIM_DELETE_H
#define SWIM_DELETE_H

#include "state/state.h"

typedef struct {
	int64_t responses, files;
} Dropped;

bool delete_run(State *state, Dropped *dropped);
/* With an `age`, keeps the passes that are younger, and the one that swim-diff compares with. */
bool delete_versions(State *state, const Millis *age, bool keep_items, Dropped *dropped);

#endif
