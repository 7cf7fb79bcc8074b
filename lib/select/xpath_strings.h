/* The functions of XPath 1.0 that libxml2 gets wrong for swim's trees or for long numbers. */
#ifndef SWIM_XPATH_STRINGS_H
#define SWIM_XPATH_STRINGS_H

#include <libxml/xpath.h>

/* Replaces lang(), and the functions that may turn a number into a string. */
void xpath_correct_functions(xmlXPathContext *context);
/* A value as string() gives it: a number has no exponent (XPath 1.0, 4.2). The caller frees it. */
char *xpath_string(xmlXPathObject *value);

#endif
