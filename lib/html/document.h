/* A body as text: what kind it is, and its characters in UTF-8. */
#ifndef SWIM_DOCUMENT_H
#define SWIM_DOCUMENT_H

#include "base/buf.h"

typedef enum {
	SYNTAX_OTHER,
	SYNTAX_HTML,
	SYNTAX_XHTML,
	SYNTAX_FEED, /* an XML sitemap, RSS or Atom, whatever its media type */
	SYNTAX_XML,
	SYNTAX_CSS,
	SYNTAX_PLAIN,
} Syntax;

/* Empty when zeroed. Reading into it again reuses `decoded`, which its owner frees. */
typedef struct {
	Str default_charset; /* the owner's label for a body that declares none; empty for UTF-8 */
	Syntax syntax;
	const char *charset; /* as charset_named gives it, or NULL for UTF-8 */
	Str text;            /* a body in UTF-8 is neither copied nor checked */
	Buf decoded;
	bool replaced; /* decoding put U+FFFD for some bytes */
} Document;

/* The encoding is that of a byte order mark, else the header's, else the body's, else the default.
 */
void document_read(Document *document, Str type, Str headers, Str body);
/* Makes `text` valid UTF-8, with U+FFFD for what was not. */
void document_repair(Document *document);
/* Whether it is valid in its encoding. What is not text always is. */
bool document_is_valid(const Document *document);

static inline bool document_is_html(const Document *document)
{
	return document->syntax == SYNTAX_HTML || document->syntax == SYNTAX_XHTML;
}

static inline bool document_is_markup(const Document *document)
{
	return document->syntax >= SYNTAX_HTML && document->syntax <= SYNTAX_XML;
}

#endif
