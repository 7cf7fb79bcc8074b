/* What a command printed. Every value is escaped afresh, so it cannot spoil the stream. */
#include "base/error.h"
#include "base/utf8.h"
#include "extract/command.h"
#include "record/escape.h"
#include "record/item.h"
#include "record/meta.h"

typedef struct {
	Buf url, handler, args, name, value, meta;
} Values;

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

static void add_link(Page *page, const Record *link, Values *values)
{
	Str meta = clean_meta(link->field[F_META], &values->meta);
	page_link(page, &(Link){.url = record_value(link, F_URL, &values->url),
				.handler = record_value(link, F_HANDLER, &values->handler),
				.args = record_value(link, F_ARGS, &values->args),
				.meta = meta,
				.rel = meta_has(meta, "rel") ? NULL : "exec"});
}

/* Raw control characters are either JSON's white space or within a string, where \u serves. */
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

static bool add_item(Page *page, const Record *item, Values *values)
{
	if (!item_json(item, &values->value))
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

static bool add_line(Page *page, Str line, Values *values)
{
	Record record;
	if (!record_parse(&record, line))
		return false;
	if (record.kind == RECORD_ITEM)
		return add_item(page, &record, values);
	if (record.kind == RECORD_LINK)
		add_link(page, &record, values);
	else if (record.kind == RECORD_TEXT && !str_contains(str_trim(line), S("\t")))
		page_link(page, &(Link){.url = line, .rel = "exec"});
	else if (record.kind != RECORD_BLANK)
		return fail("it is not a URL, a link or an item");
	return true;
}

void command_output_read(Page *page, Str printed)
{
	Values values = {0};
	printed = str_from(printed, str_starts(printed, UTF8_BOM) ? UTF8_BOM.n : 0);
	for (long number = 1; printed.n && !page->fault; number++) {
		Str line = str_cut(&printed, '\n');
		line.n -= str_ends(line, S("\r"));
		if (!add_line(page, line, &values))
			page_fail(page, "bad-output", "line %ld of the command's output: %s",
				  number, failure());
	}
	buf_free(&values.url);
	buf_free(&values.handler);
	buf_free(&values.args);
	buf_free(&values.name);
	buf_free(&values.value);
	buf_free(&values.meta);
}
