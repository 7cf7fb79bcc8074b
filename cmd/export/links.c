/* Links as a table, or as a graph in Graphviz's DOT language. */
#include "export/exporter.h"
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
	exporter->has_posts = exporter->table.chosen || rows_have_posts(exporter->listing.rows);
	if (exporter->has_posts)
		table_add_columns(&exporter->table, S("method data source_method source_data"));
	exporter_header(exporter);
	while (exporter_next(exporter))
		rows_targets(exporter->listing.rows, &exporter->page, print_line, exporter);
}

typedef struct {
	Buf *out;
	Buf source, target;
} Graph;

/* Graphviz refuses a quoted string of 16 KiB, but joins several with +. */
enum { PIECE = 2048 };

/* A node's name is also its label, where a backslash or an &entity; would have a meaning. */
static void add_name(Buf *out, Str url)
{
	bool entities = str_find(url, ';') < url.n;
	buf_addc(out, '"');
	for (size_t i = 0; i < url.n; i++) {
		if (i && i % PIECE == 0)
			buf_add(out, S("\" + \""));
		if (url.p[i] == '"' || url.p[i] == '\\')
			buf_addc(out, '\\');
		buf_addc(out, url.p[i]);
		if (url.p[i] == '&' && entities)
			buf_add(out, S("amp;"));
	}
	buf_addc(out, '"');
}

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
	buf_addc(graph->out, '\t');
	add_name(graph->out, buf_str(&graph->source));
	buf_add(graph->out, S(" -> "));
	add_name(graph->out, node_name(&graph->target, target));
	buf_add(graph->out, str_eq(rel, S("redirect")) ? S(" [style=dashed];\n") : S(";\n"));
}

void export_dot(Exporter *exporter)
{
	Graph graph = {.out = &exporter->listing.out};
	buf_add(graph.out, S("strict digraph links {\n\trankdir=LR;\n\tnode [shape=box];\n"));
	while (exporter_next(exporter)) {
		buf_addc(graph.out, '\t');
		add_name(graph.out, node_name(&graph.source, exporter->row));
		buf_add(graph.out, S(";\n"));
		rows_targets(exporter->listing.rows, &exporter->page, print_edge, &graph);
	}
	buf_add(graph.out, S("}\n"));
	buf_free(&graph.source);
	buf_free(&graph.target);
}
