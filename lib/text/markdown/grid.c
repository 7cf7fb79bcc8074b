#include "text/markdown/grid.h"

/* Spans count only in the first columns, so that a few bytes cannot ask for a vast table. */
enum { SPANNED_COLUMNS = 64 };

typedef struct {
	Grid *grid;
	const Dom *dom;
	int64_t covered[SPANNED_COLUMNS]; /* for how many more rows a cell above takes each */
} GridReader;

static bool is_cell(const DomNode *node)
{
	return !node->hidden && (node->element == EL_TD || node->element == EL_TH);
}

static bool shows_something(const Dom *dom, uint32_t parent)
{
	for (uint32_t i = parent; i < dom->nodes.at[parent].end; i++) {
		const DomNode *node = &dom->nodes.at[i];
		if (!node->hidden &&
		    (node->is_text ? str_trim(dom_text(dom, node)).n > 0 : node->element == EL_IMG))
			return true;
	}
	return false;
}

static int64_t span_of(const Dom *dom, const DomNode *cell, Str name)
{
	int64_t span;
	bool valid = str_to_int(str_trim(dom_attribute(dom, cell, name)), &span);
	return valid && span >= 0 ? span : 1;
}

static void read_row(GridReader *reader, uint32_t row, bool in_head)
{
	Grid *grid = reader->grid;
	const Dom *dom = reader->dom;
	bool shown = shows_something(dom, row), all_headers = true;
	uint32_t column = 0;
	EACH_CHILD (child, dom, row) {
		const DomNode *cell = &dom->nodes.at[child];
		if (!is_cell(cell))
			continue;
		while (column < SPANNED_COLUMNS && reader->covered[column])
			column++;
		if (shown) {
			PUSH(*grid, (GridCell){child, grid->rows, column});
			grid->columns = MAX(grid->columns, column + 1);
		}
		all_headers &= cell->element == EL_TH || !shows_something(dom, child);
		int64_t across = span_of(dom, cell, S("colspan"));
		int64_t down = span_of(dom, cell, S("rowspan"));
		do {
			if (column < SPANNED_COLUMNS)
				reader->covered[column] = down ? down : INT64_MAX;
		} while (++column < SPANNED_COLUMNS && --across > 0);
	}
	for (size_t i = 0; i < SPANNED_COLUMNS; i++)
		reader->covered[i] -= reader->covered[i] > 0;
	if (shown && !grid->rows++)
		grid->has_header = in_head || all_headers;
}

static void read_rows(GridReader *reader, uint32_t parent, bool in_head)
{
	EACH_CHILD (child, reader->dom, parent) {
		const DomNode *node = &reader->dom->nodes.at[child];
		if (node->hidden)
			continue;
		if (node->element == EL_TR)
			read_row(reader, child, in_head);
		else
			read_rows(reader, child, in_head || node->element == EL_THEAD);
		if (node->element == EL_THEAD || node->element == EL_TBODY)
			memset(reader->covered, 0, sizeof reader->covered);
	}
}

/* A highlighter may set code, its title and its line numbers in a table. */
static bool frames_code(const Dom *dom, uint32_t table)
{
	enum { NEAR = 16 };
	for (uint32_t i = table; i < MIN(dom->nodes.at[table].end, table + NEAR); i++)
		if (dom->nodes.at[i].element == EL_TD)
			return dom->nodes.at[i].hidden;
	return false;
}

static bool lays_out_page(const Dom *dom, uint32_t table)
{
	enum { LONGEST_SAMPLE = 500 };
	const DomNode *nodes = dom->nodes.at;
	bool has_headers = false, has_headings = false;
	size_t rows = 0, cells = 0, code = 0, longest_code = 0;
	for (uint32_t i = table + 1, code_end = 0; i < nodes[table].end; i++) {
		if (nodes[i].element == EL_TABLE && !(has_headers && frames_code(dom, i)))
			return true;
		if (element_is(nodes[i].element, PRESERVES) && i >= code_end) {
			code_end = nodes[i].end;
			code = 0;
		}
		code += i < code_end && nodes[i].is_text ? nodes[i].size : 0;
		longest_code = MAX(longest_code, code);
		rows += nodes[i].element == EL_TR;
		cells += nodes[i].element == EL_TD && !nodes[i].hidden;
		has_headers |= nodes[i].element == EL_TH;
		has_headings |= element_is(nodes[i].element, HEADING);
	}
	return (!has_headers && (has_headings || longest_code > LONGEST_SAMPLE)) ||
	       (longest_code && (rows < 2 || cells < 2)) ||
	       str_eq(dom_attribute(dom, &nodes[table], S("role")), S("presentation"));
}

bool grid_read(Grid *grid, const Dom *dom, uint32_t table)
{
	if (lays_out_page(dom, table))
		return false;
	read_rows(&(GridReader){.grid = grid, .dom = dom}, table, false);
	return grid->columns > 1 || grid->has_header;
}

bool grid_is_line(const Grid *grid, const Dom *dom)
{
	for (size_t i = 0; grid->rows == 1 && !grid->has_header && i < grid->n; i++) {
		uint32_t cell = grid->at[i].node;
		if (dom->nodes.at[cell].end == cell + 1)
			return true;
	}
	return false;
}
