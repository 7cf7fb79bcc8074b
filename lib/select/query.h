/* A selector as the user writes it, compiled: CSS with an optional @attribute, or XPath 1.0. */
#ifndef SWIM_QUERY_H
#define SWIM_QUERY_H

#include "select/xpath.h"

typedef struct {
	XPathParts parts;
	bool absolute; /* it gives the same from any node of a page */
} Query;

/* Whether or not it succeeds, the caller frees the query. */
bool query_compile(Query *query, Str text);
void query_free(Query *query);

/* A context with $url and $args, and a bound on its work. The caller frees it as libxml2 says. */
xmlXPathContext *query_context(xmlDoc *tree, Str url, Str args);
/* The result from that node, which the caller frees; or NULL, and failure() says why. */
xmlXPathObject *query_run(const Query *query, xmlXPathContext *context, xmlNode *node);

#endif
