/* Sending probes. A probe goes out under the lease of a request that waits for its answer. */
#ifndef SWIM_PROBE_H
#define SWIM_PROBE_H

#include "health/health.h"

/*
 * Leases `request` and appends the probe that `action` asks for in place of its job. Returns false,
 * and does nothing, if one is out already or the host to probe is another pipeline's.
 */
bool probe_send(SiteHealth *health, const Action *action, int64_t request, Buf *out);

#endif
