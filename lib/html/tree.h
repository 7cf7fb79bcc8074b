/*
 * A page as a libxml2 tree, for selectors. libxml2's own parser knows only HTML 4, so the tree is
 * copied from that of parser.h. It has elements, attributes and text, and no namespaces.
 */
#ifndef SWIM_TREE_H
#define SWIM_TREE_H

#include "html/parser.h"

#include <libxml/tree.h>

enum { TREE_NODE_LIMIT = 2000000 };

/* The caller frees it with xmlFreeDoc. NULL if it is too large, and failure() says how. */
xmlDoc *tree_build(const Document *document);
/* As tree_build, for a page that has been parsed within TREE_NODE_LIMIT. */
xmlDoc *tree_from_dom(const Dom *dom);

/* Whether it was parsed as HTML rather than as XML. */
static inline bool tree_is_html(const xmlDoc *tree)
{
	return tree->properties & XML_DOC_HTML;
}

/*
 * The form that was open when an element was parsed, or NULL. It need not be an ancestor, as in
 * <table><form><tr><td><input> (HTML Standard, 13.2.6.1).
 */
static inline const xmlNode *node_parser_form(const xmlNode *element)
{
	return element->psvi;
}

/* Which element of HTML a node is. SVG's, XML's and other nodes are EL_UNKNOWN. */
static inline Element node_element(const xmlNode *node)
{
	return node->type == XML_ELEMENT_NODE ? (Element)node->extra : EL_UNKNOWN;
}

/* What an element or a text of tree_from_dom's was copied from. NULL for other nodes. */
static inline const DomNode *node_original(const xmlNode *node)
{
	return node->type == XML_ELEMENT_NODE || node->type == XML_TEXT_NODE ? node->_private
									     : NULL;
}

#endif
