/* Links as a table or a graph. */
#include "export/dot.h"
#include "export/exporter.h"
#include "query/posts.h"
#include "url/percent.h"

static void print_line(void *context, const Row *target, Str rel)
{
	Exporter *exporter = context;
	Table *table = &exporter->table;
	table_set(table, S("source"), exporter->row->url);
	table_set(table, S("target"), target->url);
	table_set(table, S("rel"), rel);
	if (exporter->has_posts) {
		table_set(table, S("method"), target->method);
		table_set_or_null(table, S("data"), target->data);
		table_set(table, S("source_method"), exporter->row->method);
		table_set_or_null(table, S("source_data"), exporter->row->data);
	}
	table_end_line(table);
}

void export_links(Exporter *exporter)
{
	table_add_columns(&exporter->table, S("source target rel"));
	exporter->has_posts = rows_have_posts(exporter->listing.rows);
	if (exporter->has_posts)
		table_add_columns(&exporter->table, S("method data source_method source_data"));
	table_header(&exporter->table);
	while (exporter_next(exporter))
		rows_targets(exporter->listing.rows, &exporter->page, print_line, exporter);
}

typedef struct {
	Buf *out;
	Buf source, target;
} Graph;

/* Each POST to a URL is a node of its own. */
static Str node_name(Buf *name, const Row *row)
{
	buf_set(name, row->url);
	if (stored_request(row).method.n) {
		buf_add(name, S(" POST "));
		percent_encode(name, row->data, IN_QUERY);
	}
	return buf_str(name);
}

static void print_edge(void *context, const Row *target, Str rel)
{
	Graph *graph = context;
	dot_add_link(graph->out, buf_str(&graph->source), node_name(&graph->target, target), rel);
}

void export_dot(Exporter *exporter)
{
	Graph graph = {.out = &exporter->listing.out};
	dot_begin(graph.out);
	while (exporter_next(exporter)) {
		dot_add_page(graph.out, node_name(&graph.source, exporter->row));
		rows_targets(exporter->listing.rows, &exporter->page, print_edge, &graph);
	}
	dot_end(graph.out);
	buf_free(&graph.source);
	buf_free(&graph.target);
}
