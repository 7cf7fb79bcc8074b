/* Seeds that come as a CSV or TSV table: recognising one, and reading its column of URLs. */
#ifndef SWIM_SEED_TABLE_H
#define SWIM_SEED_TABLE_H

#include "frontier/seed.h"

/* Zeroed, it stands for a plain list. */
typedef struct {
	long header; /* the number of the line that names the columns; 0 for a list */
	char separator;
	size_t column, columns;
	bool unclosed;      /* a quoted cell goes on from the last line */
	size_t open_column; /* which */
} SeedTable;

/* Judges the input by its first lines. Fails for a table whose column of URLs is not clear. */
bool seed_table_detect(SeedTable *table, const SeedLine *lines, size_t count);
/* Narrows a line of a table to its URL, or to nothing if it has none. Fails if that is not clear.
 */
bool seed_table_read(SeedTable *table, SeedLine *line);

#endif
