/* Inside libstate: a bounded cache of the URLs that are known to have a request. */
#ifndef SWIM_SEEN_H
#define SWIM_SEEN_H

#include "base/buf.h"

/* Empty when zeroed. When it is full it starts again. */
typedef struct {
	uint32_t *slots;
	char *entries;
	size_t count, used;
} Seen;

typedef struct {
	int64_t request;
	int32_t depth; /* never less than the request's own */
} Sighting;

/* A URL is given as text within a space: a target within a site, for one. Both must match. */
bool seen_find(const Seen *seen, int64_t space, Str text, Sighting *sighting);
void seen_add(Seen *seen, int64_t space, Str text, Sighting sighting);
void seen_free(Seen *seen);

#endif
