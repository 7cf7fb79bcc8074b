/* What a page says to search engines, in its tags and headers. */
#ifndef SWIM_PAGE_FACTS_H
#define SWIM_PAGE_FACTS_H

#include "html/document.h"
#include "query/row.h"
#include "url/url.h"

/* URLs with spaces between them. Only the first few are kept, but all are counted. */
typedef struct {
	Buf text;
	int64_t count;
} UrlList;

typedef struct {
	char *url;
	char *language; /* empty if a Link header gives the URL */
} Translation;

/* Its URLs are absolute, unless they are invalid. */
typedef struct {
	Buf description, canonical;
	bool has_h1, noindex;
	UrlList without_alt; /* images */
	UrlList insecure;    /* what an https page or style sheet loads over http */
	ARRAY(Translation) translations;
} PageFacts;

/* The caller frees the facts. */
PageFacts page_facts_read(const Url *url, const StoredPage *page, const Document *document);
void page_facts_free(PageFacts *facts);

#endif
