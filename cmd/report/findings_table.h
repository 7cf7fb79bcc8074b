/* One section's findings as an HTML table. */
#ifndef SWIM_FINDINGS_TABLE_H
#define SWIM_FINDINGS_TABLE_H

#include "report/sections.h"

/* Writes the largest groups first. A long table is cut, and says by how much. */
void findings_table_write(Buf *out, const Section *section, const Audit *audit, Str origin);

#endif
