#include "html/builder.h"

/* libxml2 walks an element's attributes to add one. */
enum { NODE_LIMIT = 2000000, ATTRIBUTE_LIMIT = 512 };

static void count_node(Builder *builder)
{
	if (++builder->nodes > NODE_LIMIT)
		builder->over_limit = "its tree has more than 2000000 nodes";
}

static const xmlChar *name_of(Builder *builder, Str source)
{
	Buf *name = &builder->name;
	name->n = 0;
	html_decode(name, source, IN_RAW_TEXT);
	for (size_t i = 0; i < name->n && !builder->xml; i++)
		name->p[i] = ascii_lower(name->p[i]);
	return BAD_CAST buf_cstr(name);
}

void builder_add_attributes(Builder *builder, xmlNode *node, const Token *tag)
{
	size_t count = tag->attributes.n;
	for (const xmlAttr *had = node->properties; had; had = had->next)
		count++;
	if (count > ATTRIBUTE_LIMIT)
		builder->over_limit = "an element has more than 512 attributes";
	for (size_t i = 0; i < tag->attributes.n && !builder->over_limit; i++) {
		const xmlChar *name = name_of(builder, tag->attributes.at[i].name);
		if (xmlHasProp(node, name))
			continue;
		builder->value.n = 0;
		html_decode(&builder->value, tag->attributes.at[i].value, IN_ATTRIBUTE);
		xmlNewProp(node, name, BAD_CAST buf_cstr(&builder->value));
		count_node(builder);
	}
}

xmlNode *builder_new_element(Builder *builder, const Token *tag)
{
	xmlNode *node = xmlNewDocNode(builder->tree, NULL, name_of(builder, tag->text), NULL);
	node->extra = (unsigned short)(tag->foreign ? EL_UNKNOWN : tag->element);
	builder_add_attributes(builder, node, tag);
	count_node(builder);
	return node;
}

xmlNode *builder_copy_element(Builder *builder, xmlNode *original)
{
	enum { BYTES_A_NODE = 128 }; /* so that copies of a long value count for their size */
	xmlNode *node = xmlNewDocNode(builder->tree, NULL, original->name, NULL);
	node->extra = original->extra;
	for (const xmlAttr *each = original->properties; each; each = each->next) {
		xmlNewProp(node, each->name, each->children->content);
		builder->nodes +=
			1 + (size_t)(xmlStrlen(each->name) + xmlStrlen(each->children->content)) /
				    BYTES_A_NODE;
	}
	count_node(builder);
	return node;
}

static bool holds_only_table_parts(Element element)
{
	return element == EL_TABLE ||
	       (element_is(element, TABLE_PART) && !element_is(element, SCOPE));
}

static bool may_stand_in_table(const xmlNode *node)
{
	Element element = node_element(node);
	if (element == EL_INPUT) {
		const xmlAttr *type = xmlHasProp(node, BAD_CAST "type");
		return type && xmlStrcasecmp(type->children->content, BAD_CAST "hidden") == 0;
	}
	return xmlIsBlankNode(node) || element_is(element, TABLE_PART) || element == EL_SCRIPT ||
	       element == EL_STYLE || element == EL_TEMPLATE || element == EL_FORM;
}

/* Foster parenting (13.2.6.1). xmlAddChild is not used: it joins texts in quadratic time. */
void builder_place(Builder *builder, xmlNode *parent, xmlNode *node)
{
	xmlNode *next = NULL;
	if (!builder->xml && holds_only_table_parts(node_element(parent)) &&
	    !may_stand_in_table(node)) {
		size_t table = depth_in_scope(builder, EL_TABLE, SCOPE);
		next = table ? builder->open[table] : NULL;
		parent = next ? next->parent : parent;
	}
	node->parent = parent;
	node->next = next;
	node->prev = next ? next->prev : parent->last;
	*(node->prev ? &node->prev->next : &parent->children) = node;
	*(next ? &next->prev : &parent->last) = node;
}

xmlNode *builder_open(Builder *builder, xmlNode *node)
{
	builder->depth -= builder->depth == DEPTH_LIMIT;
	builder_place(builder, builder->open[builder->depth], node);
	return builder->open[++builder->depth] = node;
}

xmlNode *builder_open_implied(Builder *builder, Element element)
{
	Token tag = {.text = element_name(element), .element = element};
	return builder_open(builder, builder_new_element(builder, &tag));
}

void builder_flush_text(Builder *builder)
{
	if (builder->text.n && builder->depth) {
		builder_place(builder, builder->open[builder->depth],
			      xmlNewDocText(builder->tree, BAD_CAST buf_cstr(&builder->text)));
		count_node(builder);
	}
	builder->text.n = 0;
}

size_t depth_in_scope(const Builder *builder, Element element, unsigned barrier)
{
	for (size_t depth = builder->depth; depth; depth--) {
		if (open_element(builder, depth) == element)
			return depth;
		if (element_is(open_element(builder, depth), barrier))
			break;
	}
	return 0;
}
