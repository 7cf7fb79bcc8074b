/* A parsed page: its elements and text as one array, in document order. parser.h builds it. */
#ifndef SWIM_DOM_H
#define SWIM_DOM_H

#include "html/token.h"

/* An element's further attributes are not looked at, and selectors refuse them. */
enum { ATTRIBUTE_LIMIT = 512 };

typedef enum { NO_FORMULA, INLINE_FORMULA, DISPLAY_FORMULA } FormulaKind;

typedef struct {
	Str name;             /* an element's, as in the source; or the source of raw text */
	uint32_t parent, end; /* its descendants are the nodes after it and before `end` */
	uint32_t start, size; /* its part of Dom.text, or for an element of Dom.attributes */
	uint32_t form;        /* the form that was open when it was parsed, or 0 */
	Element element : 8;  /* EL_UNKNOWN for text, and for what is foreign */
	bool is_text : 1;
	bool blank : 1;   /* a text of nothing but white space */
	bool foreign : 1; /* an element of SVG or MathML */
	/* The rest is for lib/text to set. */
	bool hides : 1;          /* it hides itself and all within it */
	bool hidden : 1;         /* it is left out of the text, for that or any other reason */
	bool removed : 1;        /* the user has taken it out */
	bool is_diff : 1;        /* its lines of code have the signs of a diff */
	bool is_icon : 1;        /* an image that stands for a value */
	FormulaKind formula : 2; /* it is a text of TeX */
} DomNode;

/* Empty when zeroed. It points into its source. Parsing into it again reuses its memory. */
typedef struct {
	ARRAY(DomNode) nodes; /* the first stands for the document */
	ARRAY(Attribute) attributes;
	Buf text; /* valid UTF-8. Scripts and styles are left in the source, since few are read */
	bool xml;
} Dom;

/* A node, or one of its attributes. */
typedef struct {
	uint32_t node;
	const Attribute *attribute; /* NULL for the node itself */
} Hit;

typedef ARRAY(Hit) Hits;

/* Loops over the indexes of a node's children. */
#define EACH_CHILD(child, dom, parent)                                                             \
	for (uint32_t child = (parent) + 1; (child) < (dom)->nodes.at[parent].end;                 \
	     (child) = (dom)->nodes.at[child].end)

/* The source of an element's attribute, for html_value. Its `p` is NULL if there is none. */
static inline Str dom_attribute(const Dom *dom, const DomNode *node, Str name)
{
	for (uint32_t i = 0; i < MIN(node->size, ATTRIBUTE_LIMIT) && !node->is_text; i++) {
		const Attribute *attribute = &dom->attributes.at[node->start + i];
		if (attribute->name.n == name.n && !((attribute->name.p[0] ^ name.p[0]) & 0x1F) &&
		    (str_eq(attribute->name, name) || str_case_eq(attribute->name, name)))
			return attribute->value;
	}
	return (Str){0};
}

/* Takes the next word of an attribute that lists them, as class does. Empty at the end. */
static inline Str dom_next_word(Str *rest)
{
	size_t start = 0, end;
	while (start < rest->n && ascii_space(rest->p[start]))
		start++;
	for (end = start; end < rest->n && !ascii_space(rest->p[end]);)
		end++;
	Str word = str_from(str_upto(*rest, end), start);
	*rest = str_from(*rest, end);
	return word;
}

/* Trims `text` from `start` on, and leaves one space for each run of white space within it. */
static inline void dom_collapse(Buf *text, size_t start)
{
	Str rest = str_from(buf_str(text), start);
	text->n = start;
	for (Str word; (word = dom_next_word(&rest)).n; text->n += word.n) {
		if (text->n > start)
			text->p[text->n++] = ' ';
		memmove(text->p + text->n, word.p, word.n);
	}
}

/* Appends the name of an element or an attribute, which HTML has in lower case. */
static inline void dom_add_name(Buf *out, const Dom *dom, Str source)
{
	size_t start = out->n;
	html_decode(out, source, IN_RAW_TEXT);
	for (size_t i = start; i < out->n && !dom->xml; i++)
		out->p[i] = ascii_lower(out->p[i]);
}

/* The characters of a text node. Empty for the raw text of a script or a style. */
static inline Str dom_text(const Dom *dom, const DomNode *node)
{
	return (Str){buf_str(&dom->text).p + node->start, node->size};
}

/* Appends the characters of any text node. */
static inline void dom_add_text(Buf *out, const Dom *dom, const DomNode *node)
{
	buf_add(out, dom_text(dom, node));
	html_decode(out, node->name, IN_RAW_TEXT);
}

/* Appends the text of the first title element, on one line. */
static inline void dom_add_title(Buf *out, const Dom *dom)
{
	size_t start = out->n;
	uint32_t i = 1;
	while (i < dom->nodes.n && dom->nodes.at[i].element != EL_TITLE)
		i++;
	if (i < dom->nodes.n && dom->nodes.at[i].end > i + 1 && dom->nodes.at[i + 1].is_text)
		dom_add_text(out, dom, &dom->nodes.at[i + 1]);
	dom_collapse(out, start);
}

/* Replaces a text node's characters. `text` must not be the dom's own. */
static inline void dom_set_text(Dom *dom, DomNode *node, Str text)
{
	node->start = (uint32_t)dom->text.n;
	node->size = (uint32_t)text.n;
	node->blank = !str_trim(text).n;
	buf_add(&dom->text, text);
}

static inline void dom_hide(Dom *dom, uint32_t root)
{
	DomNode *nodes = dom->nodes.at;
	nodes[root].hides = true;
	for (uint32_t i = root; i < nodes[root].end;) {
		uint32_t next =
			nodes[i].hidden && nodes[i].hides && i > root ? nodes[i].end : i + 1;
		nodes[i].hidden = true;
		i = next;
	}
}

static inline void dom_free(Dom *dom)
{
	free(dom->nodes.at);
	free(dom->attributes.at);
	buf_free(&dom->text);
}

#endif
