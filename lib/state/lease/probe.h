/* Sending probes. A probe goes out under the lease of a request that waits for its answer. */
#ifndef SWIM_PROBE_H
#define SWIM_PROBE_H

#include "state/frontier/health.h"

/*
 * Leases `request` and appends a probe in place of its job. Returns false, and does nothing, if
 * none is due, one is out, or the host to probe is another pipeline's.
 */
bool probe_send(State *state, const Run *run, Health *health, int64_t request, Buf *out);

#endif
