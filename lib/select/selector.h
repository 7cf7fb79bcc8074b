/* What the two halves of the translation from CSS selectors to XPath share. */
#ifndef SWIM_SELECTOR_H
#define SWIM_SELECTOR_H

#include "select/css.h"

typedef struct {
	Str rest;
	int depth; /* of lists within lists */
	Buf name, value;
} Selector;

/* Each of these reads one part of a selector, and appends its XPath or fails. */

/* A compound, such as a.next[href], as a node test and predicates. */
bool simple_selectors_translate(Selector *selector, Buf *out);
/* A list, as a condition on a node; or for :has(), as paths that lead from a node. */
bool list_as_condition(Selector *selector, Buf *out);
bool list_as_paths(Selector *selector, Buf *out);

/* Takes `c` if it is next. */
bool selector_take(Selector *selector, char c);
/* Fails, with a message that shows the place. */
bool selector_unexpected(const Selector *selector);
/* Appends a test for an element or attribute of that name, in lower case or as it is written. */
void xpath_add_name(Buf *out, Str name);
void xpath_add_string(Buf *out, Str text);

#endif
