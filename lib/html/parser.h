/* The tree builder of the HTML Standard, 13.2.6, which also reads XML leniently. */
#ifndef SWIM_PARSER_H
#define SWIM_PARSER_H

#include "html/document.h"
#include "html/dom.h"

/*
 * Replaces `dom` with the document's tree. Past `node_limit` elements, attributes and texts it
 * fails, and failure() says so. The tree is at most about 1,000 deep, so code may recurse over it.
 */
bool html_parse(Dom *dom, const Document *document, size_t node_limit);

#endif
