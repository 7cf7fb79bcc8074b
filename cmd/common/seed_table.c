#include "common/seed_table.h"

#include "base/error.h"
#include "url/url.h"

/* The last stands for a table of one column. */
static const char separators[] = {'\t', ',', ';', '|', '\n'};
enum { SAMPLE_LINES = 50, MOST_TITLE_LINES = 10, MOST_COLUMNS = 256 };

typedef struct {
	Str cell[MOST_COLUMNS];
	size_t count;  /* without the empty ones at the end */
	size_t last;   /* the column in which the line ends */
	bool unclosed; /* that cell goes on in the next line */
} Cells;

/* RFC 4180: the index of the quote that closes a cell, where "" stands for one; or text.n. */
static size_t closing_quote(Str text)
{
	size_t at = 0;
	while ((at += str_find(str_from(text, at), '"')) + 1 < text.n && text.p[at + 1] == '"')
		at += 2;
	return at;
}

/* Splits a line that starts in column `first`, and perhaps inside that cell's quotes. */
static void split_from(Cells *cells, Str line, char separator, size_t first, bool quoted)
{
	memset(cells->cell, 0, first * sizeof(Str));
	cells->count = 0;
	cells->last = first;
	cells->unclosed = quoted;
	for (size_t i = first; line.n && i < MOST_COLUMNS; i++, quoted = false) {
		cells->last = i;
		while (str_starts(line, S(" ")))
			line = str_from(line, 1);
		Str cell;
		if (quoted || str_starts(line, S("\""))) {
			line = str_from(line, !quoted);
			cell = str_upto(line, closing_quote(line));
			cells->unclosed = cell.n == line.n;
			line = str_from(line, cell.n);
			str_cut(&line, separator);
		} else {
			cell = str_cut(&line, separator);
		}
		if ((cells->cell[i] = str_trim(cell)).n)
			cells->count = i + 1;
	}
}

static void split(Cells *cells, Str line, char separator)
{
	split_from(cells, line, separator, 0, false);
}

static Str cell_at(const Cells *cells, size_t column)
{
	return column < cells->count ? cells->cell[column] : S("");
}

static bool is_url(Str text)
{
	Url url = {0};
	bool valid = url_parse_typed(&url, text);
	url_free(&url);
	return valid;
}

/* 2 for a heading such as "URL", 1 for one such as "Page URL" or "source_link", else 0. */
static int names_urls(Str heading)
{
	static const char *const names[] = {"url",  "urls",  "uri",  "address", "addresses",
					    "link", "links", "href", "website"};
	for (size_t start = 0, end; start < heading.n; start = end + 1) {
		for (end = start; end < heading.n && ascii_letter(heading.p[end]);)
			end++;
		for (size_t i = 0; i < COUNT(names); i++)
			if (str_case_eq(str_from(str_upto(heading, end), start), str_of(names[i])))
				return end - start == heading.n ? 2 : 1;
	}
	return 0;
}

/* "link<TAB>title" is a header, but a record has an ID there. */
static bool is_record(Str line)
{
	Str kind = str_cut(&line, '\t'), id = str_cut(&line, '\t');
	return str_listed(S("link job page item host"), ' ', kind) &&
	       (str_eq(id, S("-")) || str_find(id, '.') < id.n || is_url(str_cut(&line, '\t')) ||
		str_find(line, '/') < line.n);
}

static bool is_header(const Cells *cells)
{
	bool named = false;
	for (size_t i = 0; i < cells->count; i++) {
		if (str_contains(cells->cell[i], S("://")) || is_url(cells->cell[i]))
			return false;
		named |= names_urls(cells->cell[i]) > 0;
	}
	return named;
}

/* Takes the line as the header if it is one. Its separator is the one that gives most columns. */
static void try_header(SeedTable *table, const SeedLine *line)
{
	Cells cells;
	size_t most = 0;
	for (size_t i = COUNT(separators); i--;) {
		split(&cells, line->text, separators[i]);
		if (cells.count > most && is_header(&cells))
			*table = (SeedTable){.header = line->line,
					     .separator = separators[i],
					     .columns = most = cells.count};
	}
}

static bool fail_showing_cut(const char *what, char separator, size_t column)
{
	Buf option = {0};
	if (separator != '\t')
		buf_printf(&option, " -d'%c'", separator);
	failure_set(
		"the input looks like a table %s, so nothing was queued; head its column of URLs "
		"'url', or give that column alone, as by: cut%s -f%zu",
		what, buf_cstr(&option), column + 1);
	buf_free(&option);
	return false;
}

/* Of the columns with a fitting heading, the best holds URLs, and then has the plainest heading. */
static bool choose_column(SeedTable *table, const SeedLine *lines, size_t count)
{
	Cells cells = {0};
	int rank[MOST_COLUMNS] = {0};
	split(&cells, lines[0].text, table->separator);
	for (size_t column = 0; column < table->columns; column++)
		rank[column] = names_urls(cells.cell[column]);
	for (size_t i = 1; i < count; i++) {
		split(&cells, lines[i].text, table->separator);
		for (size_t column = 0; column < table->columns; column++)
			if (rank[column] && rank[column] <= 2 && is_url(cell_at(&cells, column)))
				rank[column] += 2;
	}
	bool tied = false;
	for (size_t column = 1; column < table->columns; column++) {
		tied |= rank[column] == rank[table->column];
		if (rank[column] > rank[table->column]) {
			table->column = column;
			tied = false;
		}
	}
	/* What seemed a header was a title. */
	if (count > 1 && rank[table->column] <= 2) {
		*table = (SeedTable){0};
		return true;
	}
	return !tied ||
	       fail_showing_cut("with several columns of URLs", table->separator, table->column);
}

/* URLs may hold commas and semicolons, so a row is known by what a URL would hardly have. */
static bool is_plainly_row(Str line, const Cells *cells, char separator)
{
	Str first = cells->cell[0], rest = str_from(line, str_find(line, separator));
	return separator == '\t' || !is_url(first) || str_starts(line, S("\"")) ||
	       str_find(str_trim(rest), ' ') < str_trim(rest).n || str_find(rest, '"') < rest.n ||
	       str_ends(first, S("/")) || str_ends(first, S(".html")) || !is_url(line);
}

/* Fails if every line has several cells, most have a URL, and some cannot be a URL as a whole. */
static bool check_list(const SeedLine *lines, size_t count, char separator)
{
	Cells cells;
	size_t with_url = 0, plain = 0, column = 0, headings = 0;
	for (size_t i = 0; i < count; i++) {
		split(&cells, lines[i].text, separator);
		size_t at = 0;
		while (at < cells.count && !is_url(cells.cell[at]))
			at++;
		if (at == cells.count) {
			headings = with_url ? headings : cells.count;
			continue;
		}
		if (str_find(lines[i].text, separator) == lines[i].text.n ||
		    is_record(lines[i].text))
			return true;
		column = with_url++ ? column : at;
		plain += cells.count > 1 && (cells.count == headings ||
					     is_plainly_row(lines[i].text, &cells, separator));
	}
	return !plain || 2 * with_url < count ||
	       fail_showing_cut("with no column named url, address or link", separator, column);
}

bool seed_table_detect(SeedTable *table, const SeedLine *lines, size_t count)
{
	Str first = str_trim(lines[0].text);
	if (str_find(first, '\r') < first.n)
		return fail("line %ld: it has a line break inside; end each line with LF or CRLF",
			    lines[0].line);
	count = MIN(count, SAMPLE_LINES);
	size_t header = 0;
	for (size_t i = 0; i < MIN(count, MOST_TITLE_LINES) && !is_record(lines[i].text) &&
			   !is_url(lines[i].text);
	     i++) {
		try_header(table, &lines[i]);
		if (table->header == lines[i].line)
			header = i;
		/* A title may well have "links" in it, so only the rows end the search. */
		if (table->header && str_contains(lines[i].text, S("://")))
			break;
	}
	if (table->columns > 1 && !choose_column(table, lines + header, count - header))
		return false;
	if (table->columns > 1)
		return true;
	for (const char *separator = separators; *separator != '\n'; separator++)
		if (!check_list(lines, count, *separator))
			return false;
	return true;
}

/* Whether a line that comes while a quote is open is a new row all the same. */
static bool is_whole_row(const SeedTable *table, const Cells *cells)
{
	return cells->count == table->columns &&
	       str_starts(cell_at(cells, table->column), S("http"));
}

bool seed_table_read(SeedTable *table, SeedLine *line)
{
	Cells cells;
	Str text = line->text;
	line->text.n = 0;
	if (line->line <= table->header)
		return true;
	split(&cells, text, table->separator);
	if (table->unclosed && !is_whole_row(table, &cells))
		split_from(&cells, text, table->separator, table->open_column, true);
	table->unclosed = cells.unclosed;
	table->open_column = cells.last;
	if (cells.count > table->columns)
		return fail("it has more cells than the header; quote a cell that has a '%c' in it",
			    table->separator);
	line->text = cell_at(&cells, table->column);
	return true;
}
