/* The layout follows the HTML Standard, 4.9.12.1, "Forming a table". */
#include "extract/rules/table_items.h"

#include "base/json.h"
#include "base/map.h"
#include "html/looks.h"

enum { MOST_COLSPAN = 1000, MOST_ROWSPAN = 65534, MOST_COLUMNS = 100000 };

typedef struct {
	size_t column, across, end_row;
	size_t start, length; /* of its text */
} TableCell;

typedef struct {
	size_t first_cell, end_cell;
	bool in_head, only_headers;
} TableRow;

typedef struct {
	size_t covered_until;  /* the first row that no cell from above reaches */
	bool starts_cell;      /* a column in which none starts is only the overhang of a span */
	const TableCell *cell; /* in the present row, or above it */
	const TableCell *named_by;
	Buf name;
	size_t repeats; /* of its name, in later columns */
} TableColumn;

typedef struct {
	Selection *selection;
	const Dom *dom;
	ARRAY(TableCell) cells;
	ARRAY(TableRow) rows;
	ARRAY(TableColumn) columns;
	Buf text;
} Sheet;

static Str text_of(const Sheet *sheet, const TableCell *cell)
{
	return cell ? (Str){buf_str(&sheet->text).p + cell->start, cell->length} : S("");
}

/* 2.3.4.2: what follows the digits is ignored. */
static size_t span_of(const Sheet *sheet, uint32_t cell, Str name, size_t most)
{
	Buf *value = &sheet->selection->json;
	value->n = 0;
	html_decode(value, dom_attribute(sheet->dom, &sheet->dom->nodes.at[cell], name),
		    IN_ATTRIBUTE);
	char *end;
	long long span = strtoll(buf_cstr(value), &end, 10);
	return end == value->p || span < 0 ? 1 : (size_t)MIN((unsigned long long)span, most);
}

/* As in a browser, a hidden row or cell takes no place in the table. */
static Element element_at(const Sheet *sheet, uint32_t index)
{
	const DomNode *node = &sheet->dom->nodes.at[index];
	return looks_hidden(sheet->dom, node) ? EL_UNKNOWN : node->element;
}

static void add_cell(Sheet *sheet, uint32_t node, size_t *column, size_t group_end)
{
	size_t row = sheet->rows.n, down = span_of(sheet, node, S("rowspan"), MOST_ROWSPAN);
	while (*column < sheet->columns.n && sheet->columns.at[*column].covered_until > row)
		++*column;
	Str text = node_text(&sheet->selection->reader, (Hit){.node = node});
	TableCell cell = {.column = *column,
			  .across = MAX(span_of(sheet, node, S("colspan"), MOST_COLSPAN), 1),
			  .end_row = down ? MIN(row + down, group_end) : group_end,
			  .start = sheet->text.n,
			  .length = text.n};
	buf_add(&sheet->text, text);
	PUSH(sheet->cells, cell);
	for (; *column < cell.column + cell.across; ++*column) {
		if (*column == sheet->columns.n)
			PUSH(sheet->columns, (TableColumn){0});
		TableColumn *each = &sheet->columns.at[*column];
		each->covered_until = MAX(each->covered_until, cell.end_row);
	}
	sheet->columns.at[cell.column].starts_cell = true;
	if (sheet->columns.n > MOST_COLUMNS)
		page_fail(sheet->selection->page, "selector-limit",
			  "--table: a table has over %d columns", MOST_COLUMNS);
}

static void add_row(Sheet *sheet, uint32_t node, size_t group_end)
{
	TableRow row = {.first_cell = sheet->cells.n,
			.in_head =
				sheet->dom->nodes.at[sheet->dom->nodes.at[node].parent].element ==
				EL_THEAD};
	size_t column = 0;
	bool headers = false, data = false;
	EACH_CHILD (cell, sheet->dom, node) {
		Element element = element_at(sheet, cell);
		if ((element != EL_TD && element != EL_TH) ||
		    !selection_can_go_on(sheet->selection))
			continue;
		add_cell(sheet, cell, &column, group_end);
		headers |= element == EL_TH;
		/* The corner of a table is often an empty td. */
		data |= element == EL_TD && (headers || sheet->cells.at[sheet->cells.n - 1].length);
	}
	sheet->selection->reader.work += 2 * sheet->columns.n;
	row.end_cell = sheet->cells.n;
	row.only_headers = headers && !data;
	PUSH(sheet->rows, row);
}

static void add_group(Sheet *sheet, uint32_t group)
{
	size_t end = sheet->rows.n;
	EACH_CHILD (node, sheet->dom, group)
		end += element_at(sheet, node) == EL_TR;
	EACH_CHILD (node, sheet->dom, group)
		if (element_at(sheet, node) == EL_TR && selection_can_go_on(sheet->selection))
			add_row(sheet, node, end);
}

/* The head comes first and the foot last, wherever they are written. XHTML may have bare rows. */
static void lay_out(Sheet *sheet, uint32_t table)
{
	static const Element order[] = {EL_THEAD, EL_TBODY, EL_TFOOT};
	for (size_t i = 0; i < COUNT(order); i++) {
		if (order[i] == EL_TBODY)
			add_group(sheet, table);
		EACH_CHILD (node, sheet->dom, table)
			if (element_at(sheet, node) == order[i])
				add_group(sheet, node);
	}
}

/* Points each column at the cell that covers it in this row. Rows must be entered in order. */
static void enter_row(Sheet *sheet, size_t index)
{
	const TableRow *row = &sheet->rows.at[index];
	for (TableColumn *column = sheet->columns.at; column < sheet->columns.at + sheet->columns.n;
	     column++)
		if (column->cell && column->cell->end_row <= index)
			column->cell = NULL;
	for (const TableCell *cell = sheet->cells.at + row->first_cell;
	     cell < sheet->cells.at + row->end_cell; cell++)
		for (size_t i = cell->column; i < cell->column + cell->across; i++)
			sheet->columns.at[i].cell = cell;
}

/* Whether it is one cell over all the columns, as a title is. */
static bool is_banner(const Sheet *sheet, const TableRow *row)
{
	if (row->end_cell != row->first_cell + 1)
		return false;
	const TableCell *cell = &sheet->cells.at[row->first_cell];
	for (size_t i = cell->across; i < sheet->columns.n; i++)
		if (sheet->columns.at[i].starts_cell)
			return false;
	return !cell->column && cell->across > 1;
}

/* The rows of a thead, or else the first rows that have only th cells, with any titles above them.
 */
static size_t count_header_rows(const Sheet *sheet)
{
	const TableRow *rows = sheet->rows.at;
	size_t count = 0;
	for (size_t i = 0; i < sheet->rows.n; i++) {
		bool banner = is_banner(sheet, &rows[i]),
		     empty = rows[i].first_cell == rows[i].end_cell;
		if (rows[0].in_head ? rows[i].in_head : rows[i].only_headers && !banner)
			count = i + 1;
		else if (rows[0].in_head || (count && !empty) || !(banner || empty))
			break;
	}
	if (!count)
		return sheet->rows.n && rows[0].only_headers;
	return count == sheet->rows.n && !rows[0].in_head ? 1 : count;
}

static void add_to_names(Sheet *sheet)
{
	for (TableColumn *column = sheet->columns.at; column < sheet->columns.at + sheet->columns.n;
	     column++) {
		Str text = text_of(sheet, column->cell);
		if (!column->starts_cell || !text.n ||
		    str_eq(text, text_of(sheet, column->named_by)))
			continue;
		buf_add(&column->name, column->name.n ? S(" ") : S(""));
		buf_add(&column->name, text);
		column->named_by = column->cell;
		sheet->selection->reader.work += text.n;
		if (!selection_can_go_on(sheet->selection))
			return;
	}
}

static void make_names_unique(Sheet *sheet)
{
	Map first = {0};
	size_t number = 0;
	TableColumn *end = sheet->columns.at + sheet->columns.n;
	for (TableColumn *column = sheet->columns.at; column < end; column++) {
		number += column->starts_cell;
		if (column->starts_cell && !column->name.n)
			buf_printf(&column->name, "column_%zu", number);
		if (!map_get(&first, buf_str(&column->name)))
			map_put(&first, buf_str(&column->name), column);
	}
	for (TableColumn *column = sheet->columns.at; column < end; column++) {
		TableColumn *owner = map_get(&first, buf_str(&column->name));
		if (!column->starts_cell || owner == column)
			continue;
		for (size_t length = column->name.n; map_get(&first, buf_str(&column->name));) {
			column->name.n = length;
			buf_printf(&column->name, "_%zu", ++owner->repeats + 1);
		}
		map_put(&first, buf_str(&column->name), column);
	}
	map_free(&first, NULL);
}

/* Replaces `out` with the row's own texts, each with a NUL after it. */
static void spell_row(const Sheet *sheet, const TableRow *row, Buf *out)
{
	out->n = 0;
	for (size_t i = row->first_cell; i < row->end_cell; i++) {
		buf_add(out, text_of(sheet, &sheet->cells.at[i]));
		buf_addc(out, '\0');
	}
}

static bool has_text(const Sheet *sheet)
{
	for (size_t i = 0; i < sheet->columns.n; i++)
		if (text_of(sheet, sheet->columns.at[i].cell).n)
			return true;
	return false;
}

static void add_item(const Sheet *sheet, Str name)
{
	Page *page = sheet->selection->page;
	Str before = S("\t{");
	page_item(page, name, S(""));
	for (size_t i = 0; i < sheet->columns.n && page->found.n <= FOUND_LIMIT; i++) {
		const TableColumn *column = &sheet->columns.at[i];
		if (!column->starts_cell)
			continue;
		buf_add(&page->found, before);
		json_add_string(&page->found, buf_str(&column->name));
		buf_addc(&page->found, ':');
		json_add_string(&page->found, text_of(sheet, column->cell));
		before = S(",");
	}
	buf_addc(&page->found, '}');
	page_item_end(page);
}

/* A long table may repeat its headers among its rows. */
static size_t add_items(Sheet *sheet, Str name)
{
	size_t header_rows = count_header_rows(sheet), items = 0;
	Map headers = {0};
	Buf texts = {0};
	for (size_t i = 0; i < sheet->rows.n && selection_can_go_on(sheet->selection); i++) {
		const TableRow *row = &sheet->rows.at[i];
		enter_row(sheet, i);
		spell_row(sheet, row, &texts);
		if (i == header_rows)
			make_names_unique(sheet);
		if (i < header_rows) {
			map_put(&headers, buf_str(&texts), sheet);
			if (header_rows == 1 || !is_banner(sheet, row))
				add_to_names(sheet);
		} else if (has_text(sheet) &&
			   !(row->only_headers && map_get(&headers, buf_str(&texts)))) {
			add_item(sheet, name);
			items++;
		}
	}
	map_free(&headers, NULL);
	buf_free(&texts);
	return items;
}

size_t table_items_add(Selection *selection, Str name, uint32_t node)
{
	size_t items = 0;
	const Dom *dom = &selection->page->dom;
	if (dom->nodes.at[node].element == EL_TABLE) {
		Sheet sheet = {.selection = selection, .dom = dom};
		lay_out(&sheet, node);
		items = selection_can_go_on(selection) ? add_items(&sheet, name) : 0;
		for (size_t i = 0; i < sheet.columns.n; i++)
			buf_free(&sheet.columns.at[i].name);
		free(sheet.columns.at);
		free(sheet.rows.at);
		free(sheet.cells.at);
		buf_free(&sheet.text);
	} else if (selection_can_go_on(selection)) {
		EACH_CHILD (child, dom, node) {
			selection->reader.work += NODE_COST;
			items += table_items_add(selection, name, child);
		}
	}
	return items;
}
