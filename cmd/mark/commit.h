/* Committing a batch: finding the request of each group, and handing it on. */
#ifndef SWIM_COMMIT_H
#define SWIM_COMMIT_H

#include "mark/marker.h"

/* Reads --drain and --bodies. NULL on failure. */
Marker *marker_new(State *state, const Options *options, MarkProgress *progress);
/* The run's dictionary, or an empty one to fill. The marker owns it. */
Dictionary *marker_dictionary(Marker *marker);
/* Commits the batch. A bad record is reported and counted; only the database's faults fail. */
bool marker_commit(Marker *marker, Batch *batch);
void marker_free(Marker *marker);

#endif
