/* Storing what was found on a page: its links, its redirect and its items. */
#ifndef SWIM_FINDINGS_H
#define SWIM_FINDINGS_H

#include "mark/marker.h"

/*
 * Queues a group's links and its page's redirect, and stores those and its items. Returns the new
 * extraction, or 0 if nothing was found. `page` is NULL for a group that came after its page, and
 * then adds to what that page has.
 */
int64_t findings_store(Marker *marker, const Group *group, const Record *page);

#endif
