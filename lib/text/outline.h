/*
 * A page's elements and text as one array, in document order. It costs a fraction of html/tree.h:
 * it follows the rules for end tags that may be left out, but never moves or copies an element.
 */
#ifndef SWIM_OUTLINE_H
#define SWIM_OUTLINE_H

#include "html/tokenizer.h"

/* Deeper elements become siblings, so that code may recurse over an outline. */
enum { OUTLINE_DEPTH = 256 };

typedef struct {
	Str name;             /* of an element, as in the source */
	uint32_t parent, end; /* its descendants are the nodes after it and before `end` */
	uint32_t start,
		size; /* its part of Outline.text, or for an element of Outline.attributes */
	Element element;
	bool is_text;
	bool hides;  /* it is a script or the like, or the page hides it by an attribute */
	bool hidden; /* it is no part of the text, for that reason or an ancestor's */
} OutlineNode;

/* Empty when zeroed. It points into its source. Reading into it again reuses its memory. */
typedef struct {
	ARRAY(OutlineNode) nodes; /* the first stands for the document */
	ARRAY(Attribute) attributes;
	Buf text; /* valid UTF-8, with white space collapsed unless the page preserves it */
} Outline;

/* Loops over the indexes of a node's children. */
#define EACH_CHILD(child, outline, parent)                                                         \
	for (uint32_t child = (parent) + 1; (child) < (outline)->nodes.at[parent].end;             \
	     (child) = (outline)->nodes.at[child].end)

void outline_read(Outline *outline, Str source, bool xml);
void outline_free(Outline *outline);

/* The source of an element's attribute, for html_value. Its `p` is NULL if there is none. */
Str outline_attribute(const Outline *outline, const OutlineNode *node, Str name);

static inline Str outline_text(const Outline *outline, const OutlineNode *node)
{
	return (Str){outline->text.p + node->start, node->size};
}

#endif
