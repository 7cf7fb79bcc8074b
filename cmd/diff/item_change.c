#include "diff/item_change.h"

#include "base/utf8.h"
#include "common/cli.h"
#include "export/item_line.h"
#include "record/fields.h"
#include "record/record.h"

static const char *change_of(const PageItem *before, const PageItem *after)
{
	return !before->json.n ? "added" : after->json.n ? "changed" : "gone";
}

static void add_item(Buf *out, const char *name, const PageItem *item)
{
	buf_printf(out, ",\"%s\":%s", name, item->json.n ? "" : "null");
	if (!item->json.n)
		return;
	item_line_add(&(Table){.out = out}, item->json, item->url, item->name, item->data);
	out->n--; /* its newline */
}

void item_change_add_json(Buf *out, FieldList *key, const PageItem *before, const PageItem *after)
{
	buf_printf(out, "{\"change\":\"%s\",\"key\":", change_of(before, after));
	field_list_add_key(key, after->json.n ? after : before, out);
	add_item(out, "before", before);
	add_item(out, "after", after);
	buf_add(out, S("}\n"));
}

/* A field's JSON before and after; empty where the item lacks it. */
typedef struct {
	Buf name, json[2];
} FieldPair;

typedef struct {
	ARRAY(FieldPair *) in_order;
	Map by_name;
	int side;
} FieldPairs;

static void pair_field(void *context, Str name, Str json)
{
	FieldPairs *pairs = context;
	FieldPair *pair = map_get(&pairs->by_name, name);
	if (!pair) {
		map_put(&pairs->by_name, name, pair = mem_new(sizeof *pair));
		PUSH(pairs->in_order, pair);
		buf_set(&pair->name, name);
	}
	buf_set(&pair->json[pairs->side], json);
}

static void free_pair(void *value)
{
	FieldPair *pair = value;
	buf_free(&pair->name);
	buf_free(&pair->json[0]);
	buf_free(&pair->json[1]);
	free(pair);
}

/* Text from a page stays on its line, and cannot steer a terminal. */
static void add_text(Buf *out, Str text)
{
	Buf line = {0};
	field_add(&line, text);
	utf8_add_printable(out, buf_str(&line), false);
	buf_free(&line);
}

static void add_decoded(void *out, Str name, Str value)
{
	(void)name;
	add_text(out, value.n ? value : S("(none)"));
}

static void add_value(Buf *out, Str json)
{
	Buf list = {0};
	buf_printf(&list, "[%.*s]", FMT(json.n ? json : S("null")));
	fields_visit(buf_str(&list), add_decoded, out);
	buf_free(&list);
}

/* Values that would read alike, such as 1 and "1", are shown as JSON. */
static void add_old_and_new(Buf *out, const FieldPair *pair)
{
	Buf shown[2] = {0};
	for (int i = 0; i < 2; i++)
		add_value(&shown[i], buf_str(&pair->json[i]));
	bool alike = str_eq(buf_str(&shown[0]), buf_str(&shown[1]));
	for (int i = 0; i < 2; i++) {
		buf_add(out, i ? S(" -> ") : S(""));
		if (alike && pair->json[i].n)
			utf8_add_printable(out, buf_str(&pair->json[i]), false);
		else
			buf_add(out, buf_str(&shown[i]));
		buf_free(&shown[i]);
	}
}

static bool values_differ(const FieldPair *pair, Ignored *ignored)
{
	Buf forms[2] = {0};
	for (int i = 0; i < 2; i++)
		must(!pair->json[i].n ||
		     ignored_add_item(ignored, buf_str(&pair->json[i]), &forms[i]));
	bool differ = !str_eq(buf_str(&forms[0]), buf_str(&forms[1]));
	buf_free(&forms[0]);
	buf_free(&forms[1]);
	return differ;
}

void item_change_add_lines(Buf *out, FieldList *key, const PageItem *before, const PageItem *after,
			   Counted *counted, Ignored *ignored)
{
	const PageItem *sides[] = {before, after}, *last = sides[after->json.n > 0];
	buf_printf(out, "%s\t", change_of(before, after));
	Buf json = {0};
	field_list_add_key(key, last, &json);
	add_value(out, buf_str(&json));
	buf_free(&json);
	buf_printf(out, "\t%.*s\n", FMT(last->url));

	FieldPairs pairs = {0};
	for (pairs.side = 0; pairs.side < 2; pairs.side++)
		if (sides[pairs.side]->json.n)
			fields_visit_json(counted_fields(counted, sides[pairs.side]), pair_field,
					  &pairs);
	bool both = before->json.n && after->json.n;
	for (size_t i = 0; i < pairs.in_order.n; i++) {
		const FieldPair *pair = pairs.in_order.at[i];
		if (both && !values_differ(pair, ignored))
			continue;
		buf_add(out, S("  "));
		add_text(out, buf_str(&pair->name));
		buf_add(out, S(": "));
		if (both)
			add_old_and_new(out, pair);
		else
			add_value(out, buf_str(&pair->json[last == after]));
		buf_addc(out, '\n');
	}
	free(pairs.in_order.at);
	map_free(&pairs.by_name, free_pair);
}
