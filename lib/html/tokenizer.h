/*
 * The tokenizer of the HTML Standard, 13.2.5, with scripting off. It copies nothing: names, values
 * and text are pieces of the source, for reference.h to decode. It passes over comments.
 */
#ifndef SWIM_TOKENIZER_H
#define SWIM_TOKENIZER_H

#include "html/foreign.h"
#include "html/token.h"

/* Set the first three and zero the rest. The owner calls tokenizer_free. */
typedef struct {
	Str rest;
	bool xml;            /* CDATA sections anywhere, and no raw text */
	bool tags_only;      /* pass over ordinary text, and end tags that change no state */
	Element raw_text_of; /* the element, such as script, whose raw text comes next */
	Foreign foreign;
	Token token;
} Tokenizer;

/* The next token, good until the next call, or NULL at the end. */
const Token *token_next(Tokenizer *tokenizer);
void tokenizer_free(Tokenizer *tokenizer);

#endif
