#include "common/field_list.h"

#include "base/json.h"
#include "common/cli.h"
#include "record/fields.h"

enum { MOST_NAMES_SHOWN = 30, LONGEST_NAME_SHOWN = 60 };

void field_list_start(FieldList *list, const Options *options, OptionId id)
{
	*list = (FieldList){option_table[id].name, .items = 0};
	Str names = opt_str(options, id);
	for (bool more = opt_has(options, id); more;) {
		more = str_find(names, ',') < names.n;
		Str name = str_trim(str_cut(&names, ','));
		if (!name.n)
			die_usage(
				"--%s '%s' has an empty name; give fields such as sku or shop,sku",
				list->option, opt_text(options, id));
		PUSH(list->fields, (ListedField){.name = name});
	}
}

static void set_field(FieldList *list, Str name, Str value)
{
	for (size_t i = 0; i < list->fields.n; i++) {
		ListedField *field = &list->fields.at[i];
		if (str_eq(field->name, name)) {
			buf_set(&field->value, value);
			field->ever_present = true;
		}
	}
}

static void see_field(void *context, Str name, Str value)
{
	FieldList *list = context;
	set_field(list, name, value);
	if (list->others.n < MOST_NAMES_SHOWN && !map_get(&list->others, name)) {
		buf_printf(&list->other_names, "%s%.*s", list->others.n ? ", " : "",
			   FMT(str_upto(name, LONGEST_NAME_SHOWN)));
		map_put(&list->others, name, list);
	}
}

/* The columns that swim-export adds count as fields, unless the item has its own of that name. */
static void read_fields(FieldList *list, const PageItem *item, bool as_json)
{
	const Str added[][2] = {
		{S("_url"), item->url}, {S("_name"), item->name}, {S("_data"), item->data}};
	for (size_t i = 0; i < list->fields.n; i++)
		list->fields.at[i].value.n = 0;
	for (size_t i = 0; i < COUNT(added); i++) {
		list->text.n = 0;
		if (as_json)
			json_add_string(&list->text, added[i][1]);
		set_field(list, added[i][0], as_json ? buf_str(&list->text) : added[i][1]);
	}
	(as_json ? fields_visit_json : fields_visit)(item->json, see_field, list);
}

Str field_list_key(FieldList *list, const PageItem *item)
{
	list->items++;
	read_fields(list, item, false);
	list->text.n = 0;
	for (size_t i = 0; i < list->fields.n; i++) {
		Str value = buf_str(&list->fields.at[i].value);
		if (!value.n || str_eq(value, S("[]")))
			return S("");
		/* Two NULs end each value, so one within it is told apart by a 1. */
		while (str_find(value, '\0') < value.n) {
			buf_add(&list->text, str_cut(&value, '\0'));
			buf_add(&list->text, S("\0\1"));
		}
		buf_add(&list->text, value);
		buf_add(&list->text, S("\0\0"));
	}
	return buf_str(&list->text);
}

void field_list_add_key(FieldList *list, const PageItem *item, Buf *out)
{
	read_fields(list, item, true);
	for (size_t i = 0; i < list->fields.n; i++) {
		buf_add(out, i ? S(",") : list->fields.n > 1 ? S("[") : S(""));
		buf_add(out, buf_str(&list->fields.at[i].value));
	}
	buf_add(out, list->fields.n > 1 ? S("]") : S(""));
}

Str field_list_pick(FieldList *list, const PageItem *item)
{
	if (!list->fields.n)
		return item->json;
	list->items++;
	read_fields(list, item, true);
	Buf *out = &list->text;
	out->n = 0;
	for (size_t i = 0; i < list->fields.n; i++) {
		const ListedField *field = &list->fields.at[i];
		buf_addc(out, i ? ',' : '{');
		json_add_string(out, field->name);
		buf_addc(out, ':');
		buf_add(out, field->value.n ? buf_str(&field->value) : S("null"));
	}
	buf_addc(out, '}');
	return buf_str(out);
}

bool field_list_check(const FieldList *list)
{
	for (size_t i = 0; list->items && i < list->fields.n; i++)
		if (!list->fields.at[i].ever_present)
			return fail("--%s: no item has a field '%.*s'; their fields are: %.*s",
				    list->option, FMT(list->fields.at[i].name),
				    FMT(list->other_names));
	return true;
}

void field_list_free(FieldList *list)
{
	for (size_t i = 0; i < list->fields.n; i++)
		buf_free(&list->fields.at[i].value);
	free(list->fields.at);
	map_free(&list->others, NULL);
	buf_free(&list->other_names);
	buf_free(&list->text);
}
