/* A hash table from text to pointers, empty when zeroed. It copies keys and owns no value. */
#ifndef SWIM_MAP_H
#define SWIM_MAP_H

#include "base/str.h"

typedef struct MapEntry MapEntry;

typedef struct {
	MapEntry **buckets;
	size_t n, size;
} Map;

/* The key's value, or NULL. */
void *map_get(const Map *map, Str key);
/* Sets the key's value, which must not be NULL. */
void map_put(Map *map, Str key, void *value);
/* Removes the key, and returns the value that it had or NULL. */
void *map_take(Map *map, Str key);
/* Visits every value, and removes those for which `visit` returns true. */
void map_sweep(Map *map, bool (*visit)(void *value, void *context), void *context);
/* Empties the map, passing each value to `release` unless that is NULL. */
void map_free(Map *map, void (*release)(void *value));

#endif
