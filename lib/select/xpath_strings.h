/* The functions of XPath 1.0 that libxml2 gets wrong for swim's trees or for long numbers. */
#ifndef SWIM_XPATH_STRINGS_H
#define SWIM_XPATH_STRINGS_H

#include "base/buf.h"

#include <libxml/xpath.h>

/*
 * Adds versions of lang() and of the functions that may turn a number into a string. Each has
 * "swim-" before its name, since libxml2 2.14 and later let no standard function be replaced.
 */
void xpath_correct_functions(xmlXPathContext *context);
/* Whether the standard function of this name has such a version. */
bool xpath_is_corrected(Str name);
/* A value as string() gives it: a number has no exponent (XPath 1.0, 4.2). The caller frees it. */
char *xpath_string(xmlXPathObject *value);

#endif
