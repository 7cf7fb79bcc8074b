#include "html/tree.h"

#include <libxml/xpath.h>

typedef struct {
	const Dom *dom;
	xmlDoc *tree;
	Buf name, value;
} TreeCopier;

static const xmlChar *name_of(TreeCopier *copier, Str source)
{
	copier->name.n = 0;
	dom_add_name(&copier->name, copier->dom, source);
	return BAD_CAST buf_cstr(&copier->name);
}

static xmlNode *copy_node(TreeCopier *copier, const DomNode *original)
{
	Buf *value = &copier->value;
	if (original->is_text) {
		value->n = 0;
		dom_add_text(value, copier->dom, original);
		return xmlNewDocTextLen(copier->tree, BAD_CAST buf_cstr(value), (int)value->n);
	}
	xmlNode *node = xmlNewDocNode(copier->tree, NULL, name_of(copier, original->name), NULL);
	node->extra = original->element;
	for (uint32_t i = 0; i < MIN(original->size, ATTRIBUTE_LIMIT); i++) {
		const Attribute *attribute = &copier->dom->attributes.at[original->start + i];
		const xmlChar *name = name_of(copier, attribute->name);
		if (i && xmlHasProp(node, name))
			continue;
		value->n = 0;
		html_decode(value, attribute->value, IN_ATTRIBUTE);
		xmlNewProp(node, name, BAD_CAST buf_cstr(value))->_private = (void *)attribute;
	}
	return node;
}

/* xmlAddChild is not used: it joins texts in quadratic time. */
static void append_child(xmlNode *parent, xmlNode *node)
{
	node->parent = parent;
	node->prev = parent->last;
	*(node->prev ? &node->prev->next : &parent->children) = node;
	parent->last = node;
}

/* libxml2 would take a lack of memory for a fault of the page, or of its selector. */
static void *allocate(size_t size)
{
	return mem_resize(NULL, size);
}

static char *duplicate(const char *text)
{
	return str_dup(str_of(text));
}

xmlDoc *tree_from_dom(const Dom *dom)
{
	const DomNode *nodes = dom->nodes.at;
	xmlMemSetup(free, allocate, mem_resize, duplicate);
	TreeCopier copier = {.dom = dom, .tree = xmlNewDoc(NULL)};
	xmlNode **copies = mem_new(dom->nodes.n * sizeof(xmlNode *));
	copier.tree->_private = copies;
	copies[0] = (xmlNode *)copier.tree;
	for (size_t i = 1; i < dom->nodes.n; i++) {
		copies[i] = copy_node(&copier, &nodes[i]);
		copies[i]->_private = &copies[i];
		append_child(copies[nodes[i].parent], copies[i]);
	}
	for (size_t i = 1; i < dom->nodes.n; i++)
		if (nodes[i].form)
			copies[i]->psvi = copies[nodes[i].form];
	buf_free(&copier.name);
	buf_free(&copier.value);
	xmlXPathOrderDocElems(copier.tree); /* so that sorting matches is quick */
	return copier.tree;
}

void tree_free(xmlDoc *tree)
{
	if (tree)
		free(tree->_private);
	xmlFreeDoc(tree);
}

xmlNode *tree_node(const xmlDoc *tree, Hit hit)
{
	xmlNode *node = ((xmlNode **)tree->_private)[hit.node];
	for (xmlAttr *each = hit.attribute ? node->properties : NULL; each; each = each->next)
		if (each->_private == hit.attribute)
			return (xmlNode *)each;
	return node;
}

Hit node_hit(const xmlNode *node)
{
	if (node->type == XML_DOCUMENT_NODE)
		return (Hit){0};
	if (node->type == XML_ATTRIBUTE_NODE)
		return (Hit){node_hit(node->parent).node, node->_private};
	if (!node->_private) /* libxml2 keeps an attribute's value in a text node */
		return node_hit(node->parent);
	return (Hit){
		.node = (uint32_t)((xmlNode **)node->_private - (xmlNode **)node->doc->_private)};
}
