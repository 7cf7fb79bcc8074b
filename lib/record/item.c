#include "record/item.h"

#include "base/error.h"
#include "base/json.h"
#include "base/map.h"
#include "base/utf8.h"
#include "record/escape.h"

typedef struct {
	Buf name, values; /* as JSON */
	size_t count;
} Field;

typedef struct {
	Map by_name;
	ARRAY(Field *) in_order;
	Buf name, scratch;
} Fields;

static void add_string(Buf *out, Str escaped, Buf *scratch)
{
	scratch->n = 0;
	unescape(scratch, escaped);
	json_add_string(out, buf_str(scratch));
}

static void add_value(Fields *fields, Str name, Str value)
{
	/* Two spellings of a name must not become a repeated key, of which readers keep one. */
	fields->name.n = 0;
	add_string(&fields->name, name, &fields->scratch);
	name = buf_str(&fields->name);
	Field *field = map_get(&fields->by_name, name);
	if (!field) {
		field = mem_new(sizeof *field);
		buf_add(&field->name, name);
		map_put(&fields->by_name, name, field);
		PUSH(fields->in_order, field);
	}
	if (field->count++)
		buf_addc(&field->values, ',');
	add_string(&field->values, value, &fields->scratch);
}

static void free_field(void *value)
{
	Field *field = value;
	buf_free(&field->name);
	buf_free(&field->values);
	free(field);
}

bool item_json(const Record *item, Buf *out)
{
	Str rest = item->field[F_ITEM_DATA];
	if (str_starts(str_trim(rest), S("{")))
		return utf8_valid(buf_set(out, str_trim(rest))) || fail("item's JSON is not UTF-8");

	Fields fields = {0};
	bool ok = rest.n || fail("item has no fields");
	while (ok && rest.n) {
		Str field = str_cut(&rest, '\t');
		size_t split = str_find(field, '=');
		if (split > 0 && split < field.n)
			add_value(&fields, str_upto(field, split), str_from(field, split + 1));
		else
			ok = fail("item field '%.*s' is neither name=value nor a JSON object",
				  FMT(str_upto(field, 40)));
	}
	out->n = 0;
	for (size_t i = 0; i < fields.in_order.n; i++) {
		const Field *field = fields.in_order.at[i];
		bool list = field->count > 1;
		buf_printf(out, "%c%.*s:%s%.*s%s", i ? ',' : '{', FMT(field->name), list ? "[" : "",
			   FMT(field->values), list ? "]" : "");
	}
	buf_addc(out, '}');
	map_free(&fields.by_name, free_field);
	free(fields.in_order.at);
	buf_free(&fields.name);
	buf_free(&fields.scratch);
	return ok;
}
