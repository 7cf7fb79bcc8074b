/* Items as a table, whose columns are their fields and a few of our own. */
#include "common/cli.h"
#include "export/exporter.h"
#include "export/history.h"
#include "export/item_line.h"
#include "record/fields.h"

enum { ADDED_URL, ADDED_NAME, ADDED_DATA, ADDED_TIME, ADDED_CHANGE, ADDED_COUNT };

typedef struct Items Items;
struct Items {
	Exporter *exporter;
	PageItems reader;
	History *history; /* NULL without --history */
	void (*print)(Items *items, Str json, const AddedField *added);
	FieldList key;
	Map keys_seen;
	int64_t keyless, repeats, printed;
	Buf added_names[ADDED_COUNT]; /* in a header; empty for those that no item has */
	Buf time;
};

static void print_change(void *context, const ItemChange *change)
{
	Items *items = context;
	const PageItem *item = &change->item;
	items->time.n = 0;
	if (items->history)
		clock_format(&items->time, change->time);
	const AddedField added[ADDED_COUNT] = {
		{S("url"), item->url},
		{S("name"), item->name.n ? item->name : S("")},
		{S("data"), item->data},
		{S("time"), items->history ? buf_str(&items->time) : (Str){0}},
		{S("change"), change->change}};
	items->print(items, item->json, added);
	items->printed++;
	if (items->history)
		cli_spill(&items->exporter->listing.out);
}

static bool is_first_of_key(Items *items, const PageItem *item)
{
	Str key = field_list_key(&items->key, item);
	bool is_first = key.n && !map_get(&items->keys_seen, key);
	if (is_first)
		map_put(&items->keys_seen, key, items);
	items->keyless += !key.n;
	items->repeats += key.n && !is_first;
	return is_first;
}

static void take(void *context, const PageItem *item)
{
	Items *items = context;
	if (!items->key.fields.n || is_first_of_key(items, item))
		print_change(items, &(ItemChange){*item, .time = 0});
}

static void each_item(Items *items, void (*print)(Items *items, Str json, const AddedField *added))
{
	Exporter *exporter = items->exporter;
	PageItems *reader = &items->reader;
	items->print = print;
	if (items->history) {
		history_visit(items->history, print_change, items);
	} else {
		reader->incomplete = reader->left_out = items->keyless = items->repeats = 0;
		while (exporter_next(exporter)) {
			page_items_of(reader, exporter->row);
			page_items_read(reader, exporter->listing.rows, &exporter->page, NULL);
		}
		map_free(&items->keys_seen, NULL);
	}
	if (reader->kind.n && !reader->count)
		must(rows_check_item_name(exporter->listing.rows, reader->kind));
	if (!field_list_check(&items->key))
		die_usage("%s", failure());
}

static void print_object(Items *items, Str json, const AddedField *added)
{
	item_line_add_with(&items->exporter->table, json, added, ADDED_COUNT);
}

static void add_column(void *table, Str name, Str value)
{
	(void)value;
	table_add_column(table, name);
}

static void add_columns(Items *items, Str json, const AddedField *added)
{
	if (added[ADDED_DATA].value.p)
		buf_set(&items->added_names[ADDED_DATA], S("data"));
	fields_visit(json, add_column, &items->exporter->table);
}

static void set_cell(void *context, Str name, Str value)
{
	Items *items = context;
	Exporter *exporter = items->exporter;
	bool is_ours = false;
	for (size_t i = 0; i < ADDED_COUNT; i++)
		is_ours |= name.n && str_eq(name, buf_str(&items->added_names[i]));
	if (!is_ours && table_set(&exporter->table, name, value))
		return;
	failure_set("%.*s: the field '%.*s' arrived after the header was written, and is left out; "
		    "export again",
		    FMT(items->reader.url), FMT(name));
	listing_fault(&exporter->listing, NULL);
}

static void print_cells(Items *items, Str json, const AddedField *added)
{
	fields_visit(json, set_cell, items);
	Table *table = &items->exporter->table;
	for (size_t i = 0; i < ADDED_COUNT; i++)
		if (items->added_names[i].n)
			table_set(table, buf_str(&items->added_names[i]), added[i].value);
	table_end_line(table);
}

/* The columns are known only once all the items have been read. */
static void print_table(Items *items)
{
	static const char *const words[ADDED_COUNT] = {"url", "name", "data", "time", "change"};
	Table *table = &items->exporter->table;
	each_item(items, add_columns);
	if (items->exporter->listing.faulty)
		return;
	for (size_t i = 0; i < ADDED_COUNT; i++) {
		Buf *name = &items->added_names[i];
		if (i == ADDED_DATA ? !name->n && !table->chosen
				    : i >= ADDED_TIME && !items->history)
			continue;
		item_line_choose_key(name, str_of(words[i]), &table->offered);
		table_add_column(table, buf_str(name));
		if (i >= ADDED_TIME && table->chosen)
			table_choose(table, buf_str(name));
	}
	/* With no item, any field might be one of theirs. */
	if (items->printed)
		exporter_header(items->exporter);
	else
		table_header(table);
	listing_rewind(&items->exporter->listing);
	each_item(items, table->format == TABLE_JSONL ? print_object : print_cells);
}

static void report_items(int64_t count, const char *one, const char *several, const char *rest)
{
	if (count)
		report("%lld %s %s", (long long)count, count == 1 ? one : several, rest);
}

void export_items(Exporter *exporter)
{
	Items items = {exporter, .reader = {opt_str(exporter->options, OPT_ITEM_NAME), take,
					    .context = &items}};
	field_list_start(&items.key, exporter->options, OPT_KEY);
	History history = {&items.reader, &items.key, &exporter->fields, .keyless = 0};
	if (opt_has(exporter->options, OPT_HISTORY)) {
		history_replay(items.history = &history, &exporter->listing);
		items.keyless = history.keyless;
		items.repeats = history.repeats;
	}
	if (exporter->table.format == TABLE_JSONL && !exporter->table.chosen)
		each_item(&items, print_object);
	else
		print_table(&items);
	report_items(items.reader.incomplete, "item lacks", "items lack",
		     "the fields of a detail page that failed, was skipped or is still pending");
	report_items(
		items.reader.left_out, "new item is", "new items are",
		"left out, since trouble on the site has kept the detail page from being read");
	report_items(items.keyless, "item is", "items are", "left out for having no key");
	report_items(items.repeats, "item is", "items are", "left out for repeating a key");
	page_items_free(&items.reader);
	field_list_free(&items.key);
	history_free(&history);
	buf_free(&items.time);
	for (size_t i = 0; i < ADDED_COUNT; i++)
		buf_free(&items.added_names[i]);
}
