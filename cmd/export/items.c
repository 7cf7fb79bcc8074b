/* Items as a table, whose columns are their fields and two of our own. */
#include "common/cli.h"
#include "export/details.h"
#include "export/exporter.h"
#include "export/item_line.h"
#include "record/fields.h"
#include "record/meta.h"

typedef struct {
	Buf name, meta, json;
} HeldItem;

typedef struct Items Items;
struct Items {
	Exporter *exporter;
	Str kind; /* that --name selects */
	void (*take)(Items *items, Str name, Str json);
	int64_t count, incomplete;
	Buf url, data; /* of the present page */
	bool posted, any_posted;
	ARRAY(HeldItem) held;
	Buf url_key, name_key, data_key;
};

/* A join waits for the page's last item. The items after it wait too, to keep their order. */
static void visit_item(void *context, Str name, Str meta, Str json)
{
	Items *items = context;
	if (meta_has(meta, "part") ||
	    (items->kind.n && !str_eq(items->kind, name.n ? name : S("-"))))
		return;
	items->count++;
	if (!items->held.n && !meta_has(meta, "continued")) {
		items->take(items, name, json);
		return;
	}
	HeldItem item = {0};
	buf_add(&item.name, name);
	buf_add(&item.meta, meta);
	buf_add(&item.json, json);
	PUSH(items->held, item);
}

static void take_held(Items *items)
{
	Buf joined = {0};
	for (size_t i = 0; i < items->held.n; i++) {
		HeldItem *item = &items->held.at[i];
		Str name = buf_str(&item->name), meta = buf_str(&item->meta),
		    json = buf_str(&item->json);
		if (meta_has(meta, "continued")) {
			items->incomplete += !details_join(items->exporter->listing.rows, name,
							   meta, json, &joined);
			json = buf_str(&joined);
		}
		items->take(items, name, json);
		buf_free(&item->name);
		buf_free(&item->meta);
		buf_free(&item->json);
	}
	items->held.n = 0;
	buf_free(&joined);
}

static void each_item(Items *items, void (*take)(Items *items, Str name, Str json))
{
	Exporter *exporter = items->exporter;
	items->take = take;
	items->incomplete = 0;
	while (exporter_next(exporter)) {
		buf_set(&items->url, exporter->row->url);
		buf_set(&items->data, exporter->row->data);
		items->posted = str_eq(exporter->row->method, S("POST"));
		rows_items(exporter->listing.rows, &exporter->page, visit_item, items);
		take_held(items);
	}
	if (items->kind.n && !items->count)
		must(rows_check_item_name(exporter->listing.rows, items->kind));
}

static void print_object(Items *items, Str name, Str json)
{
	item_line_add(&items->exporter->table, json, buf_str(&items->url), name,
		      items->posted ? buf_str(&items->data) : (Str){0});
}

static void add_column(void *table, Str name, Str value)
{
	(void)value;
	table_add_column(table, name);
}

static void add_columns(Items *items, Str name, Str json)
{
	(void)name;
	items->any_posted |= items->posted;
	fields_visit(json, add_column, &items->exporter->table);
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
		    FMT(items->url), FMT(name));
	listing_fault(&exporter->listing, NULL);
}

static void print_cells(Items *items, Str name, Str json)
{
	fields_visit(json, set_cell, items);
	Table *table = &items->exporter->table;
	table_set(table, buf_str(&items->url_key), buf_str(&items->url));
	table_set_or_null(table, buf_str(&items->name_key), name);
	if (items->any_posted)
		table_set(table, buf_str(&items->data_key), buf_str(&items->data));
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

void export_items(Exporter *exporter)
{
	Items items = {.exporter = exporter, .kind = opt_str(exporter->options, OPT_ITEM_NAME)};
	if (exporter->table.format == TABLE_JSONL)
		each_item(&items, print_object);
	else
		print_table(&items);
	if (items.incomplete)
		report("%lld item%s the fields of a detail page that failed, was skipped or is still pending",
		       (long long)items.incomplete, items.incomplete == 1 ? " lacks" : "s lack");
	free(items.held.at);
	buf_free(&items.url);
	buf_free(&items.data);
	buf_free(&items.data_key);
	buf_free(&items.url_key);
	buf_free(&items.name_key);
}
