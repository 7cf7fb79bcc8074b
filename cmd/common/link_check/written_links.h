/* A stored page's links as it writes them: with the fragments and the text that a crawl drops. */
#ifndef SWIM_WRITTEN_LINKS_H
#define SWIM_WRITTEN_LINKS_H

#include "html/document.h"
#include "query/rows.h"

typedef struct {
	char *url;      /* absolute and without its fragment; as written if it is not valid */
	char *fragment; /* without its #, or NULL */
	char *text;
	bool valid;
} WrittenLink;

/* Empty when zeroed. */
typedef struct {
	WrittenLink *at;
	size_t n, room;
} WrittenLinks;

/* Decodes a stored page. False if its body is not at hand. It is valid until the Rows move. */
bool stored_document(Document *document, Rows *rows, const StoredPage *page);

/* Lists the links of a page at `url`, in order; or only those with a fragment. */
void written_links_read(WrittenLinks *links, Str url, const StoredPage *page,
			const Document *document, bool only_fragments);
void written_links_free(WrittenLinks *links);

#endif
