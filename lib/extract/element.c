#include "extract/element.h"

const uint16_t element_traits[ELEMENT_COUNT] = {
	0,
#define ELEMENT(id, name, traits) traits,
#include "extract/element.def"
#undef ELEMENT
};

static const Str names[ELEMENT_COUNT] = {
	{"", 0},
#define ELEMENT(id, name, traits) {name, sizeof(name) - 1},
#include "extract/element.def"
#undef ELEMENT
};

enum { SLOT_BITS = 10, SLOTS = 1 << SLOT_BITS };

/* A hash table, since every tag is looked up. */
static uint8_t slots[SLOTS];
static uint64_t keys[ELEMENT_COUNT];

/* The last eight bytes in lower case: the whole of most names. */
static uint64_t key_of(Str name)
{
	uint64_t key = 0;
	for (size_t i = 0; i < name.n; i++)
		key = key << 8 | (unsigned char)ascii_lower(name.p[i]);
	return key;
}

static size_t slot_of(uint64_t key)
{
	return (key * 0x9E3779B97F4A7C15U) >> (64 - SLOT_BITS);
}

__attribute__((constructor)) static void fill_slots(void)
{
	for (Element element = 1; element < ELEMENT_COUNT; element++) {
		keys[element] = key_of(names[element]);
		size_t slot = slot_of(keys[element]);
		while (slots[slot])
			slot = (slot + 1) % SLOTS;
		slots[slot] = (uint8_t)element;
	}
}

Element element_named(Str name)
{
	uint64_t key = key_of(name);
	for (size_t slot = slot_of(key); slots[slot]; slot = (slot + 1) % SLOTS) {
		Element element = slots[slot];
		if (keys[element] == key && names[element].n == name.n &&
		    (name.n <= sizeof key || str_case_eq(name, names[element])))
			return element;
	}
	return EL_UNKNOWN;
}

Str element_name(Element element)
{
	return names[element];
}
