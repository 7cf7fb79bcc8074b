/* The requests of a page, which the browser holds until they are answered or refused. */
#ifndef SWIM_REQUESTS_H
#define SWIM_REQUESTS_H

#include "render/visit.h"

/* Takes the parameters of Fetch.requestPaused, and settles it or passes it to the tab's owner. */
void request_take(Tab *tab, yajl_val event);

/* The owner calls one of these for each request that it was passed. */
void request_answer(Tab *tab, const char *id, const Answer *answer);
void request_refuse(Tab *tab, const char *id);

#endif
