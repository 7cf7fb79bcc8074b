#include "export/text_columns.h"

TextReader *text_columns_add(Exporter *exporter)
{
	if (!opt_has(exporter->options, OPT_WITH_TEXT) && !reading_is_asked(exporter->options))
		return NULL;
	TextReader *reader = reading_start(exporter->options);
	reading_add_columns(reader, &exporter->table);
	return reader;
}

void text_columns_set(TextReader *reader, Exporter *exporter)
{
	TextSource source = text_source(exporter->row, &exporter->page, S(""));
	bool known = exporter_body(exporter, &source.body);
	if (!reading_read(reader, &source)) {
		listing_fault(&exporter->listing, exporter->row);
		known = false;
	}
	reading_set_columns(reader, &exporter->table, known);
}
