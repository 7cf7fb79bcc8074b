/* Writing a tree back as markup. */
#ifndef SWIM_MARKUP_H
#define SWIM_MARKUP_H

#include "html/dom.h"

/* Appends a node with all that is in it, as a browser's outerHTML does. */
void markup_add(Buf *out, const Dom *dom, uint32_t index);

#endif
