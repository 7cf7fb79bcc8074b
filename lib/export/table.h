/* Items, pages and links as the lines of a table: JSON Lines, CSV or TSV. */
#ifndef SWIM_TABLE_H
#define SWIM_TABLE_H

#include "base/buf.h"
#include "base/map.h"

typedef enum { TABLE_JSONL, TABLE_CSV, TABLE_TSV } TableFormat;
typedef struct TableColumn TableColumn;

/* Set the first four and zero the rest. */
typedef struct {
	TableFormat format;
	bool keep_formulas;
	bool for_terminal; /* so CSV spells out the marks that set the direction of text */
	Buf *out;
	Map by_name;
	ARRAY(TableColumn *) columns;
	bool chosen; /* its columns are those of table_choose */
	Map offered; /* the names given to table_add_column */
	Buf offered_names;
	bool line_begun;
	int64_t defused; /* cells that were given an apostrophe */
	Buf scratch;
} Table;

/* Makes this one of the table's only columns, in any format. Other cells are then dropped. */
void table_choose(Table *table, Str name);
/* Fails, with the names that there are, if a chosen column has not been added. */
bool table_check_chosen(Table *table);
/* Adds a column, unless it is there. CSV and TSV need them all before the header. */
void table_add_column(Table *table, Str name);
/* Likewise for names that spaces separate. */
void table_add_columns(Table *table, Str names);
/* Writes the names of the columns, if the format has a header. */
void table_header(Table *table);

/* Set a cell of the present line. They return false if CSV or TSV has no such column. */
bool table_set(Table *table, Str name, Str text);
bool table_set_int(Table *table, Str name, int64_t value);
bool table_set_or_null(Table *table, Str name, Str text); /* null if it is empty */
/* Only for JSON Lines: begins the line with the members of a valid JSON object, as written. */
void table_set_members(Table *table, Str object);
void table_end_line(Table *table);

void table_free(Table *table);

#endif
