#include "base/map.h"

#include "base/mem.h"

struct MapEntry {
	MapEntry *next;
	void *value;
	uint64_t hash;
	size_t length;
	char key[];
};

/* The pointer to the key's entry, or the NULL that ends its bucket. */
static MapEntry **find_slot(const Map *map, Str key, uint64_t hash)
{
	MapEntry **at = &map->buckets[hash & (map->size - 1)];
	while (*at && !((*at)->hash == hash && str_eq((Str){(*at)->key, (*at)->length}, key)))
		at = &(*at)->next;
	return at;
}

static void grow(Map *map)
{
	size_t size = MAX(map->size * 2, 16);
	MapEntry **buckets = mem_new(size * sizeof(MapEntry *));
	for (size_t i = 0; i < map->size; i++) {
		for (MapEntry *entry = map->buckets[i], *next; entry; entry = next) {
			next = entry->next;
			entry->next = buckets[entry->hash & (size - 1)];
			buckets[entry->hash & (size - 1)] = entry;
		}
	}
	free(map->buckets);
	map->buckets = buckets;
	map->size = size;
}

static void *remove_at(Map *map, MapEntry **at)
{
	MapEntry *entry = *at;
	void *value = entry->value;
	*at = entry->next;
	map->n--;
	free(entry);
	return value;
}

void *map_get(const Map *map, Str key)
{
	MapEntry *entry = map->n ? *find_slot(map, key, str_hash(key)) : NULL;
	return entry ? entry->value : NULL;
}

void map_put(Map *map, Str key, void *value)
{
	if (map->n >= map->size)
		grow(map);
	uint64_t hash = str_hash(key);
	MapEntry **at = find_slot(map, key, hash);
	if (!*at) {
		*at = mem_new(sizeof(MapEntry) + key.n);
		(*at)->hash = hash;
		(*at)->length = key.n;
		if (key.n)
			memcpy((*at)->key, key.p, key.n);
		map->n++;
	}
	(*at)->value = value;
}

void *map_take(Map *map, Str key)
{
	MapEntry **at = map->n ? find_slot(map, key, str_hash(key)) : NULL;
	return at && *at ? remove_at(map, at) : NULL;
}

void map_sweep(Map *map, bool (*visit)(void *value, void *context), void *context)
{
	for (size_t i = 0; i < map->size; i++) {
		for (MapEntry **at = &map->buckets[i]; *at;) {
			if (visit((*at)->value, context))
				remove_at(map, at);
			else
				at = &(*at)->next;
		}
	}
}

void map_free(Map *map, void (*release)(void *value))
{
	for (size_t i = 0; i < map->size; i++) {
		while (map->buckets[i]) {
			void *value = remove_at(map, &map->buckets[i]);
			if (release)
				release(value);
		}
	}
	free(map->buckets);
	*map = (Map){0};
}
