/* Telling a fetcher what earlier ones have learned of a host. */
#ifndef SWIM_HOST_RECORD_H
#define SWIM_HOST_RECORD_H

#include "state/transaction.h"

/* Appends a site's host record, if there is anything to say. */
void host_record_add(State *state, const Run *run, int64_t site, Buf *out);

#endif
