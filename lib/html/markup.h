/* Writing a tree back as markup. */
#ifndef SWIM_MARKUP_H
#define SWIM_MARKUP_H

#include "base/buf.h"

#include <libxml/tree.h>

/* Appends a node of tree_build's with all that is in it, as a browser's outerHTML does. */
void markup_add(Buf *out, const xmlNode *node);

#endif
