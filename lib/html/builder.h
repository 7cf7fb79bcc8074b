/* What the parts of the tree builder share. Sections are those of the HTML Standard. */
#ifndef SWIM_BUILDER_H
#define SWIM_BUILDER_H

#include "html/dom.h"

/* Like a browser's, the tree goes only so deep: further elements stand side by side. */
enum { DEPTH_LIMIT = 512, FORMATTING_LIMIT = 64 };

/* A node's siblings and last child, while nodes may still move. 0 stands for none. */
typedef struct {
	uint32_t previous, next, last;
} NodeLinks;

/* Nodes are known by their indexes in dom->nodes. */
typedef struct {
	Dom *dom;
	ARRAY(NodeLinks) links; /* of each node */
	bool out_of_order;      /* some node does not stand where it was made */
	bool xml, quirks;
	uint32_t html, head, body, form;
	uint32_t foreign; /* the last outermost svg or math, and where it was opened */
	size_t foreign_depth, depth;
	uint32_t open[DEPTH_LIMIT + 1]; /* from 1; the first is the document */
	size_t active_count;
	uint32_t active[FORMATTING_LIMIT]; /* formatting elements, and 0 for a marker */
	size_t work;                       /* nodes made or moved, and their attributes */
	size_t placed_text;                /* the rest of dom->text waits to become one node */
	bool has_words;                    /* that is not all white space */
	Str raw_text;                      /* or this waits, in a script or a style */
} Builder;

/* Valid until the next node is made. */
static inline DomNode *node_at(const Builder *builder, uint32_t index)
{
	return &builder->dom->nodes.at[index];
}

static inline Element open_element(const Builder *builder, size_t depth)
{
	return node_at(builder, builder->open[depth])->element;
}

static inline Element current(const Builder *builder)
{
	return open_element(builder, builder->depth);
}

/* builder.c: making nodes and putting them in place. */

/* Empties the dom. */
void builder_start(Builder *builder);
/* Puts the nodes in document order, and frees what else the builder holds. */
void builder_finish(Builder *builder);
uint32_t builder_new_element(Builder *builder, const Token *tag);
uint32_t builder_copy_element(Builder *builder, uint32_t original);
/* Adds those of the tag's attributes that the node lacks. */
void builder_add_attributes(Builder *builder, uint32_t index, const Token *tag);
/* Appends to `parent`, or if that is a table with no place for it, puts it before the table. */
void builder_place(Builder *builder, uint32_t parent, uint32_t node);
void builder_unlink(Builder *builder, uint32_t node);
/* Places an element in the current one, and makes it current. */
uint32_t builder_open(Builder *builder, uint32_t node);
uint32_t builder_open_implied(Builder *builder, Element element);
/* Places the waiting text. */
void builder_flush_text(Builder *builder);
/* The depth of the innermost open `element`, if nothing with a `barrier` trait is nearer; or 0. */
size_t depth_in_scope(const Builder *builder, Element element, unsigned barrier);

/* formatting.c: elements such as <b>, which outlast their parents (13.2.4.3). */

/* Adds an element, or with 0 a marker, to the active ones. */
void formatting_push(Builder *builder, uint32_t node);
void formatting_clear_to_marker(Builder *builder);
void formatting_reopen(Builder *builder);
/* Ends the last active such element. Returns false if there is none. */
bool formatting_end(Builder *builder, Element element);

/* in_body.c: the tags of the body and of tables (13.2.6.4.7 to 13.2.6.4.15). */

void body_start(Builder *builder, const Token *tag);
void body_end(Builder *builder, const Token *tag);

#endif
