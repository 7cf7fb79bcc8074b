#include "html/element.h"

#include "base/mem.h"

#include <endian.h>

const uint16_t element_traits[ELEMENT_COUNT] = {
	0,
#define ELEMENT(id, name, traits) traits,
#include "html/element.def"
#undef ELEMENT
};

static const Str names[ELEMENT_COUNT] = {
	{"", 0},
#define ELEMENT(id, name, traits) {name, sizeof(name) - 1},
#include "html/element.def"
#undef ELEMENT
};

enum { SLOT_BITS = 10, SLOTS = 1 << SLOT_BITS };

/* A hash table, since every tag is looked up. */
static uint8_t slots[SLOTS];
static uint64_t keys[ELEMENT_COUNT];

#define EACH_BYTE(value) (0x0101010101010101U * (value))

/* The first eight bytes in lower case, which is the whole of most names. */
static inline uint64_t key_of(Str name, const char *end)
{
	uint64_t key = 0;
	if (end - name.p >= 8)
		memcpy(&key, name.p, 8);
	else
		memcpy(&key, name.p, name.n);
	key = le64toh(key) & ~(uint64_t)0 >> (64 - 8 * MIN(name.n, 8));
	/* Where bit 6 is set, as in a letter, set bit 5. Only a letter can become a letter. */
	return key | (key & EACH_BYTE(0x40)) >> 1;
}

static size_t slot_of(uint64_t key)
{
	return (key * 0x9E3779B97F4A7C15U) >> (64 - SLOT_BITS);
}

__attribute__((constructor)) static void fill_slots(void)
{
	for (Element element = 1; element < ELEMENT_COUNT; element++) {
		keys[element] = key_of(names[element], names[element].p + names[element].n);
		size_t slot = slot_of(keys[element]);
		while (slots[slot])
			slot = (slot + 1) % SLOTS;
		slots[slot] = (uint8_t)element;
	}
}

Element element_named_within(Str name, const char *end)
{
	uint64_t key = key_of(name, end);
	for (size_t slot = slot_of(key); slots[slot]; slot = (slot + 1) % SLOTS) {
		Element element = slots[slot];
		if (keys[element] == key && names[element].n == name.n &&
		    (name.n <= sizeof key || str_case_eq(name, names[element])))
			return element;
	}
	return EL_UNKNOWN;
}

Element element_named(Str name)
{
	return name.n ? element_named_within(name, name.p + name.n) : EL_UNKNOWN;
}

Str element_name(Element element)
{
	return names[element];
}
