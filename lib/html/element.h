/* The elements that HTML's parser, the link scanner or the readable text treat specially. */
#ifndef SWIM_ELEMENT_H
#define SWIM_ELEMENT_H

#include "base/str.h"

/* The categories of the HTML Standard, 13.2.4.3 and 13.2.6, and of its default styles, 15.3. */
typedef enum {
	VOID = 1 << 0,       /* has no content and no end tag */
	RAW_TEXT = 1 << 1,   /* holds no tags */
	SPECIAL = 1 << 2,    /* a stray end tag does not reach past it */
	SCOPE = 1 << 3,      /* nor does any but a table's */
	CLOSES_P = 1 << 4,   /* its start tag ends a paragraph */
	FORMATTING = 1 << 5, /* is opened again when something else closes it */
	HEADING = 1 << 6,    /* h1 to h6 */
	TABLE_PART = 1 << 7, /* belongs in a table */
	METADATA = 1 << 8,   /* may stand in the head */
	LEAVES_SVG = 1 << 9, /* its start tag ends SVG or MathML */
	OWN_LINE = 1 << 10,  /* is shown on lines of its own */
	UNSEEN = 1 << 11,    /* its text is not shown */
	PRESERVES = 1 << 12, /* its white space is shown */
	SECTION = SPECIAL | CLOSES_P | OWN_LINE,
} ElementTrait;

typedef enum {
	EL_UNKNOWN,
#define ELEMENT(id, name, traits) EL_##id,
#include "html/element.def"
#undef ELEMENT
	ELEMENT_COUNT
} Element;

extern const uint16_t element_traits[ELEMENT_COUNT];

/* Whether it has any of those traits. */
static inline bool element_is(Element element, unsigned traits)
{
	return element_traits[element] & traits;
}

static inline bool element_is_code(Element element)
{
	return element == EL_CODE || element == EL_TT || element == EL_KBD || element == EL_SAMP;
}

static inline bool element_is_struck(Element element)
{
	return element == EL_DEL || element == EL_S || element == EL_STRIKE;
}

/* Ignores case. */
Element element_named(Str name);
/* Likewise, but quicker for being free to read on as far as `end`. */
Element element_named_within(Str name, const char *end);
Str element_name(Element element);

#endif
