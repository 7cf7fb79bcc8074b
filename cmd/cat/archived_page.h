/* Making page records of WARC records. */
#ifndef SWIM_ARCHIVED_PAGE_H
#define SWIM_ARCHIVED_PAGE_H

#include "cat/catalog.h"
#include "cat/message.h"
#include "cat/page_choice.h"

/* The response of one record. Empty when zeroed; archived_page_free releases it. */
typedef struct {
	Message message;
	Str truncated; /* why the body is cut short, or empty */
	Message revisit;
	Buf meta, url, scratch;
} ArchivedPage;

/* Reads a request record. */
void archived_request_read(ArchivedRequest *request, const WarcRecord *record);

/* Decodes a record's response, which then points into it. A body that is too large is left out. */
bool archived_page_read(ArchivedPage *page, const WarcRecord *record, bool lacks_segments);
/*
 * Appends the page, if it is among those chosen. `record` gives its URL and date: it is the one
 * read, or a revisit of that.
 */
void archived_page_print(ArchivedPage *page, const WarcRecord *record,
			 const ArchivedRequest *request, PageChoice *choice, Buf *out);
void archived_page_free(ArchivedPage *page);

#endif
