/* Rewriting an XPath to call the functions of xpath.h. */
#ifndef SWIM_XPATH_SPLIT_H
#define SWIM_XPATH_SPLIT_H

#include "select/xpath.h"

/*
 * Compiles a valid expression as parts, of which the last is the whole. `absolute` says whether the
 * value is the same from any node. The caller frees the parts, also if it returns false.
 */
bool xpath_split(XPathParts *parts, Str xpath, bool *absolute);

#endif
