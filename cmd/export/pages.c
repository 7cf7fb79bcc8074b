/* Pages as a table or a WARC file. */
#include "common/cli.h"
#include "common/reading.h"
#include "export/exporter.h"
#include "export/warc.h"
#include "query/posts.h"
#include "record/meta.h"

static void set_facts(Exporter *exporter, Buf *scratch)
{
	Table *table = &exporter->table;
	const StoredPage *page = &exporter->page;
	table_set(table, S("url"), exporter->row->url);
	table_set_int(table, S("status"), page->status);
	table_set_or_null(table, S("type"), page->type);
	if (page->body)
		table_set_int(table, S("size"), page->size);
	else if (meta_has(page->meta, "file"))
		table_set_int(table, S("size"), meta_int(page->meta, "size", 0));
	else
		table_set_or_null(table, S("size"), S(""));
	table_set_int(table, S("depth"), exporter->row->depth);
	scratch->n = 0;
	clock_format(scratch, page->fetched);
	table_set(table, S("fetched"), buf_str(scratch));
	table_set_or_null(table, S("location"), stored_location(exporter->row, page, scratch));
	table_set_or_null(table, S("error"), meta_text(page->meta, "error", scratch));
}

static void set_text(TextReader *reader, Exporter *exporter)
{
	TextSource source = text_source(exporter->row, &exporter->page, S(""));
	bool known = exporter_body(exporter, &source.body);
	if (!reading_read(reader, &source)) {
		listing_fault(&exporter->listing, exporter->row);
		known = false;
	}
	reading_set_columns(reader, &exporter->table, known);
}

void export_pages(Exporter *exporter)
{
	Table *table = &exporter->table;
	Buf scratch = {0};
	table_add_columns(table, S("url status type size depth fetched location error"));
	TextReader *text = NULL;
	if (opt_has(exporter->options, OPT_WITH_TEXT) || reading_is_asked(exporter->options))
		reading_add_columns(text = reading_start(exporter->options), table);
	exporter->has_posts = rows_have_posts(exporter->listing.rows);
	if (exporter->has_posts)
		table_add_columns(table, S("method data"));
	table_header(table);
	while (exporter_next(exporter)) {
		set_facts(exporter, &scratch);
		if (text)
			set_text(text, exporter);
		if (exporter->has_posts) {
			table_set(table, S("method"), exporter->row->method);
			table_set_or_null(table, S("data"), exporter->row->data);
		}
		table_end_line(table);
	}
	buf_free(&scratch);
	if (text)
		reading_finish(text);
}

static void flush(void *listing)
{
	listing_flush(listing);
}

void export_warc(Exporter *exporter)
{
	Warc *warc = warc_new();
	warc_set_drain(warc, flush, &exporter->listing);
	warc_add_info(warc, &exporter->listing.out);
	while (exporter_next(exporter)) {
		const StoredPage *page = &exporter->page;
		WarcPage record = {.request = exporter->request,
				   .meta = page->meta,
				   .headers = page->headers,
				   .fetched = page->fetched,
				   .status = page->status};
		record.bodiless = !exporter_content(exporter, &record.body);
		warc_add_request(warc, &record, &exporter->listing.out);
		must(warc_add_page(warc, &record, &exporter->listing.out));
		page_body_close(&record.body);
	}
	warc_free(warc);
}
