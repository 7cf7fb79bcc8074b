#include "export/table.h"

#include "base/error.h"
#include "base/json.h"
#include "base/utf8.h"
#include "record/escape.h"
#include "record/fields.h"
#include "record/record.h"

enum { LONGEST_LIST_SHOWN = 1000 };

struct TableColumn {
	Buf name, cell;
};

static void add_column(Table *table, Str name)
{
	if (map_get(&table->by_name, name))
		return;
	TableColumn *column = mem_new(sizeof *column);
	buf_set(&column->name, name);
	map_put(&table->by_name, name, column);
	PUSH(table->columns, column);
}

void table_choose(Table *table, Str name)
{
	table->chosen = true;
	add_column(table, name);
}

bool table_check_chosen(Table *table)
{
	for (size_t i = 0; i < table->columns.n; i++)
		if (!map_get(&table->offered, buf_str(&table->columns.at[i]->name)))
			return fail(
				"there is no field '%.*s'; the fields are: %.*s",
				FMT(table->columns.at[i]->name),
				FMT(str_upto(buf_str(&table->offered_names), LONGEST_LIST_SHOWN)));
	return true;
}

void table_add_column(Table *table, Str name)
{
	if (map_get(&table->offered, name))
		return;
	buf_printf(&table->offered_names, "%s%.*s", table->offered.n ? ", " : "", FMT(name));
	map_put(&table->offered, name, table);
	if (!table->chosen)
		add_column(table, name);
}

void table_add_columns(Table *table, Str names)
{
	while (names.n)
		table_add_column(table, str_cut(&names, ' '));
}

void table_header(Table *table)
{
	if (table->format == TABLE_JSONL)
		return;
	for (size_t i = 0; i < table->columns.n; i++)
		buf_set(&table->columns.at[i]->cell, buf_str(&table->columns.at[i]->name));
	table_end_line(table);
}

static void begin_member(Table *table)
{
	buf_addc(table->out, table->line_begun ? ',' : '{');
	table->line_begun = true;
}

static void begin_named_member(Table *table, Str name)
{
	begin_member(table);
	json_add_string(table->out, name);
	buf_addc(table->out, ':');
}

/* Where the cell's value goes, or NULL. */
static Buf *begin_cell(Table *table, Str name)
{
	if (table->format == TABLE_JSONL && !table->chosen) {
		begin_named_member(table, name);
		return table->out;
	}
	TableColumn *column = map_get(&table->by_name, name);
	Buf *cell = column ? &column->cell : table->chosen ? &table->scratch : NULL;
	if (cell)
		cell->n = 0;
	return cell;
}

bool table_set(Table *table, Str name, Str text)
{
	Buf *cell = begin_cell(table, name);
	if (cell)
		(table->format == TABLE_JSONL ? json_add_string : buf_add)(cell, text);
	return cell;
}

bool table_set_int(Table *table, Str name, int64_t value)
{
	Buf *cell = begin_cell(table, name);
	if (cell)
		buf_add_int(cell, value);
	return cell;
}

bool table_set_or_null(Table *table, Str name, Str text)
{
	if (text.n || table->format != TABLE_JSONL)
		return table_set(table, name, text);
	buf_add(begin_cell(table, name), S("null"));
	return true;
}

/* Whether `json` starts with the escape of a surrogate: 0xD8 for a high one, 0xDC for a low. */
static bool is_surrogate(Str json, int kind)
{
	return str_starts(json, S("\\u")) && (hex_byte(str_from(json, 2)) & 0xFC) == kind;
}

/* Copies an escape, and returns its length. Readers may refuse half a pair (RFC 8259, 8.2). */
static size_t copy_escape(Buf *out, Str json)
{
	enum { HIGH = 0xD8, LOW = 0xDC, UNIT = 6, PAIR = 12 };
	bool high = is_surrogate(json, HIGH),
	     pair = high && is_surrogate(str_from(json, UNIT), LOW);
	if (!pair && (high || is_surrogate(json, LOW))) {
		utf8_add(out, REPLACEMENT_CHARACTER);
		return UNIT;
	}
	Str escape = str_upto(json, pair ? PAIR : 2);
	buf_add(out, escape);
	return escape.n;
}

/* In valid JSON, raw white space is between tokens, and other controls are in strings. */
static size_t copy_character(Buf *out, Str json)
{
	uint32_t c = REPLACEMENT_CHARACTER;
	size_t length = utf8_decode(json, &c);
	if (!is_control(c) && !sets_direction(c))
		utf8_add(out, c);
	else if (c >= ' ')
		buf_printf(out, "\\u%04x", c);
	return MAX(length, 1);
}

static void copy_json(Buf *out, Str json)
{
	while (json.n)
		json = str_from(json, json.p[0] == '\\' ? copy_escape(out, json)
							: copy_character(out, json));
}

static void set_member(void *table, Str name, Str json)
{
	copy_json(begin_cell(table, name), json);
}

void table_set_members(Table *table, Str object)
{
	Str members = str_trim(str_from(str_upto(object, object.n - 1), 1));
	if (table->chosen) {
		fields_visit_json(object, set_member, table);
	} else if (members.n) {
		begin_member(table);
		copy_json(table->out, members);
	}
}

static void end_object(Table *table)
{
	for (size_t i = 0; table->chosen && i < table->columns.n; i++) {
		TableColumn *column = table->columns.at[i];
		begin_named_member(table, buf_str(&column->name));
		buf_add(table->out, column->cell.n ? buf_str(&column->cell) : S("null"));
		column->cell.n = 0;
	}
	buf_add(table->out, S("}\n"));
	table->line_begun = false;
}

/* Moves `text` past its first byte if that is one of `set`. */
static bool skip_one(Str *text, Str set)
{
	bool found = text->n && str_find(set, text->p[0]) < set.n;
	*text = str_from(*text, found);
	return found;
}

static bool skip_digits(Str *text)
{
	size_t length = text->n;
	while (text->n && ascii_digit(text->p[0]))
		*text = str_from(*text, 1);
	return text->n < length;
}

static bool is_number(Str text)
{
	skip_one(&text, S("+-"));
	bool valid = skip_digits(&text);
	if (skip_one(&text, S(".")))
		valid |= skip_digits(&text);
	if (skip_one(&text, S("eE"))) {
		skip_one(&text, S("+-"));
		valid &= skip_digits(&text);
	}
	return valid && !text.n;
}

/* Spreadsheets may trim a cell first, and in some locales take full-width signs for ASCII ones. */
static bool is_formula(Str text)
{
	enum { FULL_WIDTH_SHIFT = 0xFEE0 };
	uint32_t c = 0;
	text = str_trim(text);
	utf8_decode(text, &c);
	if (c > FULL_WIDTH_SHIFT)
		c -= FULL_WIDTH_SHIFT;
	return (c == '=' || c == '+' || c == '-' || c == '@') && text.n > 1 && !is_number(text);
}

/* RFC 4180, 2.6; and the separators that a spreadsheet may guess at instead of the comma. */
static bool needs_quotes(Str text)
{
	for (size_t i = 0; i < text.n; i++)
		if (text.p[i] && strchr("\",\r\n;\t", text.p[i]))
			return true;
	return false;
}

static void add_csv_cell(Buf *out, Str text, bool for_terminal)
{
	Str quote = needs_quotes(text) ? S("\"") : S("");
	buf_add(out, quote);
	while (text.n) {
		uint32_t c = 0;
		size_t length = utf8_decode(text, &c);
		Str character = str_upto(text, MAX(length, 1));
		if (c == '"')
			buf_add(out, S("\"\""));
		else if (is_control(c) && c != '\t' && c != '\n' && c != '\r')
			escape(out, character);
		else if (for_terminal)
			utf8_add_printable(out, character, false);
		else
			buf_add(out, character);
		text = str_from(text, character.n);
	}
	buf_add(out, quote);
}

static void add_tsv_cell(Buf *out, Str text)
{
	/* A spreadsheet would take a leading quote as CSV's, and might find a formula inside. */
	if (str_starts(text, S("\""))) {
		buf_add_hex(out, S("\\x"), '"');
		escape(out, str_from(text, 1));
	} else {
		field_add(out, text);
	}
}

void table_end_line(Table *table)
{
	if (table->format == TABLE_JSONL) {
		end_object(table);
		return;
	}
	bool csv = table->format == TABLE_CSV;
	for (size_t i = 0; i < table->columns.n; i++) {
		Buf *cell = &table->columns.at[i]->cell;
		Str text = buf_str(cell);
		if (i)
			buf_addc(table->out, csv ? ',' : '\t');
		if (!table->keep_formulas && is_formula(text)) {
			buf_set(&table->scratch, S("'"));
			buf_add(&table->scratch, text);
			text = buf_str(&table->scratch);
			table->defused++;
		}
		if (csv)
			add_csv_cell(table->out, text, table->for_terminal);
		else
			add_tsv_cell(table->out, text);
		cell->n = 0;
	}
	buf_add(table->out, csv ? S("\r\n") : S("\n"));
}

static void free_column(void *value)
{
	TableColumn *column = value;
	buf_free(&column->name);
	buf_free(&column->cell);
	free(column);
}

void table_free(Table *table)
{
	map_free(&table->by_name, free_column);
	map_free(&table->offered, NULL);
	buf_free(&table->offered_names);
	free(table->columns.at);
	buf_free(&table->scratch);
}
