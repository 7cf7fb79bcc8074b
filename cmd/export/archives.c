/* Pages as a WARC file, alone or within a WACZ. */
#include "common/cli.h"
#include "export/exporter.h"
#include "export/wacz.h"
#include "http/headers.h"
#include "http/media_type.h"
#include "http/status.h"

/* The present page. The caller calls page_body_close. */
static WarcPage read_page(Exporter *exporter, bool prefer_as_sent)
{
	const StoredPage *page = &exporter->page;
	WarcPage record = {.request = exporter->request,
			   .meta = page->meta,
			   .headers = page->headers,
			   .fetched = page->fetched,
			   .status = page->status};
	/* For a body that cannot be read, exporter_content says why. */
	record.bodiless = !(page->body && prefer_as_sent &&
			    rows_body_as_sent(exporter->listing.rows, page, &record.body.bytes,
					      &record.as_sent)) &&
			  !exporter_content(exporter, &record.body);
	return record;
}

static void flush(void *listing)
{
	listing_flush(listing);
}

void export_warc(Exporter *exporter)
{
	Buf *out = &exporter->listing.out;
	Warc *warc = warc_new();
	warc_set_drain(warc, flush, &exporter->listing);
	warc_add_info(warc, out);
	while (exporter_next(exporter)) {
		WarcPage record = read_page(exporter, true);
		warc_add_request(warc, &record, out);
		must(warc_add_page(warc, &record, out));
		page_body_close(&record.body);
	}
	warc_free(warc);
}

/* Whether a reader would open it, rather than a page load it. */
static bool is_entry_point(const Exporter *exporter)
{
	const StoredPage *page = &exporter->page;
	return status_ok(page->status) && page->body && !exporter->request.method.n &&
	       !meta_has(page->meta, "captured") &&
	       (media_type_is_html(page->type) || str_eq(page->type, S("application/pdf")));
}

void export_wacz(Exporter *exporter)
{
	const StoredPage *page = &exporter->page;
	Wacz *wacz = wacz_begin(&exporter->listing);
	PageText text = {0};
	while (exporter_next(exporter)) {
		Str body, coding = headers_get(page->headers, S("Content-Encoding"));
		if (is_entry_point(exporter) && rows_body(exporter->listing.rows, page, &body)) {
			TextSource source = text_source(exporter->row, page, body);
			page_text_read_title(&text, &source);
			wacz_list_page(wacz, source.url, buf_str(&text.title), page->fetched);
		}
		/* ReplayWeb.page undoes no other coding. */
		WarcPage record =
			read_page(exporter, !coding.n || str_listed(S("gzip br"), ' ', coding));
		wacz_add(wacz, &record, page->type);
		page_body_close(&record.body);
	}
	listing_flush(&exporter->listing);
	wacz_finish(wacz);
	page_text_free(&text);
}
