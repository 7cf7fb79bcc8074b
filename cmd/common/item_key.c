#include "common/item_key.h"

#include "base/json.h"
#include "common/cli.h"
#include "record/fields.h"

enum { MOST_NAMES_SHOWN = 30, LONGEST_NAME_SHOWN = 60 };

void item_key_start(ItemKey *key, const Options *options)
{
	*key = (ItemKey){0};
	Str list = opt_str(options, OPT_KEY);
	for (bool more = opt_has(options, OPT_KEY); more;) {
		more = str_find(list, ',') < list.n;
		Str name = str_trim(str_cut(&list, ','));
		if (!name.n)
			die_usage(
				"--key '%s' has an empty name; give fields such as sku or shop,sku",
				opt_text(options, OPT_KEY));
		PUSH(key->fields, (KeyField){.name = name});
	}
}

static void set_field(ItemKey *key, Str name, Str value)
{
	for (size_t i = 0; i < key->fields.n; i++) {
		KeyField *field = &key->fields.at[i];
		if (str_eq(field->name, name)) {
			buf_set(&field->value, value);
			field->ever_present = true;
		}
	}
}

static void see_field(void *context, Str name, Str value)
{
	ItemKey *key = context;
	set_field(key, name, value);
	if (key->others.n < MOST_NAMES_SHOWN && !map_get(&key->others, name)) {
		buf_printf(&key->other_names, "%s%.*s", key->others.n ? ", " : "",
			   FMT(str_upto(name, LONGEST_NAME_SHOWN)));
		map_put(&key->others, name, key);
	}
}

/* The columns that swim-export adds count as fields, unless the item has its own of that name. */
static void read_fields(ItemKey *key, const PageItem *item, bool as_json)
{
	const Str added[][2] = {
		{S("_url"), item->url}, {S("_name"), item->name}, {S("_data"), item->data}};
	for (size_t i = 0; i < key->fields.n; i++)
		key->fields.at[i].value.n = 0;
	for (size_t i = 0; i < COUNT(added); i++) {
		key->text.n = 0;
		if (as_json)
			json_add_string(&key->text, added[i][1]);
		set_field(key, added[i][0], as_json ? buf_str(&key->text) : added[i][1]);
	}
	(as_json ? fields_visit_json : fields_visit)(item->json, see_field, key);
}

Str item_key_read(ItemKey *key, const PageItem *item)
{
	key->items++;
	read_fields(key, item, false);
	key->text.n = 0;
	for (size_t i = 0; i < key->fields.n; i++) {
		Str value = buf_str(&key->fields.at[i].value);
		if (!value.n || str_eq(value, S("[]")))
			return S("");
		/* Two NULs end each value, so one within it is told apart by a 1. */
		while (str_find(value, '\0') < value.n) {
			buf_add(&key->text, str_cut(&value, '\0'));
			buf_add(&key->text, S("\0\1"));
		}
		buf_add(&key->text, value);
		buf_add(&key->text, S("\0\0"));
	}
	return buf_str(&key->text);
}

void item_key_add_json(ItemKey *key, const PageItem *item, Buf *out)
{
	read_fields(key, item, true);
	for (size_t i = 0; i < key->fields.n; i++) {
		buf_add(out, i ? S(",") : key->fields.n > 1 ? S("[") : S(""));
		buf_add(out, buf_str(&key->fields.at[i].value));
	}
	buf_add(out, key->fields.n > 1 ? S("]") : S(""));
}

bool item_key_check(const ItemKey *key)
{
	for (size_t i = 0; key->items && i < key->fields.n; i++)
		if (!key->fields.at[i].ever_present)
			return fail("--key: no item has a field '%.*s'; their fields are: %.*s",
				    FMT(key->fields.at[i].name), FMT(key->other_names));
	return true;
}

void item_key_free(ItemKey *key)
{
	for (size_t i = 0; i < key->fields.n; i++)
		buf_free(&key->fields.at[i].value);
	free(key->fields.at);
	map_free(&key->others, NULL);
	buf_free(&key->other_names);
	buf_free(&key->text);
}
