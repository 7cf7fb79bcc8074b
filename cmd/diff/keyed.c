#include "diff/keyed.h"

#include "common/cli.h"
#include "export/item_line.h"

static void take(void *context, const PageItem *item)
{
	KeyedItems *keyed = context;
	Str key = item_key_read(&keyed->key, item);
	keyed->keyless += !key.n && (keyed->sides & AFTER);
	if (key.n)
		db_run(&keyed->items, "INSERT INTO item VALUES (?, ?, ?, ?, ?, ?)", Blob(key),
		       Int(keyed->sides), Text(item->name), Text(item->json), Text(item->url),
		       item->data.p ? Blob(item->data) : Id(0));
	must(!keyed->items.failed);
}

void keyed_start(KeyedItems *keyed, const Options *options)
{
	*keyed = (KeyedItems){.reader = {opt_str(options, OPT_ITEM_NAME), take, .context = keyed}};
	item_key_start(&keyed->key, options);
	must(db_open_temporary(&keyed->items,
			       "CREATE TABLE item (key, sides, name, json, url, data)"));
}

void keyed_add(KeyedItems *keyed, unsigned sides, Rows *rows, const StoredPage *page,
	       Rows *fallback)
{
	keyed->sides = sides;
	page_items_read(&keyed->reader, rows, page, fallback);
}

/* The items that have one key, on one side. */
typedef struct {
	bool found, posted;
	Buf name, json, url, data; /* of the first */
	uint64_t others;           /* the sum of the hashes of those that differ from it */
} Group;

typedef struct {
	ItemKey *key;
	Ignored *ignored;
	Group before, after;
	Buf out, forms[2];
	int64_t changes, hidden_changes;
} Printer;

static PageItem first_of(const Group *group)
{
	return (PageItem){buf_str(&group->name), buf_str(&group->json), buf_str(&group->url),
			  group->posted ? buf_str(&group->data) : (Str){0}};
}

static Str common_form(Printer *printer, Str json, Buf *out)
{
	out->n = 0;
	must(ignored_add_item(printer->ignored, json, out));
	return buf_str(out);
}

static bool items_differ(Printer *printer, Str one, Str other)
{
	return !str_eq(one, other) && !str_eq(common_form(printer, one, &printer->forms[0]),
					      common_form(printer, other, &printer->forms[1]));
}

static void add_to_group(Printer *printer, Group *group, sqlite3_stmt *row)
{
	enum { NAME = 2, JSON, URL, DATA };
	if (group->found) {
		if (items_differ(printer, buf_str(&group->json), column_str(row, JSON)))
			group->others += str_hash(buf_str(&printer->forms[1]));
		return;
	}
	group->found = true;
	group->posted = sqlite3_column_type(row, DATA) != SQLITE_NULL;
	buf_set(&group->name, column_str(row, NAME));
	buf_set(&group->json, column_str(row, JSON));
	buf_set(&group->url, column_str(row, URL));
	buf_set(&group->data, column_str(row, DATA));
}

/* Appends the item as swim-export writes it, or null. */
static void add_item(Buf *out, const char *name, const Group *group)
{
	buf_printf(out, ",\"%s\":%s", name, group->found ? "" : "null");
	if (!group->found)
		return;
	PageItem item = first_of(group);
	item_line_add(&(Table){.out = out}, item.json, item.url, item.name, item.data);
	out->n--; /* its newline */
}

static void end_key(Printer *printer)
{
	Group *before = &printer->before, *after = &printer->after;
	bool both = before->found && after->found;
	if (both ? items_differ(printer, buf_str(&before->json), buf_str(&after->json))
		 : before->found || after->found) {
		PageItem item = first_of(after->found ? after : before);
		buf_printf(&printer->out, "{\"change\":\"%s\",\"key\":",
			   both           ? "changed"
			   : after->found ? "added"
					  : "gone");
		item_key_add_json(printer->key, &item, &printer->out);
		add_item(&printer->out, "before", before);
		add_item(&printer->out, "after", after);
		buf_add(&printer->out, S("}\n"));
		cli_spill(&printer->out);
		printer->changes++;
	} else if (before->others != after->others) {
		printer->hidden_changes++;
	}
	before->found = after->found = false;
	before->others = after->others = 0;
}

bool keyed_print(KeyedItems *keyed, Ignored *ignored)
{
	if (!item_key_check(&keyed->key))
		die_usage("%s", failure());
	Printer printer = {&keyed->key, ignored, .changes = 0};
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
	Buf *buffers[] = {&key,
			  &printer.forms[0],
			  &printer.forms[1],
			  &printer.before.name,
			  &printer.before.json,
			  &printer.before.url,
			  &printer.before.data,
			  &printer.after.name,
			  &printer.after.json,
			  &printer.after.url,
			  &printer.after.data};
	for (size_t i = 0; i < COUNT(buffers); i++)
		buf_free(buffers[i]);
	return printer.changes;
}

void keyed_free(KeyedItems *keyed)
{
	page_items_free(&keyed->reader);
	item_key_free(&keyed->key);
	db_close(&keyed->items);
}
