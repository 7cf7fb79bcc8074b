/* Pages as a table, a WARC file or a tree of files. */
#include "common/cli.h"
#include "export/files.h"
#include "export/warc.h"
#include "exporter/exporter.h"
#include "exporter/text_columns.h"
#include "record/meta.h"
#include "record/record.h"
#include "record/status.h"

static void set_facts(Exporter *exporter, Buf *scratch)
{
	Table *table = &exporter->table;
	const StoredPage *page = &exporter->page;
	table_set(table, S("url"), exporter->row->url);
	table_set_int(table, S("status"), page->status);
	table_set_or_null(table, S("type"), page->type);
	if (page->body)
		table_set_int(table, S("size"), page->size);
	else
		table_set_or_null(table, S("size"), S(""));
	table_set_int(table, S("depth"), exporter->row->depth);
	scratch->n = 0;
	clock_format(scratch, page->fetched);
	table_set(table, S("fetched"), buf_str(scratch));
	table_set_or_null(table, S("location"), stored_location(exporter->row, page, scratch));
	table_set_or_null(table, S("error"), meta_text(page->meta, "error", scratch));
}

void export_pages(Exporter *exporter)
{
	Table *table = &exporter->table;
	Buf scratch = {0};
	table_add_columns(table, S("url status type size depth fetched location error"));
	TextReader *text = text_columns_add(exporter);
	table_header(table);
	while (exporter_next(exporter)) {
		set_facts(exporter, &scratch);
		if (text)
			text_columns_set(text, exporter);
		table_end_line(table);
	}
	buf_free(&scratch);
	if (text)
		reading_finish(text);
}

void export_warc(Exporter *exporter)
{
	Warc *warc = warc_new();
	warc_add_info(warc, &exporter->listing.out);
	while (exporter_next(exporter)) {
		const StoredPage *page = &exporter->page;
		WarcPage record = {.url = exporter->row->url,
				   .meta = page->meta,
				   .headers = page->headers,
				   .fetched = page->fetched,
				   .status = page->status};
		record.bodiless = !exporter_body(exporter, &record.body);
		warc_add_page(warc, &record, &exporter->listing.out);
	}
	warc_free(warc);
}

static void write_file(Exporter *exporter, Files *files)
{
	Listing *listing = &exporter->listing;
	Str body, path;
	if (!exporter_body(exporter, &body))
		return;
	if (!files_write(files, exporter->row->url, exporter->page.body, body, &path)) {
		listing_fault(listing, exporter->row);
		return;
	}
	field_add(&listing->out, exporter->row->url);
	record_add(&listing->out, path);
	buf_addc(&listing->out, '\n');
}

void export_files(Exporter *exporter)
{
	Files files;
	must(files_open(&files, opt_text(exporter->options, OPT_FOLDER)));
	while (exporter_next(exporter))
		if (status_ok(exporter->page.status) && exporter->page.body)
			files_plan(&files, exporter->row->url, exporter->page.body);
	if (!exporter->listing.faulty) {
		listing_rewind(&exporter->listing);
		while (exporter_next(exporter))
			if (status_ok(exporter->page.status))
				write_file(exporter, &files);
	}
	files_close(&files);
}
