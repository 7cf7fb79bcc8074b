#include "html/tree.h"

#include "base/error.h"

#include <libxml/xpath.h>

typedef struct {
	const Dom *dom;
	xmlDoc *tree;
	Buf name, value;
} TreeCopier;

static const xmlChar *name_of(TreeCopier *copier, Str source)
{
	Buf *name = &copier->name;
	name->n = 0;
	html_decode(name, source, IN_RAW_TEXT);
	for (size_t i = 0; i < name->n && !copier->dom->xml; i++)
		name->p[i] = ascii_lower(name->p[i]);
	return BAD_CAST buf_cstr(name);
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
	for (uint32_t i = 0; i < original->size; i++) {
		const Attribute *attribute = &copier->dom->attributes.at[original->start + i];
		const xmlChar *name = name_of(copier, attribute->name);
		if (i && xmlHasProp(node, name))
			continue;
		value->n = 0;
		html_decode(value, attribute->value, IN_ATTRIBUTE);
		xmlNewProp(node, name, BAD_CAST buf_cstr(value));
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
	for (size_t i = 1; i < dom->nodes.n; i++) {
		if (!nodes[i].is_text && nodes[i].size > ATTRIBUTE_LIMIT) {
			failure_set("an element has more than %d attributes", ATTRIBUTE_LIMIT);
			return NULL;
		}
	}
	xmlMemSetup(free, allocate, mem_resize, duplicate);
	TreeCopier copier = {.dom = dom, .tree = xmlNewDoc(NULL)};
	copier.tree->properties |= dom->xml ? 0 : XML_DOC_HTML;
	xmlNode **copies = mem_new(dom->nodes.n * sizeof(xmlNode *));
	copies[0] = (xmlNode *)copier.tree;
	for (size_t i = 1; i < dom->nodes.n; i++) {
		copies[i] = copy_node(&copier, &nodes[i]);
		copies[i]->_private = (void *)&nodes[i];
		append_child(copies[nodes[i].parent], copies[i]);
	}
	for (size_t i = 1; i < dom->nodes.n; i++)
		if (nodes[i].form)
			copies[i]->psvi = copies[nodes[i].form];
	free(copies);
	buf_free(&copier.name);
	buf_free(&copier.value);
	xmlXPathOrderDocElems(copier.tree); /* so that sorting matches is quick */
	return copier.tree;
}

xmlDoc *tree_build(const Document *document)
{
	Dom dom = {0};
	xmlDoc *tree = html_parse(&dom, document, TREE_NODE_LIMIT) ? tree_from_dom(&dom) : NULL;
	dom_free(&dom);
	return tree;
}
