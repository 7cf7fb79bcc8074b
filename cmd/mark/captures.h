/*
 * The responses that swim-render --capture passes on. Each is a page of its own, but only its
 * page's browser can ask for it, so it never becomes a job.
 */
#ifndef SWIM_CAPTURES_H
#define SWIM_CAPTURES_H

#include "mark/marker.h"

/* Finds or adds the request of a response to the present page. Returns 0 if it is not wanted. */
int64_t capture_add(Marker *marker, const Record *response);
/* Takes a link to one, at marker->url, as an edge of the present page. */
void capture_link(Marker *marker, const Record *link);
/* Keeps the stored page's edges to its captures, which extracting it again would not find. */
void capture_keep_links(Marker *marker);
/* Whether a page that was rendered while its data could not be had lacks what the stored one has.
 */
bool capture_shows_outage(Marker *marker, const Group *group, const Record *page);

#endif
