/*
 * A page as a libxml2 tree, for selectors. libxml2's own parser knows only HTML 4, so the tree is
 * built from the tokenizer. It has elements, attributes and text, and no namespaces.
 */
#ifndef SWIM_TREE_H
#define SWIM_TREE_H

#include "html/document.h"
#include "html/node.h"

/* The caller frees it with xmlFreeDoc. NULL if it is too large, and failure() says how. */
xmlDoc *tree_build(const Document *document);

#endif
