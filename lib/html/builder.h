/* What the parts of the tree builder share. Sections are those of the HTML Standard. */
#ifndef SWIM_BUILDER_H
#define SWIM_BUILDER_H

#include "html/node.h"
#include "html/token.h"

/* Like a browser's, the tree goes only so deep: further elements stand side by side. */
enum { DEPTH_LIMIT = 512, FORMATTING_LIMIT = 64 };

typedef struct {
	xmlDoc *tree;
	bool xml, quirks;
	xmlNode *html, *head, *body, *form;
	xmlNode *foreign; /* the last outermost svg or math, and where it was opened */
	size_t foreign_depth, depth;
	xmlNode *open[DEPTH_LIMIT + 1]; /* from 1; the first is the document */
	size_t active_count;
	xmlNode *active[FORMATTING_LIMIT]; /* formatting elements, and NULL for a marker */
	size_t nodes;
	const char *over_limit; /* which limit the page has passed, as a sentence; or NULL */
	Buf text;               /* waiting to become one node */
	Buf name, value;
} Builder;

static inline Element open_element(const Builder *builder, size_t depth)
{
	return node_element(builder->open[depth]);
}

static inline Element current(const Builder *builder)
{
	return open_element(builder, builder->depth);
}

/* builder.c: making nodes and putting them in place. */

xmlNode *builder_new_element(Builder *builder, const Token *tag);
xmlNode *builder_copy_element(Builder *builder, xmlNode *original);
/* Adds those of the tag's attributes that the node lacks. */
void builder_add_attributes(Builder *builder, xmlNode *node, const Token *tag);
/* Appends to `parent`, or if that is a table with no place for it, puts it before the table. */
void builder_place(Builder *builder, xmlNode *parent, xmlNode *node);
/* Places an element in the current one, and makes it current. */
xmlNode *builder_open(Builder *builder, xmlNode *node);
xmlNode *builder_open_implied(Builder *builder, Element element);
/* Places the waiting text. */
void builder_flush_text(Builder *builder);
/* The depth of the innermost open `element`, if nothing with a `barrier` trait is nearer; or 0. */
size_t depth_in_scope(const Builder *builder, Element element, unsigned barrier);

/* formatting.c: elements such as <b>, which outlast their parents (13.2.4.3). */

/* Adds an element, or with NULL a marker, to the active ones. */
void formatting_push(Builder *builder, xmlNode *node);
void formatting_clear_to_marker(Builder *builder);
void formatting_reopen(Builder *builder);
/* Ends the last active such element. Returns false if there is none. */
bool formatting_end(Builder *builder, Element element);

/* in_body.c: the tags of the body and of tables (13.2.6.4.7 to 13.2.6.4.15). */

void body_start(Builder *builder, const Token *tag);
void body_end(Builder *builder, const Token *tag);

#endif
