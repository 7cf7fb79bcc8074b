/* What the tree builder notes in libxml2's nodes. */
#ifndef SWIM_NODE_H
#define SWIM_NODE_H

#include "html/element.h"

#include <libxml/tree.h>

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

#endif
