/* A bounded cache of the URLs that are known to have a request. */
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
typedef struct {
	uint64_t hash; /* of the whole URL */
	int64_t space;
	Str text;
} SeenKey;

bool seen_find(const Seen *seen, SeenKey key, Sighting *sighting);
void seen_add(Seen *seen, SeenKey key, Sighting sighting);
void seen_free(Seen *seen);

#endif
