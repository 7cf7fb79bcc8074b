#include "diff/keyed.h"

#include "common/cli.h"
#include "diff/item_change.h"

static void take(void *context, const PageItem *found)
{
	KeyedItems *keyed = context;
	Versions *versions = keyed->versions;
	buf_set(&keyed->json, found->json);
	url_map_text(&versions->map, &keyed->json);
	PageItem item = {found->name, buf_str(&keyed->json),
			 url_map_address(&versions->map, found->url, &keyed->url), found->data};
	counted_see(&versions->counted, keyed->sides, &item);
	Str key = field_list_key(&keyed->key, &item);
	keyed->keyless += !key.n && (keyed->sides & AFTER);
	if (key.n)
		db_run(&keyed->items, "INSERT INTO item VALUES (?, ?, ?, ?, ?, ?)", Blob(key),
		       Int(keyed->sides), Text(item.name), Text(item.json), Text(item.url),
		       item.data.p ? Blob(item.data) : Id(0));
	must(!keyed->items.failed);
}

void keyed_start(KeyedItems *keyed, const Options *options, Versions *versions)
{
	*keyed = (KeyedItems){versions, .reader = {versions->kind, take, .context = keyed}};
	field_list_start(&keyed->key, options, OPT_KEY);
	must(db_open_temporary(&keyed->items,
			       "CREATE TABLE item (key, sides, name, json, url, data)"));
}

void keyed_collect(KeyedItems *keyed, const Row *row, bool stand)
{
	Version *earlier = &keyed->versions->earlier, *later = &keyed->versions->later;
	bool one_run = earlier->rows == later->rows;
	page_items_of(&keyed->reader, row);
	keyed->sides = stand ? BEFORE | AFTER : BEFORE;
	rows_use_previous(earlier->rows, one_run);
	page_items_read(&keyed->reader, earlier->rows, &earlier->page, NULL);
	rows_use_previous(earlier->rows, false);
	keyed->sides = AFTER;
	if (!stand)
		page_items_read(&keyed->reader, later->rows, &later->page,
				one_run ? NULL : earlier->rows);
}

/* The items that have one key, on one side. */
typedef struct {
	PageItem first;  /* its `json` is empty if there is none */
	Buf text;        /* which that points into */
	uint64_t others; /* the sum of the hashes of those that differ from it */
} Group;

typedef struct {
	KeyedItems *keyed;
	bool for_a_person;
	Group before, after;
	Buf out, form;
	int64_t changes, hidden_changes;
} Printer;

static Ignored *ignored_at(Printer *printer, const PageItem *item)
{
	return &filters_for(&printer->keyed->versions->filters, item->url)->ignored;
}

/* A number that equal items share, when they are read as those of the page of `like` are. */
static uint64_t form_of(Printer *printer, const PageItem *item, const PageItem *like)
{
	printer->form.n = 0;
	must(ignored_add_item(ignored_at(printer, like),
			      counted_fields(&printer->keyed->versions->counted, item),
			      &printer->form));
	return str_hash(buf_str(&printer->form));
}

static bool items_differ(Printer *printer, const PageItem *one, const PageItem *other)
{
	return !(str_eq(one->json, other->json) && str_eq(one->url, other->url)) &&
	       form_of(printer, one, other) != form_of(printer, other, other);
}

static void add_to_group(Printer *printer, Group *group, sqlite3_stmt *row)
{
	enum { NAME = 2, JSON, URL, DATA };
	PageItem item = {column_str(row, NAME), column_str(row, JSON), column_str(row, URL),
			 sqlite3_column_type(row, DATA) != SQLITE_NULL ? column_str(row, DATA)
								       : (Str){0}};
	if (group->first.json.n) {
		if (items_differ(printer, &group->first, &item))
			group->others += form_of(printer, &item, &item);
		return;
	}
	group->first = item;
	Str *parts[] = {&group->first.name, &group->first.json, &group->first.url,
			&group->first.data};
	group->text.n = 0;
	buf_room(&group->text, item.name.n + item.json.n + item.url.n + item.data.n + 1);
	for (size_t i = 0; i < COUNT(parts) && parts[i]->p; i++) {
		buf_add(&group->text, *parts[i]);
		parts[i]->p = group->text.p + group->text.n - parts[i]->n;
	}
}

static void end_key(Printer *printer)
{
	KeyedItems *keyed = printer->keyed;
	PageItem *before = &printer->before.first, *after = &printer->after.first;
	if (before->json.n && after->json.n ? items_differ(printer, before, after)
					    : before->json.n || after->json.n) {
		if (printer->for_a_person)
			item_change_add_lines(&printer->out, &keyed->key, before, after,
					      &keyed->versions->counted,
					      ignored_at(printer, after->json.n ? after : before));
		else
			item_change_add_json(&printer->out, &keyed->key, before, after);
		cli_spill(&printer->out);
		printer->changes++;
	} else if (printer->before.others != printer->after.others) {
		printer->hidden_changes++;
	}
	*before = *after = (PageItem){0};
	printer->before.others = printer->after.others = 0;
}

bool keyed_print(KeyedItems *keyed, bool for_a_person)
{
	if (!field_list_check(&keyed->key))
		die_usage("%s", failure());
	counted_settle(&keyed->versions->counted);
	Printer printer = {keyed, for_a_person, .changes = 0};
	Buf key = {0};
	sqlite3_stmt *row = db_query(&keyed->items, "SELECT * FROM item ORDER BY key, rowid");
	while (db_row(&keyed->items, row)) {
		if (!str_eq(column_str(row, 0), buf_str(&key)))
			end_key(&printer);
		buf_set(&key, column_str(row, 0));
		if (column_int(row, 1) & BEFORE)
			add_to_group(&printer, &printer.before, row);
		if (column_int(row, 1) & AFTER)
			add_to_group(&printer, &printer.after, row);
	}
	must(!keyed->items.failed);
	end_key(&printer);
	cli_finish(&printer.out);
	if (keyed->keyless)
		report("%lld item%s no key, and %s not compared", (long long)keyed->keyless,
		       keyed->keyless == 1 ? " has" : "s have", keyed->keyless == 1 ? "is" : "are");
	if (printer.hidden_changes)
		report("%lld key%s several items, of which a later one has changed; only the first "
		       "counts, so add a field to --key or give --name",
		       (long long)printer.hidden_changes,
		       printer.hidden_changes == 1 ? " has" : "s have");
	buf_free(&key);
	buf_free(&printer.form);
	buf_free(&printer.before.text);
	buf_free(&printer.after.text);
	return printer.changes;
}

void keyed_free(KeyedItems *keyed)
{
	page_items_free(&keyed->reader);
	field_list_free(&keyed->key);
	db_close(&keyed->items);
	buf_free(&keyed->json);
	buf_free(&keyed->url);
}
