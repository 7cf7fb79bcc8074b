#include "export/item_line.h"

#include "record/fields.h"

void item_line_choose_key(Buf *key, Str word, const Map *taken)
{
	for (size_t n = 1; n == 1 || map_get(taken, buf_str(key)); n++) {
		key->n = 0;
		while (key->n < n)
			buf_addc(key, '_');
		buf_add(key, word);
	}
}

static void note_key(void *keys, Str name, Str value)
{
	(void)value;
	if (str_starts(name, S("_")))
		map_put(keys, name, keys);
}

void item_line_add_with(Table *table, Str json, const AddedField *added, size_t count)
{
	Map taken = {0};
	Buf key = {0};
	fields_visit_json(json, note_key, &taken);
	table_set_members(table, json);
	for (size_t i = 0; i < count; i++) {
		item_line_choose_key(&key, added[i].word, &taken);
		/* Empty data still tells a POST from a GET. */
		if (added[i].value.p)
			(str_eq(added[i].word, S("data")) ? table_set : table_set_or_null)(
				table, buf_str(&key), added[i].value);
	}
	table_end_line(table);
	map_free(&taken, NULL);
	buf_free(&key);
}

void item_line_add(Table *table, Str json, Str url, Str name, Str data)
{
	const AddedField added[] = {
		{S("url"), url}, {S("name"), name.n ? name : S("")}, {S("data"), data}};
	item_line_add_with(table, json, added, COUNT(added));
}
