/* Telling lib/health of each page and job that comes back, and moving its request as told. */
#ifndef SWIM_BLAME_H
#define SWIM_BLAME_H

#include "health/health.h"
#include "mark/marker.h"

Symptom blame_symptom(Marker *marker, const Record *page);
/* Notes it if the page shows that its site is up. */
void blame_note_page(Marker *marker, const Record *page);
/* Where the request goes after this page. The outcome's reason is kept in `reason`. */
Outcome blame_page(Marker *marker, const Group *group, const Record *page, Buf *reason);
/* Makes the request of a job that was not tried pending again, or gives it up. */
void blame_hand_back(Marker *marker, const Record *job);
/* Takes in a probe: its page, or its job handed back. */
void blame_probe(Marker *marker, Group *group, const Record *record);

#endif
