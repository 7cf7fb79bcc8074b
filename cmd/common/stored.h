/* What swim-cat, swim-export and swim-diff read from stored pages. */
#ifndef SWIM_STORED_H
#define SWIM_STORED_H

#include "common/listing.h"
#include "export/page_request.h"
#include "html/document.h"

/* Pages whose body was not at hand. Empty when zeroed. */
typedef struct {
	int64_t unwanted; /* it was only checked, or of another --type */
	int64_t large;    /* --large-files left it in a file */
	int64_t lacking;  /* --bodies none, or swim-spool */
} Bodiless;

/* Goes to the next row that has a page. For a URL that was named, having none is a fault. */
const Row *stored_next(Listing *listing, StoredPage *page);

/*
 * Reads a page's body from `rows`, or else gives an empty one and returns false. A body that is
 * damaged or lacking is a fault of the listing; only the first that is lacking is reported.
 */
bool stored_body(Listing *listing, Rows *rows, const Row *row, const StoredPage *page,
		 Bodiless *bodiless, Str *body);
/* Says how many more were lacking. */
void stored_report(const Bodiless *bodiless);

static inline PageRequest stored_request(const Row *row)
{
	Str method = str_eq(row->method, S("GET")) ? S("") : row->method;
	return (PageRequest){row->url, method, row->data, row->content_type};
}

/* Where a redirect leads, as an absolute URL if it is valid; empty for any other page. */
Str stored_location(const Row *row, const StoredPage *page, Buf *out);
/* Where a page leads that is only a refresh, as its source spells that; empty for any other page.
 */
Str stored_refresh(const Document *document, Str headers);

#endif
