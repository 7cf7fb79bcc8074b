/* Pages as a table. */
#include "export/corpus.h"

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

/* `known` says whether the exporter has the page's text. */
static void print_page(Exporter *exporter, bool known)
{
	Table *table = &exporter->table;
	Buf scratch = {0};
	set_facts(exporter, &scratch);
	if (exporter->writes_text)
		reading_set_columns(exporter->reader, exporter->page_text, table, known);
	if (exporter->has_posts) {
		table_set(table, S("method"), exporter->row->method);
		table_set_or_null(table, S("data"), exporter->row->data);
	}
	if (meta_has(exporter->page.meta, "rendered") && exporter->has_rendered)
		table_set_int(table, S("settled"), meta_int(exporter->page.meta, "settled", 1));
	else if (exporter->has_rendered)
		table_set_or_null(table, S("settled"), S(""));
	table_end_line(table);
	buf_free(&scratch);
}

static void print_unique_pages(Exporter *exporter)
{
	Corpus corpus;
	corpus_survey(&corpus, exporter, NULL);
	if (exporter->writes_text)
		while (read_ahead_text(exporter, corpus_next_kept, &corpus))
			print_page(exporter, corpus_read(&corpus));
	else
		while (corpus_next_kept(&corpus))
			print_page(exporter, false);
	corpus_free(&corpus);
}

void export_pages(Exporter *exporter)
{
	Table *table = &exporter->table;
	table_add_columns(table, S("url status type size depth fetched location error"));
	if (exporter->writes_text)
		reading_add_columns(exporter->reader, table);
	if ((exporter->has_posts = table->chosen || rows_have_posts(exporter->listing.rows)))
		table_add_columns(table, S("method data"));
	if ((exporter->has_rendered = table->chosen || rows_have_rendered(exporter->listing.rows)))
		table_add_column(table, S("settled"));
	exporter_header(exporter);
	if (opt_has(exporter->options, OPT_UNIQUE))
		print_unique_pages(exporter);
	else if (exporter->writes_text)
		while (read_ahead_text(exporter, NULL, NULL))
			print_page(exporter, exporter_read_text(exporter));
	else
		while (exporter_next(exporter))
			print_page(exporter, false);
}
