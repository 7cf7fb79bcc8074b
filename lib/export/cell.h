/* One cell of CSV or TSV. Any bytes go in, and plain UTF-8 comes out. */
#ifndef SWIM_CELL_H
#define SWIM_CELL_H

#include "base/buf.h"

/* The text, after an apostrophe (in `scratch`) if a spreadsheet would run it as a formula. */
Str cell_defuse(Str text, Buf *scratch);

void cell_add_csv(Buf *out, Str text);
void cell_add_tsv(Buf *out, Str text);

#endif
