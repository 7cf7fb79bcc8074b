/* What the fuzz targets of lib/extract share. */
#ifndef SWIM_FUZZ_PAGE_H
#define SWIM_FUZZ_PAGE_H

#include "base/utf8.h"
#include "extract/page.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void require(bool holds)
{
	if (!holds)
		abort();
}

/* The body stays where libFuzzer put it, so that reading past its end is caught. */
static inline void open_page(Page *page, Str type, Str body)
{
	Record record;
	require(record_parse(&record, S("page\t1\thttp://h/d/p\t-\t-\t-\t200\t-\t-\t-\t.")));
	page_open(page, &record);
	page->type = type;
	page->body = body;
	document_read(&page->document, type, S(""), body);
}

/* Whatever was in the page, what comes out is whole records of UTF-8, and the page is the last. */
static inline void close_page(Page *page)
{
	Buf out = {0};
	page_close(page, &out);
	require(utf8_valid(buf_str(&out)));
	for (Str rest = buf_str(&out); rest.n;) {
		Record record;
		require(record_parse(&record, str_cut(&rest, '\n')));
		require(rest.n ? record.kind == RECORD_LINK || record.kind == RECORD_ITEM
			       : record.kind == RECORD_PAGE);
	}
	buf_free(&out);
	page_free(page);
}

#endif
