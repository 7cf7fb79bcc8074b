/* How an element looks, as far as its own markup tells. Style sheets are not read. */
#ifndef SWIM_LOOKS_H
#define SWIM_LOOKS_H

#include "html/dom.h"

/* By its hidden attribute or its style. The panel of a tab, which a visitor can open, is not. */
bool looks_hidden(const Dom *dom, const DomNode *node);
/* Struck out, as an old price is. */
bool looks_struck(const Dom *dom, const DomNode *node);
/* Struck out, or named as an old price, which a style sheet would strike out. */
bool looks_former(const Dom *dom, const DomNode *node);
/* Whether one of these words, which spaces separate, is among its classes. */
bool has_class_among(const Dom *dom, const DomNode *node, Str classes);

#endif
