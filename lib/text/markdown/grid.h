/* Where the cells of an HTML table stand, once their spans are counted. */
#ifndef SWIM_GRID_H
#define SWIM_GRID_H

#include "html/dom.h"

typedef struct {
	uint32_t node, row, column;
} GridCell;

/* Empty when zeroed. Its owner frees `at`. */
typedef struct {
	GridCell *at; /* in document order */
	size_t n, room;
	uint32_t rows, columns;
	bool has_header; /* its first row is one */
} Grid;

/*
 * Reads a table's rows, but for those with nothing to show. Returns false for a table that only
 * lays out a page: one without two columns, one that holds tables, or one without headers that
 * holds headings or long code.
 */
bool grid_read(Grid *grid, const Dom *dom, uint32_t table);
/* Whether it is one row with an empty cell and no header, which only spaces out a line. */
bool grid_is_line(const Grid *grid, const Dom *dom);

#endif
