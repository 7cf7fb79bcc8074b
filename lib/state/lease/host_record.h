/* The fetcher's memory: storing host records, and playing them back. */
#ifndef SWIM_HOST_RECORD_H
#define SWIM_HOST_RECORD_H

#include "record/record.h"
#include "state/store/store.h"

/* The interval between requests to a host that has reported none yet. */
Millis host_default_delay(const Run *run, Str name);
/* Stores a host record. */
bool host_store(State *state, const Record *record);
/* Appends a site's host record, if there is anything to say. */
void host_replay(State *state, const Run *run, int64_t site, Buf *out);

#endif
