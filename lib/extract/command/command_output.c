/* Every value is escaped again, so that a command cannot print a malformed record. */
#include "extract/command/command_output.h"

#include "base/error.h"
#include "base/json.h"
#include "base/utf8.h"
#include "record/escape.h"
#include "record/meta.h"
#include "record/valid.h"

typedef struct {
	Buf url, handler, args, name, value, meta;
} FieldBuffers;

static Str clean_meta(Str meta, Buf *out)
{
	out->n = 0;
	for (size_t i = 0; i < meta.n; i++) {
		if (meta.p[i] > ' ' && meta.p[i] < 0x7F && meta.p[i] != '\\')
			buf_addc(out, meta.p[i]);
		else
			buf_add_hex(out, S("%"), meta.p[i]);
	}
	return buf_str(out);
}

static Str unescaped(Str field, Buf *out)
{
	out->n = 0;
	unescape(out, field);
	return buf_str(out);
}

static bool add_link(Page *page, const Record *link, FieldBuffers *values)
{
	if (!finding_check(link))
		return false;
	Str meta = clean_meta(link->field[F_META], &values->meta);
	page_link(page, &(Link){.url = record_value(link, F_URL, &values->url),
				.handler = record_value(link, F_HANDLER, &values->handler),
				.args = record_value(link, F_ARGS, &values->args),
				.meta = meta,
				.rel = meta_has(meta, "rel") ? NULL : "exec"});
	return true;
}

/* A tab or CR becomes a space. Other controls can only be in a string, and get a \u escape. */
static void add_json(Buf *out, Str json)
{
	buf_addc(out, '\t');
	uint32_t c;
	for (size_t length; (length = utf8_decode(json, &c)); json = str_from(json, length)) {
		if (c == '\t' || c == '\r')
			buf_addc(out, ' ');
		else if (is_control(c))
			buf_printf(out, "\\u%04X", c);
		else
			buf_add(out, str_upto(json, length));
	}
}

static bool add_item(Page *page, const Record *item, FieldBuffers *values)
{
	if (!finding_check(item))
		return false;
	page_item(page, record_value(item, F_ITEM_NAME, &values->name),
		  clean_meta(item->field[F_ITEM_META], &values->meta));
	Str rest = item->field[F_ITEM_DATA];
	if (str_starts(str_trim(rest), S("{"))) {
		add_json(&page->found, str_trim(rest));
	} else {
		while (rest.n) {
			Str field = str_cut(&rest, '\t'), name = str_cut(&field, '=');
			page_field(page, unescaped(name, &values->name),
				   unescaped(field, &values->value));
		}
	}
	page_item_end(page);
	return true;
}

static bool add_object(Page *page, Str json, FieldBuffers *values)
{
	if (str_eq(json, S("{")))
		return fail("a JSON object must be on one line, as jq -c prints it");
	return add_item(page, &(Record){.kind = RECORD_ITEM, .field[F_ITEM_DATA] = json}, values);
}

static bool is_record_without_tabs(Str line)
{
	Str rest = str_from(line, MIN(line.n, 4));
	return (str_starts(line, S("link")) || str_starts(line, S("item"))) &&
	       (str_starts(rest, S(" ")) || str_starts(rest, S("\\t")));
}

static bool add_line(Page *page, Str line, FieldBuffers *values)
{
	Str text = str_trim(line);
	if (str_starts(text, S("{")))
		return add_object(page, text, values);
	if (is_record_without_tabs(text))
		return fail("the fields of a link or an item must be separated by tabs");
	if (str_eq(text, S("[")) || (str_starts(text, S("[")) && json_check(text)))
		return fail("it is a JSON list; print each member on a line, as jq -c '.[]' does");
	Record record;
	if (!record_parse(&record, line))
		return false;
	if (record.kind == RECORD_ITEM)
		return add_item(page, &record, values);
	if (record.kind == RECORD_LINK)
		return add_link(page, &record, values);
	if (record.kind == RECORD_TEXT && !str_contains(text, S("\t")))
		page_link(page, &(Link){.url = line, .rel = "exec"});
	else if (record.kind != RECORD_BLANK)
		return fail("it is not a URL, a link or an item");
	return true;
}

/* A message, a string that jq printed without -r, or a value that was missing. */
static bool is_doubtful_url(Str text)
{
	return text.n && text.p[0] != '{' && !str_contains(text, S("\t")) &&
	       (str_contains(text, S(" ")) || strchr("\"'[<", text.p[0]) ||
		str_ends(text, S("...")) || str_listed(S("null None nil undefined"), ' ', text));
}

Str command_output_read(Page *page, Str output)
{
	enum { SHOWN = 80 };
	FieldBuffers values = {0};
	Str doubtful = {0};
	output = str_from(output, str_starts(output, UTF8_BOM) ? UTF8_BOM.n : 0);
	for (long number = 1; output.n && !page->fault; number++) {
		Str line = str_cut(&output, '\n');
		line.n -= str_ends(line, S("\r"));
		if (!add_line(page, line, &values))
			page_fail(page, "bad-output", "line %ld of the command's output: %s: %.*s",
				  number, failure(), FMT(str_upto(line, SHOWN)));
		else if (!doubtful.n && is_doubtful_url(str_trim(line)))
			doubtful = str_upto(line, SHOWN);
	}
	buf_free(&values.url);
	buf_free(&values.handler);
	buf_free(&values.args);
	buf_free(&values.name);
	buf_free(&values.value);
	buf_free(&values.meta);
	return page->fault ? S("") : doubtful;
}
