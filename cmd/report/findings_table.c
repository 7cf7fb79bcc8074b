#include "report/findings_table.h"

#include "common/figures.h"
#include "report/markup.h"

/* The limit in bytes holds the whole report under 5 MB, however long its URLs are. */
enum { MOST_BYTES = 170 << 10, LONGEST_TEXT = 200, MOST_URLS = 20 };
enum { MOST_ROWS = 50, MOST_GROUPED_ROWS = 150, MOST_OF_GROUP = 10, MOST_OF_TARGET = 5 };

/* The column after a finding's own, in the query for a table. */
enum { GROUP_SIZE = FIELD_COUNT };

typedef struct {
	Buf *out;
	size_t start, rows;
	const Section *section;
	size_t columns;
	Str origin;
} TableWriter;

static void write_cause(Buf *out, Str cause)
{
	const char *words = cause_in_words(cause);
	if (!words || ascii_digit(cause.p[0])) {
		buf_add(out, S("<span class=\"code\">"));
		markup_text(out, cause, LONGEST_TEXT);
		buf_add(out, S("</span> "));
	}
	buf_add(out, str_of(words));
}

static Str text_of(const Cell *cell, const AuditFinding *finding)
{
	Str target = finding->field[FIELD_TARGET];
	return cell->style == AS_TARGET && target.n ? target : finding->field[cell->field];
}

static void write_target(const TableWriter *writer, Str url, Str cause)
{
	if (str_eq(cause, S("invalid-link")))
		markup_text(writer->out, url, LONGEST_TEXT);
	else
		markup_link(writer->out, url, writer->origin);
	if (str_eq(cause, S("anchor")))
		return;
	buf_add(writer->out, S(" <span class=\"cause error\">"));
	write_cause(writer->out, cause);
	buf_add(writer->out, S("</span>"));
}

static void write_urls(const TableWriter *writer, Str urls, bool steps)
{
	for (int count = 0; urls.n && count < MOST_URLS; count++) {
		buf_add(writer->out, steps ? S("<div class=\"hop\">") : S("<div>"));
		markup_link(writer->out, str_cut(&urls, ' '), writer->origin);
		buf_add(writer->out, S("</div>"));
	}
}

static const char *title_of_kind(Str name)
{
	const Section *section = sections;
	while (!str_eq(str_of(finding_names[section->kind]), name))
		section++;
	return section->title;
}

static void write_value(const TableWriter *writer, const Cell *cell, const AuditFinding *finding)
{
	Buf *out = writer->out;
	Str value = text_of(cell, finding);
	int64_t bytes = 0;
	switch (cell->style) {
	case AS_LINK:
	case AS_HOLDER:
		if (!value.n && cell->style == AS_LINK)
			buf_add(out, S("<span class=\"aside\">where the crawl started</span>"));
		else if (value.n)
			markup_link(out, value, writer->origin);
		break;
	case AS_TARGET:
		write_target(writer, value, finding->field[FIELD_DETAIL]);
		break;
	case AS_DETOUR:
		if (finding->field[FIELD_TARGET].n)
			markup_link(out, value, writer->origin);
		break;
	case AS_PATH:
	case AS_LIST:
		write_urls(writer, value, cell->style == AS_PATH);
		break;
	case AS_KIND:
		buf_add(out, str_of(title_of_kind(value)));
		break;
	case AS_WORDS:
		markup_text(out, value, LONGEST_TEXT);
		break;
	case AS_CAUSE:
		write_cause(out, value);
		break;
	case AS_SECONDS:
		buf_printf(out, "%.*s s", FMT(value));
		break;
	case AS_BYTES:
		str_to_int(value, &bytes);
		figures_add_bytes(out, bytes);
		break;
	}
}

static const char *class_of(const Cell *cell)
{
	return cell->style >= AS_SECONDS ? " class=\"figure\"" : "";
}

static void write_row(TableWriter *writer, const AuditFinding *finding)
{
	buf_add(writer->out, S("<tr>"));
	for (size_t i = 0; i < writer->columns; i++) {
		const Cell *cell = &writer->section->cells[i];
		buf_printf(writer->out, "<td%s", class_of(cell));
		if (i) /* for a narrow screen, which has no room for columns */
			buf_printf(writer->out, " data-label=\"%s\"", cell->label);
		buf_addc(writer->out, '>');
		write_value(writer, cell, finding);
		buf_add(writer->out, S("</td>"));
	}
	buf_add(writer->out, S("</tr>\n"));
	writer->rows++;
}

static bool has_room(const TableWriter *writer)
{
	return writer->out->n - writer->start < MOST_BYTES;
}

/* There are few causes and few kinds, and each is worth naming. */
static bool wants_another_group(const TableWriter *writer)
{
	CellStyle style = writer->section->group.style;
	return has_room(writer) &&
	       (writer->rows < (style == AS_TARGET ? MOST_GROUPED_ROWS : MOST_ROWS) ||
		style == AS_CAUSE || style == AS_KIND);
}

static void write_more(const TableWriter *writer, int64_t count)
{
	if (!count)
		return;
	buf_printf(writer->out, "<tr><td class=\"aside\" colspan=\"%zu\">and ", writer->columns);
	markup_number(writer->out, count);
	buf_printf(writer->out, " more %s%s</td></tr>\n", writer->section->noun,
		   count == 1 ? "" : "s");
}

static void write_heading(TableWriter *writer, const AuditFinding *first, int64_t size)
{
	const Section *section = writer->section;
	buf_printf(writer->out, "<tr><th colspan=\"%zu\" scope=\"rowgroup\">", writer->columns);
	if (section->group.label)
		buf_printf(writer->out, "<span class=\"aside\">%s</span> ", section->group.label);
	write_value(writer, &section->group, first);
	buf_add(writer->out, S(" <span class=\"aside count\">"));
	markup_count(writer->out, size, section->noun);
	buf_add(writer->out, S("</span></th></tr>\n"));
	writer->rows++;
}

/* Takes the group from its first row to its last, and returns its size. */
static int64_t write_group(TableWriter *writer, Db *db, sqlite3_stmt *row)
{
	CellStyle style = writer->section->group.style;
	int64_t size = column_int(row, GROUP_SIZE), shown = 0;
	int64_t most = style == AS_TARGET ? MOST_OF_TARGET : style ? MOST_OF_GROUP : MOST_ROWS;
	buf_add(writer->out, S("<tbody>\n"));
	for (int64_t i = 0; i < size && (!i || db_row(db, row)); i++) {
		AuditFinding finding = audit_finding(row);
		if (!i && style)
			write_heading(writer, &finding, size);
		if (i < most && has_room(writer)) {
			write_row(writer, &finding);
			shown++;
		}
	}
	write_more(writer, size - shown);
	buf_add(writer->out, S("</tbody>\n"));
	return size;
}

/* The findings of the largest groups, a group at a time. A section without groups is one group. */
static sqlite3_stmt *query_groups(const Audit *audit, const Section *section)
{
#define HEADING "coalesce(CASE WHEN ?2 THEN coalesce(target, url) WHEN ?3 THEN detail END, '')"
	return db_query(audit->db,
			"SELECT url, detail, page, text, target, size FROM finding CROSS JOIN "
			"(SELECT " HEADING " AS heading, count(*) AS size FROM finding "
			"WHERE earlier = 0 AND kind = ?1 GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT ?4) "
			"WHERE earlier = 0 AND kind = ?1 AND heading = " HEADING
			" ORDER BY size DESC, heading, number",
			Int(section->kind), Int(section->group.style == AS_TARGET),
			Int(section->group.style), Int(MOST_GROUPED_ROWS));
}

static void write_head(const TableWriter *writer)
{
	const Cell *cells = writer->section->cells;
	if (!cells[0].label)
		return;
	buf_add(writer->out, S("<thead><tr>"));
	for (size_t i = 0; i < writer->columns; i++)
		buf_printf(writer->out, "<th%s>%s</th>", class_of(&cells[i]), cells[i].label);
	buf_add(writer->out, S("</tr></thead>\n"));
}

void findings_table_write(Buf *out, const Section *section, const Audit *audit, Str origin)
{
	TableWriter writer = {.out = out, .start = out->n, .section = section, .origin = origin};
	while (writer.columns < COUNT(section->cells) && section->cells[writer.columns].style)
		writer.columns++;
	buf_add(out, S("<table>\n"));
	write_head(&writer);
	int64_t left = audit->found[section->kind];
	sqlite3_stmt *row = query_groups(audit, section);
	while (wants_another_group(&writer) && db_row(audit->db, row))
		left -= write_group(&writer, audit->db, row);
	db_done(row);
	if (left) {
		buf_add(out, S("<tfoot>"));
		write_more(&writer, left);
		buf_add(out, S("</tfoot>\n"));
	}
	buf_add(out, S("</table>\n"));
}
