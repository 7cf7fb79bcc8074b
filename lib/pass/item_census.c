#include "pass/item_census.h"

#include "frontier/settings.h"
#include "record/fields.h"

/* Items may have their data for names, as a table of dates does. */
enum { MOST_FIELDS = 10000 };

typedef struct {
	ItemCensus *census;
	const ItemFacts *kind;
	bool before, now;
} Counting;

static ItemFacts *facts_of(ItemCensus *census, Str kind, int64_t part, Str field)
{
	census->name.n = 0;
	buf_printf(&census->name, "%lld %zu %.*s%s%.*s", (long long)part, kind.n, FMT(kind),
		   field.p ? "." : "", FMT(field));
	ItemFacts *facts = map_get(&census->by_name, buf_str(&census->name));
	if (facts || (field.p && census->by_name.n >= MOST_FIELDS))
		return facts;
	facts = mem_new(sizeof *facts);
	*facts = (ItemFacts){str_dup(kind), field.p ? str_dup(field) : NULL, .part = part};
	map_put(&census->by_name, buf_str(&census->name), facts);
	PUSH(census->facts->kinds, facts);
	return facts;
}

static void add(Figures *figures, const Counting *counting)
{
	figures->before += counting->before;
	figures->now += counting->now;
}

static void count_field(void *context, Str name, Str json)
{
	const Counting *counting = context;
	if (str_listed(S("null \"\" []"), ' ', json))
		return;
	ItemFacts *field = facts_of(counting->census, str_of(counting->kind->kind),
				    counting->kind->part, name.p ? name : S(""));
	if (field)
		add(&field->values, counting);
}

void item_census_count(ItemCensus *census, Db *db, int64_t extraction, bool before, bool now)
{
	if (!extraction || !(before || now))
		return;
	sqlite3_stmt *row = db_query(db, "SELECT name, part, data FROM item WHERE extraction = ?",
				     Int(extraction));
	while (db_row(db, row)) {
		ItemFacts *kind =
			facts_of(census, column_str(row, 0), column_int(row, 1), (Str){0});
		Counting counting = {census, kind, before, now};
		add(&kind->items, &counting);
		if (!kind->part)
			add(&census->facts->items, &counting);
		fields_visit_json(column_str(row, 2), count_field, &counting);
	}
}

bool is_field_rule(const Given *rule)
{
	return str_ends(str_of(option_table[rule->id].name), S("field"));
}

/* Whether a rule of this field, or with NULL one that is of no field, is no longer among them. */
static bool lacks_rule(const Options *before, const Options *now, const char *field)
{
	for (size_t i = 0; i < before->given.n; i++) {
		const Given *rule = &before->given.at[i];
		Str value = str_of(rule->value);
		bool meant = field ? is_field_rule(rule) &&
					     str_eq(str_trim(str_cut(&value, '=')), str_of(field))
				   : settings_is_rule(rule->id) && !is_field_rule(rule);
		EACH_OPTION (use, now, rule->id)
			meant &= strcmp(use->value, rule->value) != 0;
		if (meant)
			return true;
	}
	return false;
}

void item_census_finish(ItemCensus *census, const Options *before, const Options *now)
{
	Facts *facts = census->facts;
	bool other_program =
		opt_differs(before, now, OPT_EXEC) || opt_differs(before, now, OPT_FILTER);
	facts->rules_changed = other_program || lacks_rule(before, now, NULL);
	for (size_t i = 0; i < facts->kinds.n; i++) {
		ItemFacts *each = facts->kinds.at[i];
		each->has_own_rule = each->field && lacks_rule(before, &(Options){0}, each->field);
		each->rule_changed = each->has_own_rule
					     ? other_program || lacks_rule(before, now, each->field)
					     : facts->rules_changed;
		each->items = facts_of(census, str_of(each->kind), each->part, (Str){0})->items;
		each->rows = facts_of(census, str_of(each->kind), 0, (Str){0})->items;
	}
	map_free(&census->by_name, NULL);
	buf_free(&census->name);
}
