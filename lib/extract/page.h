/* A page while it is extracted, and the links and items found on it so far. */
#ifndef SWIM_PAGE_H
#define SWIM_PAGE_H

#include "html/document.h"
#include "html/dom.h"
#include "record/record.h"
#include "url/url.h"

enum { LINK_LIMIT = 250000, FOUND_LIMIT = 64 << 20 };
/* A sitemap of 50 MB may give each of its URLs in many languages, so its limits are higher. */
enum { SITEMAP_ALLOWANCE = 4 };

typedef struct {
	Str url;         /* may be relative */
	const Url *base; /* what it is relative to, if not the page's base */
	Str handler, args;
	Str meta;        /* encoded */
	const char *rel; /* added to `meta`, unless NULL */
	bool logout;     /* likewise, as logout=1 */
} Link;

/* Where a link's record lies in `found`. */
typedef struct {
	uint32_t start, length;
} Span;

/* Empty when zeroed. Opening it again reuses its memory; page_free releases that. */
typedef struct {
	Record record;
	Str type, headers, body;
	Document document;
	Dom dom; /* parsed only for the rules that need it */
	Url url, base;
	Url resolved; /* by page_resolve */
	Buf found;    /* link and item records */
	bool is_sitemap;
	const char *fault;   /* why it is unprocessed, as a word, or NULL */
	Buf why;             /* and as a sentence */
	const char *warning; /* a problem that does not fail the page, or NULL */
	Buf notes;           /* pairs that its META gains if it is extracted */
	Buf scratch;         /* free for any extractor's use */
	Span *links;         /* a hash table, to leave out repeats */
	size_t link_count, link_slots;
	Buf type_text, headers_text, body_text;
} Page;

/* The record's line must last until page_close. */
void page_open(Page *page, const Record *record);
/* Appends what was found and then the page, or after a fault just the page, as unprocessed. */
void page_close(Page *page, Buf *out);
void page_free(Page *page);

/* Gives up on the page. The first fault is the one that counts. */
void page_fail(Page *page, const char *fault, const char *format, ...)
	__attribute__((format(printf, 3, 4)));

/* Sets `resolved`, or returns false if that is not a valid http or https URL. */
bool page_resolve(Page *page, Str url);
/* Adds a link, unless the page has it already. Returns false if it does not resolve. */
bool page_link(Page *page, const Link *link);

/* An item is page_item, page_field for each field, then page_item_end. `meta` is encoded. */
void page_item(Page *page, Str name, Str meta);
void page_field(Page *page, Str name, Str value);
void page_item_end(Page *page);

#endif
