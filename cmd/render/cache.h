/* The scripts and style sheets that pages have loaded. It starts afresh when it is full. */
#ifndef SWIM_CACHE_H
#define SWIM_CACHE_H

#include "base/map.h"
#include "render/visit.h"

/* Empty when zeroed. */
typedef struct {
	Map answers;
	size_t size;
} Cache;

/* NULL, or an answer that is valid until the cache next changes. */
const Answer *cache_get(const Cache *cache, Str key);
/* Keeps a copy, without its cookies. The key must be new. */
void cache_put(Cache *cache, Str key, const Answer *answer);
void cache_clear(Cache *cache);

#endif
