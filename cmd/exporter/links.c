/* Links as a table or a graph. */
#include "export/dot.h"
#include "exporter/exporter.h"

static void print_line(void *context, Str url, Str rel)
{
	Exporter *exporter = context;
	table_set(&exporter->table, S("source"), exporter->row->url);
	table_set(&exporter->table, S("target"), url);
	table_set(&exporter->table, S("rel"), rel);
	table_end_line(&exporter->table);
}

void export_links(Exporter *exporter)
{
	table_add_columns(&exporter->table, S("source target rel"));
	table_header(&exporter->table);
	while (exporter_next(exporter))
		rows_links(exporter->listing.rows, &exporter->page, print_line, exporter);
}

static void print_edge(void *context, Str url, Str rel)
{
	Exporter *exporter = context;
	dot_add_link(&exporter->listing.out, exporter->row->url, url, rel);
}

void export_dot(Exporter *exporter)
{
	dot_begin(&exporter->listing.out);
	while (exporter_next(exporter)) {
		dot_add_page(&exporter->listing.out, exporter->row->url);
		rows_links(exporter->listing.rows, &exporter->page, print_edge, exporter);
	}
	dot_end(&exporter->listing.out);
}
