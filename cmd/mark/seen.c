#include "mark/seen.h"

/* A slot holds an entry's offset in words below OFFSET_BITS, and part of its hash above. */
enum { SLOTS = 1 << 19, MOST = SLOTS / 4 * 3, OFFSET_BITS = 22, ROOM = 4 << OFFSET_BITS };
enum { LONGEST_TEXT = 1024, OFFSET_MASK = (1 << OFFSET_BITS) - 1 };

typedef struct {
	uint32_t request;
	int32_t space;
	uint16_t depth, length;
	char text[];
} SeenEntry;

/* Never 0, which marks an empty slot. */
static uint32_t tag_of(uint64_t hash)
{
	return ((uint32_t)(hash >> 32) | 1U << OFFSET_BITS) & ~(uint32_t)OFFSET_MASK;
}

static SeenEntry *entry_at(const Seen *seen, uint32_t slot)
{
	return (SeenEntry *)(seen->entries + (size_t)(slot & OFFSET_MASK) * 4);
}

/* The slot that holds the URL, or the empty one that would. */
static uint32_t *slot_of(const Seen *seen, SeenKey key)
{
	for (size_t i = key.hash % SLOTS;; i = (i + 1) % SLOTS) {
		uint32_t *slot = &seen->slots[i];
		if (!*slot)
			return slot;
		const SeenEntry *entry = entry_at(seen, *slot);
		if ((*slot & ~(uint32_t)OFFSET_MASK) == tag_of(key.hash) &&
		    entry->space == key.space &&
		    str_eq((Str){entry->text, entry->length}, key.text))
			return slot;
	}
}

bool seen_find(const Seen *seen, SeenKey key, Sighting *sighting)
{
	uint32_t slot = seen->count ? *slot_of(seen, key) : 0;
	if (slot)
		*sighting = (Sighting){entry_at(seen, slot)->request, entry_at(seen, slot)->depth};
	return slot != 0;
}

void seen_add(Seen *seen, SeenKey key, Sighting sighting)
{
	Str text = key.text;
	if (text.n > LONGEST_TEXT || sighting.request > UINT32_MAX || sighting.depth > UINT16_MAX ||
	    llabs(key.space) > INT32_MAX)
		return;
	size_t size = (sizeof(SeenEntry) + text.n + 3) / 4 * 4;
	if (seen->count == MOST || seen->used + size > ROOM)
		seen_free(seen);
	if (!seen->slots)
		*seen = (Seen){mem_new(SLOTS * sizeof(uint32_t)), mem_resize(NULL, ROOM), 0, 0};

	uint32_t *slot = slot_of(seen, key);
	if (!*slot) {
		*slot = tag_of(key.hash) | (uint32_t)(seen->used / 4);
		seen->used += size;
		seen->count++;
	}
	SeenEntry *entry = entry_at(seen, *slot);
	*entry = (SeenEntry){(uint32_t)sighting.request, (int32_t)key.space,
			     (uint16_t)sighting.depth, (uint16_t)text.n};
	memcpy(entry->text, text.p, text.n);
}

void seen_free(Seen *seen)
{
	free(seen->slots);
	free(seen->entries);
	*seen = (Seen){0};
}
