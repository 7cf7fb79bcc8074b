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

void item_line_add(Table *table, Str json, Str url, Str name, Str data)
{
	Map taken = {0};
	Buf key = {0};
	fields_visit_json(json, note_key, &taken);
	table_set_members(table, json);
	item_line_choose_key(&key, S("url"), &taken);
	table_set(table, buf_str(&key), url);
	item_line_choose_key(&key, S("name"), &taken);
	table_set_or_null(table, buf_str(&key), name);
	if (data.p) {
		item_line_choose_key(&key, S("data"), &taken);
		table_set(table, buf_str(&key), data);
	}
	table_end_line(table);
	map_free(&taken, NULL);
	buf_free(&key);
}
