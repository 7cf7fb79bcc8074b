/* What a reader sees of a page. */
#ifndef SWIM_TEXT_H
#define SWIM_TEXT_H

#include "html/document.h"
#include "text/markdown/destination.h"
#include "text/metadata.h"
#include "text/plain.h"
#include "text/visible.h"

/* Zeroed, it asks for all of the text, plain. */
typedef struct {
	bool main;            /* only the main content */
	bool comments;        /* and then the comments of its readers */
	const Query *content; /* only what this matches */
	Queries removed;      /* without what these match */
	bool markdown;
	Relinker relinker;
	bool declared; /* also what the page declares of itself */
} TextRequest;

/* All unescaped. `url` may be empty. `meta` is the page's, and may name its encoding. */
typedef struct {
	Str url, meta, type, headers, body;
} TextSource;

/* Empty when zeroed. Reading into it again reuses its memory. All of its text is valid UTF-8. */
typedef struct {
	Buf title, text;
	Buf metadata[METADATA_COUNT];
	bool readable;  /* it is HTML, plain text or Markdown; any other type has no text */
	bool unmatched; /* it is HTML, and `content` matched nothing */
	Document document;
	Dom dom;
	Url base;
	bool has_base, has_tree;
	Buf scratch;
} PageText;

/*
 * HTML loses its scripts, styles and hidden elements. Runs of white space become one space outside
 * <pre>, and blocks take lines of their own. Plain text and Markdown are only decoded.
 * Fails if the page is too large, or `content` cannot be evaluated; failure() says why.
 */
bool page_text_read(PageText *page, const TextRequest *request, const TextSource *source);
/* Its two halves. The first has most of the work, and leaves the request's relinker alone. */
bool page_text_parse(PageText *page, const TextRequest *request, const TextSource *source);
void page_text_write(PageText *page, const TextRequest *request);
/* Replaces the text of the page that was last read with this, which is taken as UTF-8. */
void page_text_take_plain(PageText *page, const TextRequest *request, Str text);
/* Reads only the title, which is much quicker. */
void page_text_read_title(PageText *page, const TextSource *source);
void page_text_free(PageText *page);

/* Appends a node as Markdown. `base` and `charset` are as for url_parse. */
bool markdown_of_node(Buf *out, const Dom *page, uint32_t node, const Url *base, Str charset);

#endif
