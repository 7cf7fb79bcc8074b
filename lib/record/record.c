#include "record/record.h"

#include "base/error.h"
#include "record/escape.h"

static const struct {
	Str name;
	size_t least, most; /* fields */
	bool closed;        /* by a `.` */
} shapes[] = {
	[RECORD_JOB] = {{"job", 3}, F_META + 1, F_META + 1, false},
	[RECORD_PAGE] = {{"page", 4}, F_END + 1, F_END + 1, true},
	[RECORD_LINK] = {{"link", 4}, F_URL + 1, F_META + 1, false},
	[RECORD_ITEM] = {{"item", 4}, F_ITEM_DATA + 1, F_ITEM_DATA + 1, false},
	[RECORD_HOST] = {{"host", 4}, F_HOST_END + 1, F_HOST_END + 1, true},
};

static RecordKind kind_of(Str line)
{
	if (str_starts(line, S("link\t"))) /* as nearly every line does */
		return RECORD_LINK;
	size_t n = 0;
	while (n < line.n && ((line.p[n] >= 'a' && line.p[n] <= 'z') || (n && line.p[n] == '-')))
		n++;
	if (n == line.n || line.p[n] == '\t')
		for (RecordKind kind = 0; kind < COUNT(shapes); kind++)
			if (str_eq(str_upto(line, n), shapes[kind].name))
				return kind;
	if (n && n < line.n && line.p[n] == '\t')
		return RECORD_OTHER;
	return str_trim(line).n ? RECORD_TEXT : RECORD_BLANK;
}

/* Fills in the fields and returns how many the line has. */
static size_t split(Record *record)
{
	size_t count = 0;
	for (Str rest = record->line;; count++) {
		bool whole = record->kind == RECORD_ITEM && count == F_ITEM_DATA;
		if (!whole && str_starts(rest, S("-\t"))) {
			rest = str_from(rest, 2);
			continue;
		}
		Str field = str_upto(rest, whole ? rest.n : str_find(rest, '\t'));
		if (count < COUNT(record->field) && !str_eq(field, S("-")))
			record->field[count] = field;
		if (field.n == rest.n)
			return count + 1;
		rest = str_from(rest, field.n + 1);
	}
}

bool record_parse(Record *record, Str line)
{
	*record = (Record){.kind = kind_of(line), .line = line};
	if (record->kind >= COUNT(shapes))
		return true;

	const char *name = shapes[record->kind].name.p;
	size_t count = split(record), most = shapes[record->kind].most;
	if (count > most)
		return fail("%s record has %zu fields, not %zu; write a tab in a value as \\t",
			    name, count, most);
	if (count < shapes[record->kind].least ||
	    (shapes[record->kind].closed && !str_eq(record->field[most - 1], S("."))))
		return fail("%s record is cut short", name);
	if (record->kind != RECORD_ITEM && !record->field[F_URL].n)
		return fail("%s record has no URL", name);
	if (record->kind == RECORD_PAGE) {
		int64_t status;
		if (!str_to_int(record->field[F_STATUS], &status) || status < 0 || status > 999)
			return fail("page record's status is not a number from 0 to 999");
		record->status = (int)status;
	}
	return true;
}

bool record_read(Record *record, const LineReader *reader, Str line)
{
	return record_parse(record, line) &&
	       (!reader->too_long || fail("longer than the limit of %zu bytes", reader->limit));
}

Str record_value(const Record *record, int field, Buf *scratch)
{
	Str text = record->field[field];
	if (str_find(text, '\\') == text.n)
		return text;
	scratch->n = 0;
	unescape(scratch, text);
	return buf_str(scratch);
}

void record_begin(Buf *out, RecordKind kind)
{
	buf_add(out, shapes[kind].name);
}

void field_add(Buf *out, Str value)
{
	if (!value.n)
		buf_addc(out, '-');
	else if (str_eq(value, S("-")))
		buf_add(out, S("\\x2D"));
	else
		escape(out, value);
}

void record_add(Buf *out, Str value)
{
	buf_addc(out, '\t');
	field_add(out, value);
}

void record_add_escaped(Buf *out, Str field)
{
	buf_addc(out, '\t');
	buf_add(out, field.n ? field : S("-"));
}

void record_end(Buf *out, RecordKind kind)
{
	buf_add(out, shapes[kind].closed ? S("\t.\n") : S("\n"));
}

void record_rewrite(Buf *out, const Record *record, Str meta)
{
	record_begin(out, record->kind);
	for (size_t i = F_ID; i < shapes[record->kind].most; i++)
		record_add_escaped(out, i == F_META ? meta : record->field[i]);
	buf_addc(out, '\n');
}

int record_filter_status(Str line)
{
	int64_t status;
	return str_starts(line, S("failed\t")) &&
			       str_to_int(str_from(line, S("failed\t").n), &status)
		       ? (int)status
		       : 0;
}
