/* Translating CSS selectors to XPath. */
#ifndef SWIM_SELECTOR_H
#define SWIM_SELECTOR_H

#include "base/buf.h"

/* Appends the XPath that finds what a CSS selector does below a node, or refuses it by name. */
bool selector_translate(Buf *xpath, Str css);

#endif
