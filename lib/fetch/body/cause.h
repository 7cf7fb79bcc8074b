/* Why a request has no usable response, and whether the site or this machine is at fault. */
#ifndef SWIM_CAUSE_H
#define SWIM_CAUSE_H

#include <stdbool.h>
#include <stdio.h>

/* No failure when zeroed. */
typedef struct {
	const char *error; /* a word of swim-records(5) */
	bool ours;
	char detail[512];
} Cause;

/* Each of these notes a cause and returns false. */
static inline bool cause_set(Cause *cause, const char *error, const char *detail)
{
	cause->error = error;
	snprintf(cause->detail, sizeof cause->detail, "%s", detail);
	return false;
}

static inline bool cause_set_ours(Cause *cause, const char *detail)
{
	cause->ours = true;
	return cause_set(cause, "network", detail);
}

#endif
