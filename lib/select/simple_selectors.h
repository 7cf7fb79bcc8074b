/* The CSS tests that hold no further selector, as XPath: types, classes, attributes, positions. */
#ifndef SWIM_SIMPLE_SELECTORS_H
#define SWIM_SIMPLE_SELECTORS_H

#include "select/css.h"

/* A selector that is being read. Its owner frees the buffers. */
typedef struct {
	Str rest;
	int depth; /* of lists within lists */
	Buf name, value;
} Selector;

/* Takes `c` if it is next. */
bool selector_take(Selector *selector, char c);
/* Fails, with a message that shows the place. */
bool selector_unexpected(const Selector *selector);
/* Takes the name of an attribute, which may have a prefix, and appends a step to it. */
bool selector_take_attribute(Selector *selector, Buf *out);
/* Takes an element's name or an asterisk, if one is next, and appends a node test. */
void selector_take_type(Selector *selector, Buf *out);
/* Takes one #id, .class, [attribute] or :pseudo-class of that type, and appends a condition. */
bool selector_take_test(Selector *selector, Buf *out, Str type);

#endif
