#include "report/findings_table.h"

#include "common/figures.h"
#include "report/markup.h"

/* The limit in bytes holds the whole report under 5 MB, however long its URLs are. */
enum { MOST_BYTES = 170 << 10, LONGEST_TEXT = 200, MOST_URLS = 20 };
enum { MOST_ROWS = 50, MOST_GROUPED_ROWS = 150, MOST_OF_GROUP = 10, MOST_OF_TARGET = 5 };

typedef struct {
	const AuditFinding **members;
	size_t n;
} FindingGroup;

typedef ARRAY(FindingGroup) FindingGroups;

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

/* The text that a cell shows, and that findings are grouped by. */
static const char *text_of(const Cell *cell, const AuditFinding *finding)
{
	const char *target = finding->field[FIELD_TARGET];
	return cell->style == AS_TARGET && *target ? target : finding->field[cell->field];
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

static const char *title_of_kind(const char *name)
{
	const Section *section = sections;
	while (strcmp(finding_names[section->kind], name) != 0)
		section++;
	return section->title;
}

static void write_value(const TableWriter *writer, const Cell *cell, const AuditFinding *finding)
{
	Buf *out = writer->out;
	const char *text = text_of(cell, finding);
	Str value = str_of(text);
	switch (cell->style) {
	case AS_LINK:
	case AS_HOLDER:
		if (!value.n && cell->style == AS_LINK)
			buf_add(out, S("<span class=\"aside\">where the crawl started</span>"));
		else if (value.n)
			markup_link(out, value, writer->origin);
		break;
	case AS_TARGET:
		write_target(writer, value, str_of(finding->field[FIELD_DETAIL]));
		break;
	case AS_DETOUR:
		if (*finding->field[FIELD_TARGET])
			markup_link(out, value, writer->origin);
		break;
	case AS_PATH:
	case AS_LIST:
		write_urls(writer, value, cell->style == AS_PATH);
		break;
	case AS_KIND:
		buf_add(out, str_of(title_of_kind(text)));
		break;
	case AS_WORDS:
		markup_text(out, value, LONGEST_TEXT);
		break;
	case AS_CAUSE:
		write_cause(out, value);
		break;
	case AS_SECONDS:
		buf_printf(out, "%s s", text);
		break;
	case AS_BYTES:
		figures_add_bytes(out, strtoll(text, NULL, 10));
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

static void write_more(const TableWriter *writer, size_t count)
{
	if (!count)
		return;
	buf_printf(writer->out, "<tr><td class=\"aside\" colspan=\"%zu\">and ", writer->columns);
	markup_number(writer->out, (int64_t)count);
	buf_printf(writer->out, " more %s%s</td></tr>\n", writer->section->noun,
		   count == 1 ? "" : "s");
}

static void write_group(TableWriter *writer, const FindingGroup *group)
{
	const Section *section = writer->section;
	size_t shown = 0, most = section->group.style == AS_TARGET ? MOST_OF_TARGET
				 : section->group.style            ? MOST_OF_GROUP
								   : MOST_ROWS;
	buf_add(writer->out, S("<tbody>\n"));
	if (section->group.style) {
		buf_printf(writer->out, "<tr><th colspan=\"%zu\" scope=\"rowgroup\">",
			   writer->columns);
		if (section->group.label)
			buf_printf(writer->out, "<span class=\"aside\">%s</span> ",
				   section->group.label);
		write_value(writer, &section->group, group->members[0]);
		buf_add(writer->out, S(" <span class=\"aside count\">"));
		markup_count(writer->out, (int64_t)group->n, section->noun);
		buf_add(writer->out, S("</span></th></tr>\n"));
		writer->rows++;
	}
	while (shown < group->n && shown < most && has_room(writer))
		write_row(writer, group->members[shown++]);
	write_more(writer, group->n - shown);
	buf_add(writer->out, S("</tbody>\n"));
}

static int by_text(const void *a, const void *b, void *cell)
{
	const AuditFinding *x = *(const AuditFinding *const *)a,
			   *y = *(const AuditFinding *const *)b;
	int order = strcmp(text_of(cell, x), text_of(cell, y));
	return order ? order : (x > y) - (x < y);
}

static int by_size(const void *a, const void *b)
{
	const FindingGroup *x = a, *y = b;
	return x->n != y->n ? (x->n < y->n) - (x->n > y->n)
			    : (x->members > y->members) - (x->members < y->members);
}

/* A section that has no groups is one group. */
static FindingGroups group_findings(const Section *section, const AuditFinding **all, size_t count)
{
	FindingGroups groups = {0};
	Cell cell = section->group;
	if (section->group.style)
		qsort_r(all, count, sizeof(AuditFinding *), by_text, &cell);
	PUSH(groups, (FindingGroup){all, 1});
	for (size_t i = 1; i < count; i++) {
		if (section->group.style &&
		    strcmp(text_of(&cell, all[i]), text_of(&cell, all[i - 1])) != 0)
			PUSH(groups, (FindingGroup){all + i, 0});
		groups.at[groups.n - 1].n++;
	}
	qsort(groups.at, groups.n, sizeof *groups.at, by_size);
	return groups;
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

void findings_table_write(Buf *out, const Section *section, const Findings *findings, Str origin)
{
	TableWriter writer = {.out = out, .start = out->n, .section = section, .origin = origin};
	while (writer.columns < COUNT(section->cells) && section->cells[writer.columns].style)
		writer.columns++;
	const AuditFinding **all = mem_new(findings->n * sizeof(AuditFinding *));
	for (size_t i = 0; i < findings->n; i++)
		all[i] = &findings->at[i];
	FindingGroups groups = group_findings(section, all, findings->n);

	buf_add(out, S("<table>\n"));
	write_head(&writer);
	size_t left = findings->n;
	for (size_t i = 0; i < groups.n && wants_another_group(&writer); i++) {
		write_group(&writer, &groups.at[i]);
		left -= groups.at[i].n;
	}
	if (left) {
		buf_add(out, S("<tfoot>"));
		write_more(&writer, left);
		buf_add(out, S("</tfoot>\n"));
	}
	buf_add(out, S("</table>\n"));
	free(groups.at);
	free(all);
}
