/* Translating CSS selectors to XPath. Below selector_translate is what its two files share. */
#ifndef SWIM_SELECTOR_H
#define SWIM_SELECTOR_H

#include "select/css.h"

/* Appends the XPath that finds what a CSS selector does below a node, or refuses it by name. */
bool selector_translate(Buf *xpath, Str css);

typedef struct {
	Str rest;
	int depth; /* of lists within lists */
	Buf name, value;
} Selector;

/* Each of these reads one part of a selector, and appends its XPath or fails. */

/* The simple selectors for one element, such as a.next[href], as a node test and predicates. */
bool simple_selectors_translate(Selector *selector, Buf *out);
/* A list, as a condition on a node; or for :has(), as a condition on what follows it. */
bool list_as_condition(Selector *selector, Buf *out);
bool list_as_relative_condition(Selector *selector, Buf *out);

/* Takes `c` if it is next. */
bool selector_take(Selector *selector, char c);
/* Fails, with a message that shows the place. */
bool selector_unexpected(const Selector *selector);
/* Takes the name of an attribute, which may have a prefix, and appends a step to it. */
bool selector_take_attribute(Selector *selector, Buf *out);
/* Appends a test for an element or attribute of that name, in lower case or as it is written. */
void xpath_add_name(Buf *out, Str name);
void xpath_add_string(Buf *out, Str text);

#endif
