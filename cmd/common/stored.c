#include "common/stored.h"

#include "base/error.h"
#include "http/headers.h"
#include "http/status.h"
#include "record/meta.h"
#include "url/url.h"

const Row *stored_next(Listing *listing, StoredPage *page)
{
	const Row *row;
	rows_select_by_page(listing->rows);
	while ((row = listing_next(listing)) && !rows_page(listing->rows, row, page)) {
		if (listing->url_count) {
			failure_set("it has no page: it is %.*s (%.*s)", FMT(row->state),
				    FMT(row->reason));
			listing_fault(listing, row);
		}
	}
	return row;
}

static void explain_spooled(Str meta)
{
	Buf host = {0}, file = {0};
	meta_text(meta, "warc-host", &host);
	meta_text(meta, "warc-file", &file);
	failure_set("its body was not kept: swim-spool left it in %.*s on %.*s", FMT(file),
		    FMT(host));
	buf_free(&host);
	buf_free(&file);
}

bool stored_body(Listing *listing, Rows *rows, const Row *row, const StoredPage *page,
		 Bodiless *bodiless, Str *body)
{
	if (page->status && rows_body(rows, page, body))
		return true;
	*body = S("");
	if (!page->status)
		return false;
	bool spooled = !page->body && meta_has(page->meta, "warc-file");
	if (!page->body && meta_has(page->meta, "file")) {
		bodiless->large++;
	} else if (!page->body && !spooled && meta_has(page->meta, "body")) {
		bodiless->unwanted++;
	} else if (page->body || !bodiless->lacking++) {
		if (spooled)
			explain_spooled(page->meta);
		listing_fault(listing, row);
	}
	return false;
}

void stored_report(const Bodiless *bodiless)
{
	if (bodiless->large)
		report("the text of large files is not read: %lld of these pages",
		       (long long)bodiless->large);
	if (bodiless->lacking > 1)
		report("the bodies of %lld pages in all were not kept",
		       (long long)bodiless->lacking);
}

Str stored_location(const Row *row, const StoredPage *page, Buf *out)
{
	Str headers = page->headers, location;
	if (!status_redirects(page->status) || !headers_next(&headers, S("Location"), &location))
		return S("");
	Url base = {.keeps_route = true}, target = {0};
	/* A hash route names a page only in a crawl that renders, so elsewhere it is dropped. */
	target.keeps_route = href_has_route(row->url) || meta_has(page->meta, "rendered");
	bool valid = url_parse(&base, row->url, NULL, S("")) &&
		     url_parse_location(&target, location, &base);
	buf_set(out, valid ? url_text(&target) : location);
	url_free(&base);
	url_free(&target);
	return buf_str(out);
}
