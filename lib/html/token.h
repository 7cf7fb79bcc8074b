/* A tag, a doctype or a run of text, as pieces of the source. tokenizer.h makes them. */
#ifndef SWIM_TOKEN_H
#define SWIM_TOKEN_H

#include "html/element.h"
#include "html/reference.h"

typedef enum { TOKEN_TEXT, TOKEN_START, TOKEN_END, TOKEN_DOCTYPE } TokenKind;

typedef struct {
	Str name, value;
} Attribute;

typedef struct {
	TokenKind kind;
	Str text;    /* the text, a tag's name in its own case, or what follows <!DOCTYPE */
	Place place; /* of text */
	Element element;
	bool self_closing;
	bool foreign;                /* it starts an element of SVG or MathML */
	ARRAY(Attribute) attributes; /* in order, with any duplicates */
} Token;

/* The source of the first attribute of that name. Its `p` is NULL if there is none. */
static inline Str token_attribute(const Token *token, Str name)
{
	for (size_t i = 0; i < token->attributes.n; i++) {
		const Attribute *attribute = &token->attributes.at[i];
		if (attribute->name.n == name.n && str_case_eq(attribute->name, name))
			return attribute->value;
	}
	return (Str){0};
}

/* An XML name without its prefix. */
static inline Str local_name(Str name)
{
	size_t colon = str_find(name, ':');
	return colon < name.n ? str_from(name, colon + 1) : name;
}

#endif
