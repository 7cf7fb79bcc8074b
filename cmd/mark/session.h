/*
 * Keeping login pages out of a crawl, under --expect. A page that may show that the session has
 * ended is held back, with its links and items, until a page that was leased later has matched.
 */
#ifndef SWIM_SESSION_H
#define SWIM_SESSION_H

#include "mark/marker.h"

/* Notes a page that matches. Returns true if it holds the page back. */
bool session_holds(Marker *marker, Group *group, const Record *page);
/* Whether the page matches --expect. Any does if the run has none. */
bool session_shown(Marker *marker, const Group *group, const Record *page);
/* Drops the held pages, and says in the progress how this probe's page showed that it is over. */
void session_end(Marker *marker, const Record *page, bool had_begun);
/* Takes the next held page that is confirmed, as a group to free. Returns its request, or 0. */
int64_t session_release(Marker *marker, const Run *run, int64_t after, Group *group);
/*
 * Whether to store such a page. One that only lacks what --expect names may be a passing notice, so
 * the first time it is fetched once more. The second time it gets a note.
 */
bool session_accepts(Marker *marker, Group *group, Record *page);

#endif
