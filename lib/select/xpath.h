/*
 * XPath 1.0 on libxml2, which takes quadratic time for common expressions: it works out //title
 * again for each item, and merges sets of nodes by comparing every pair. So xpath_split.c moves
 * such parts out of an expression, and the functions that it calls in their place evaluate them.
 */
#ifndef SWIM_XPATH_H
#define SWIM_XPATH_H

#include "base/buf.h"

#include <libxml/xpath.h>

typedef struct {
	xmlXPathCompExpr *compiled;
	char key[24]; /* under which a context keeps its value */
} XPathPart;

typedef ARRAY(XPathPart) XPathParts;

/*
 * Adds these to a context, whose userData must be the XPathParts while an expression runs:
 *   swim-once(N)        the value of part N, which is worked out once for the context
 *   swim-each(SET, N)   the nodes that part N gives from any node of the set
 *   swim-shared(SET, N) likewise, for nodes such as parents, which the next call may bring again
 *   swim-union(A, B)    A | B
 */
void xpath_add_functions(xmlXPathContext *context);

#endif
