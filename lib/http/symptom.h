/* What the end of a request shows of its server. lib/health decides whose fault that is. */
#ifndef SWIM_SYMPTOM_H
#define SWIM_SYMPTOM_H

#include "base/str.h"

/* The database stores these numbers, so new ones go last. */
typedef enum {
	ANSWER,       /* a lasting one, such as a 200 or a 404 */
	TOO_MANY,     /* 429: it is about the rate, whichever page gets it */
	SERVER_ERROR, /* 408 or 5xx */
	NO_ANSWER,    /* no connection, a broken one, or a timeout */
	NO_ADDRESS,   /* the name was not found */
	REFUSAL,      /* 401 or 403 */
	CHALLENGE,    /* a test for robots in place of the page, whatever its status */
	BAD_CERTIFICATE,
	UNUSABLE, /* no page, for a cause that no outage has: it is too large, say */
} Symptom;

/* `status` is 0 if there was no response, and `error` is then the page's META key of that name. */
Symptom symptom_of(int status, Str error, Str headers);

/* Whether a site or a network that is down could have caused it. */
static inline bool symptom_of_outage(Symptom symptom)
{
	return symptom >= TOO_MANY && symptom <= NO_ADDRESS;
}

/* Whether a site that turns every request away could have. */
static inline bool symptom_of_ban(Symptom symptom)
{
	return symptom >= REFUSAL && symptom <= BAD_CERTIFICATE;
}

#endif
