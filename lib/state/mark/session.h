/*
 * Keeping login pages out of a crawl, under --expect. A page that may show that the session has
 * ended is held back, with its links and items, until a page that was leased later has matched.
 */
#ifndef SWIM_SESSION_H
#define SWIM_SESSION_H

#include "state/frontier/health.h"
#include "state/mark/marker.h"

/* Notes a page that matches. Returns true if it holds the page back. */
bool session_holds(Marker *marker, Group *group, const Record *page);
/* Confirms the session by the page of a probe, or finds it ended and says so in the progress. */
void session_take_probe(Marker *marker, Group *group, const Record *page, Health *session);
/* Takes the next held page that is confirmed. Returns its request, or 0. The caller frees the
 * group. */
int64_t session_release(Marker *marker, const Run *run, int64_t after, Group *group);

#endif
