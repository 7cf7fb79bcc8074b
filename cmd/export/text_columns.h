/* The columns that --text and its variants add to a table of pages. */
#ifndef SWIM_TEXT_COLUMNS_H
#define SWIM_TEXT_COLUMNS_H

#include "common/reading.h"
#include "export/exporter.h"

/* Adds the columns that the options ask for. Returns NULL if they ask for none. */
TextReader *text_columns_add(Exporter *exporter);
/* Fills them in for the present page. */
void text_columns_set(TextReader *reader, Exporter *exporter);

#endif
