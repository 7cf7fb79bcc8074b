/* A selector as the user writes it, compiled: CSS with an optional @attribute, or XPath 1.0. */
#ifndef SWIM_QUERY_H
#define SWIM_QUERY_H

#include "select/match.h"
#include "select/xpath.h"

/* A page that selectors run on may have this many nodes. */
enum { QUERY_NODE_LIMIT = 2000000 };

/* Zeroed, it is ".", which gives the node that it starts from. */
typedef struct {
	Css css;
	XPathParts parts; /* none unless it is XPath */
	bool absolute;    /* it is known to give the same from any node of a page */
} Query;

/* Whether or not it succeeds, the caller frees the query. */
bool query_compile(Query *query, Str text);
void query_free(Query *query);

/* A page that queries run on. Its nodes must stay as they are until query_page_close. */
typedef struct {
	Matcher matcher;
	Str url, args;            /* for $url and $args */
	xmlXPathContext *context; /* with a copy of the page, which the first XPath makes */
} QueryPage;

/* Fails for an element with too many attributes. Either way, the caller closes the page. */
bool query_page_open(QueryPage *page, const Dom *dom, Str url, Str args);
void query_page_close(QueryPage *page);
/* Whether a query failed because the page's queries together did too much work. */
bool query_page_is_exhausted(const QueryPage *page);

/* Empty when zeroed. A query reuses its memory, which query_result_free releases. */
typedef struct {
	enum { RESULT_NODES, RESULT_TEXT, RESULT_NUMBER } kind;
	Hits hits; /* the nodes, in document order */
	Buf value; /* or else this */
} QueryResult;

/* Sets `result` to what the query gives from that node. A zeroed Hit is the document. */
bool query_run(const Query *query, QueryPage *page, Hit from, QueryResult *result);
void query_result_free(QueryResult *result);

#endif
