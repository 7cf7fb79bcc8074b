/* What the end of a request shows of its server. lib/health decides whose fault that is. */
#ifndef SWIM_SYMPTOM_H
#define SWIM_SYMPTOM_H

#include "base/str.h"

typedef enum {
	ANSWER,       /* a lasting one, such as a 200 or a 404 */
	TOO_MANY,     /* 429: it is about the rate, whichever page gets it */
	SERVER_ERROR, /* 408 or 5xx */
	NO_ANSWER,    /* no connection, a broken one, or a timeout */
	NO_ADDRESS,   /* the name was not found */
	UNUSABLE,     /* no page, for a cause that no outage has: it is too large, say */
} Symptom;

/* `status` is 0 if there was no response, and `error` is then the page's META key of that name. */
Symptom symptom_of(int status, Str error);

/* Whether a site or a network that is down could have caused it. */
static inline bool symptom_of_outage(Symptom symptom)
{
	return symptom != ANSWER && symptom != UNUSABLE;
}

#endif
