#include "diff/counted.h"

#include "base/json.h"
#include "common/cli.h"
#include "record/fields.h"

enum { LONGEST_LIST_SHOWN = 300 };

typedef struct {
	int64_t before, after;
} Tally;

typedef struct {
	Tally items;
	char *name;
	bool left_out;
} Field;

typedef struct {
	Tally items;
	Map fields;
} Kind;

typedef struct {
	Kind *kind;
	unsigned sides;
	Buf *out;
} Visit;

void counted_start(Counted *counted, const Options *options)
{
	*counted = (Counted){0};
	field_list_start(&counted->listed, options, OPT_FIELDS);
}

static void tally(Tally *items, unsigned sides)
{
	items->before += (sides & BEFORE) != 0;
	items->after += (sides & AFTER) != 0;
}

static void see_field(void *context, Str name, Str json)
{
	(void)json;
	Visit *visit = context;
	Field *field = map_get(&visit->kind->fields, name);
	if (!field) {
		map_put(&visit->kind->fields, name, field = mem_new(sizeof *field));
		field->name = str_dup(name);
	}
	tally(&field->items, visit->sides);
}

void counted_see(Counted *counted, unsigned sides, const PageItem *item)
{
	field_list_pick(&counted->listed, item);
	Kind *kind = map_get(&counted->kinds, item->name);
	if (!kind)
		map_put(&counted->kinds, item->name, kind = mem_new(sizeof *kind));
	tally(&kind->items, sides);
	fields_visit_json(item->json, see_field, &(Visit){kind, sides, NULL});
}

typedef struct {
	Counted *counted;
	Tally all; /* the items of the present kind */
	Buf names;
} Settling;

static bool is_listed(const FieldList *list, const char *name)
{
	bool listed = !list->fields.n;
	for (size_t i = 0; i < list->fields.n; i++)
		listed |= str_eq(list->fields.at[i].name, str_of(name));
	return listed;
}

static bool settle_field(void *value, void *context)
{
	Field *field = value;
	Settling *settling = context;
	Tally with = field->items, all = settling->all;
	field->left_out = all.before && all.after &&
			  is_listed(&settling->counted->listed, field->name) &&
			  ((!with.before && 2 * with.after > all.after) ||
			   (!with.after && 2 * with.before > all.before));
	if (field->left_out && settling->names.n < LONGEST_LIST_SHOWN)
		buf_printf(&settling->names, "%s%s (%s)", settling->names.n ? ", " : "",
			   field->name, with.after ? "new" : "dropped");
	return false;
}

static bool settle_kind(void *value, void *context)
{
	Kind *kind = value;
	Settling *settling = context;
	settling->all = kind->items;
	map_sweep(&kind->fields, settle_field, settling);
	return false;
}

void counted_settle(Counted *counted)
{
	if (!field_list_check(&counted->listed))
		die_usage("%s", failure());
	Settling settling = {counted, .names = {0}};
	map_sweep(&counted->kinds, settle_kind, &settling);
	if ((counted->any_left = settling.names.n))
		report("only the fields that both sides have are compared, and not %.*s",
		       FMT(settling.names));
	buf_free(&settling.names);
}

static void add_if_counted(void *context, Str name, Str json)
{
	Visit *visit = context;
	const Field *field = map_get(&visit->kind->fields, name);
	if (field && field->left_out)
		return;
	buf_add(visit->out, visit->out->n > 1 ? S(",") : S(""));
	json_add_string(visit->out, name);
	buf_addc(visit->out, ':');
	buf_add(visit->out, json);
}

Str counted_fields(Counted *counted, const PageItem *item)
{
	Str json = field_list_pick(&counted->listed, item);
	Kind *kind = counted->any_left ? map_get(&counted->kinds, item->name) : NULL;
	if (!kind)
		return json;
	buf_set(&counted->json, S("{"));
	fields_visit_json(json, add_if_counted, &(Visit){kind, 0, &counted->json});
	buf_addc(&counted->json, '}');
	return buf_str(&counted->json);
}

static void free_field(void *value)
{
	Field *field = value;
	free(field->name);
	free(field);
}

static void free_kind(void *value)
{
	Kind *kind = value;
	map_free(&kind->fields, free_field);
	free(kind);
}

void counted_free(Counted *counted)
{
	field_list_free(&counted->listed);
	map_free(&counted->kinds, free_kind);
	buf_free(&counted->json);
}
