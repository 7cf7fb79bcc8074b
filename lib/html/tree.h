/*
 * A page as a libxml2 tree, for XPath. libxml2's own parser knows only HTML 4, so the tree is
 * copied from that of parser.h. It has elements, attributes and text, and no namespaces.
 */
#ifndef SWIM_TREE_H
#define SWIM_TREE_H

#include "html/dom.h"

#include <libxml/tree.h>

/* The caller frees it with tree_free, which also takes NULL. */
xmlDoc *tree_from_dom(const Dom *dom);
void tree_free(xmlDoc *tree);

/* The copy of a node or an attribute, and the way back. */
xmlNode *tree_node(const xmlDoc *tree, Hit hit);
Hit node_hit(const xmlNode *node);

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
