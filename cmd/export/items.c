/* Items as a table, whose columns are their fields and two of our own. */
#include "common/cli.h"
#include "common/item_key.h"
#include "export/exporter.h"
#include "export/item_line.h"
#include "record/fields.h"

typedef struct Items Items;
struct Items {
	Exporter *exporter;
	PageItems reader;
	void (*print)(Items *items, const PageItem *item);
	ItemKey key;
	Map keys_seen;
	int64_t keyless, repeats;
	bool any_posted;
	Buf url_key, name_key, data_key;
};

static bool is_first_of_key(Items *items, const PageItem *item)
{
	Str key = item_key_read(&items->key, item);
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
		items->print(items, item);
}

static void each_item(Items *items, void (*print)(Items *items, const PageItem *item))
{
	Exporter *exporter = items->exporter;
	PageItems *reader = &items->reader;
	items->print = print;
	reader->incomplete = reader->left_out = items->keyless = items->repeats = 0;
	while (exporter_next(exporter)) {
		page_items_of(reader, exporter->row);
		page_items_read(reader, exporter->listing.rows, &exporter->page, NULL);
	}
	map_free(&items->keys_seen, NULL);
	if (reader->kind.n && !reader->count)
		must(rows_check_item_name(exporter->listing.rows, reader->kind));
	if (!item_key_check(&items->key))
		die_usage("%s", failure());
}

static void print_object(Items *items, const PageItem *item)
{
	item_line_add(&items->exporter->table, item->json, item->url, item->name, item->data);
}

static void add_column(void *table, Str name, Str value)
{
	(void)value;
	table_add_column(table, name);
}

static void add_columns(Items *items, const PageItem *item)
{
	items->any_posted |= item->data.p != NULL;
	fields_visit(item->json, add_column, &items->exporter->table);
}

static void set_cell(void *context, Str name, Str value)
{
	Items *items = context;
	Exporter *exporter = items->exporter;
	if (!str_eq(name, buf_str(&items->url_key)) && !str_eq(name, buf_str(&items->name_key)) &&
	    !(items->any_posted && str_eq(name, buf_str(&items->data_key))) &&
	    table_set(&exporter->table, name, value))
		return;
	failure_set("%.*s: the field '%.*s' arrived after the header was written, and is left out; "
		    "export again",
		    FMT(items->reader.url), FMT(name));
	listing_fault(&exporter->listing, NULL);
}

static void print_cells(Items *items, const PageItem *item)
{
	fields_visit(item->json, set_cell, items);
	Table *table = &items->exporter->table;
	table_set(table, buf_str(&items->url_key), item->url);
	table_set_or_null(table, buf_str(&items->name_key), item->name);
	if (items->any_posted)
		table_set(table, buf_str(&items->data_key), item->data);
	table_end_line(table);
}

static void print_table(Items *items)
{
	Table *table = &items->exporter->table;
	each_item(items, add_columns);
	if (items->exporter->listing.faulty)
		return;
	item_line_choose_key(&items->url_key, S("url"), &table->by_name);
	item_line_choose_key(&items->name_key, S("name"), &table->by_name);
	table_add_column(table, buf_str(&items->url_key));
	table_add_column(table, buf_str(&items->name_key));
	if (items->any_posted) {
		item_line_choose_key(&items->data_key, S("data"), &table->by_name);
		table_add_column(table, buf_str(&items->data_key));
	}
	table_header(table);
	listing_rewind(&items->exporter->listing);
	each_item(items, print_cells);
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
	item_key_start(&items.key, exporter->options);
	if (exporter->table.format == TABLE_JSONL)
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
	item_key_free(&items.key);
	buf_free(&items.data_key);
	buf_free(&items.url_key);
	buf_free(&items.name_key);
}
