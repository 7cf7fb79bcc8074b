/* What a response means for its request, and storing it. */
#ifndef SWIM_OUTCOME_H
#define SWIM_OUTCOME_H

#include "mark/marker.h"

/* Stores a page as the request's next attempt. */
void outcome_store(Marker *marker, Group *group, const Record *page);
/* Gives the request's stored page the links and items of a new extraction. */
void outcome_store_again(Marker *marker, const Group *group, const Record *page);

#endif
