#include "exporter/text_columns.h"

#include "text/text.h"

struct TextColumns {
	Buf title, text;
};

TextColumns *text_columns_add(Exporter *exporter)
{
	if (!opt_has(exporter->options, OPT_WITH_TEXT))
		return NULL;
	table_add_columns(&exporter->table, S("title text"));
	return mem_new(sizeof(TextColumns));
}

void text_columns_set(TextColumns *columns, Exporter *exporter)
{
	Str body;
	Buf *title = &columns->title, *text = &columns->text;
	bool known = exporter_body(exporter, &body);
	page_text(exporter->page.type, exporter->page.headers, body, title, text);
	(known ? table_set : table_set_or_null)(&exporter->table, S("title"), buf_str(title));
	(known ? table_set : table_set_or_null)(&exporter->table, S("text"), buf_str(text));
}

void text_columns_free(TextColumns *columns)
{
	buf_free(&columns->title);
	buf_free(&columns->text);
	free(columns);
}
