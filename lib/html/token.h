/*
 * The tokenizer of the HTML Standard, 13.2.5, with scripting off. It copies nothing: names, values
 * and text are pieces of the source, for reference.h to decode. It passes over comments.
 */
#ifndef SWIM_TOKEN_H
#define SWIM_TOKEN_H

#include "html/element.h"
#include "html/foreign.h"
#include "html/reference.h"

typedef enum { TOKEN_TEXT, TOKEN_START, TOKEN_END, TOKEN_DOCTYPE } TokenKind;

typedef struct {
	Str name, value;
} Attribute;

typedef struct Token {
	TokenKind kind;
	Str text;    /* the text, a tag's name in its own case, or what follows <!DOCTYPE */
	Place place; /* of text */
	Element element;
	bool self_closing;
	bool foreign;                /* it starts an element of SVG or MathML */
	ARRAY(Attribute) attributes; /* in order, with any duplicates */
} Token;

/* Set the first three and zero the rest. The owner calls tokenizer_free. */
typedef struct {
	Str rest;
	bool xml;       /* CDATA sections anywhere, and no raw text */
	bool tags_only; /* pass over ordinary text, and end tags that change no state */
	Element raw;    /* the element whose raw text comes next */
	Foreign foreign;
	Token token;
} Tokenizer;

/* The next token, good until the next call, or NULL at the end. */
const Token *token_next(Tokenizer *tokenizer);
void tokenizer_free(Tokenizer *tokenizer);

/* The source of the first attribute of that name. Its `p` is NULL if there is none. */
Str token_attribute(const Token *token, Str name);

/* An XML name without its prefix. */
static inline Str local_name(Str name)
{
	size_t colon = str_find(name, ':');
	return colon < name.n ? str_from(name, colon + 1) : name;
}

/* The length of the raw text that starts `source`, up to the end tag of `element`. */
size_t raw_text_length(Str source, Element element);

#endif
