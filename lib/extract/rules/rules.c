/* Reading the rules from the options. apply.c runs them. */
#include "extract/rules/rules.h"

#include "base/error.h"
#include "extract/auto/auto.h"
#include "extract/handler.h"
#include "extract/rules/json_path.h"

/* The test of the name catches a selector typed without one. */
bool rule_take_name(Str *value, Str *name)
{
	*name = str_trim(str_cut(value, '='));
	*value = str_trim(*value);
	bool plain = name->n > 0;
	for (size_t i = 0; i < name->n; i++)
		plain &= !strchr("[]{}()/@#.:>*\\\"'", name->p[i]);
	return plain || fail("it must start with a name, as in quote=div.quote");
}

typedef struct {
	Rules *rules;
	Str handler;
	size_t number;
	const Given *last; /* of the rule options */
	size_t details;    /* so far */
} RuleReader;

static bool belongs_to_item(OptionId id)
{
	return option_is_field(id) || id == OPT_DETAIL;
}

static Rule *add_rule(RuleReader *reader, OptionId kind)
{
	Rules *rules = reader->rules;
	PUSH(rules->list,
	     (Rule){.kind = kind, .number = reader->number, .handler = reader->handler});
	return &rules->list.at[rules->list.n - 1];
}

static bool follows(const RuleReader *reader, OptionId id)
{
	return reader->last && reader->last->id == id;
}

static bool add_item(RuleReader *reader, Str value)
{
	Rule *rule = add_rule(reader, OPT_ITEM);
	return rule_take_name(&value, &rule->name) &&
	       (!value.n || query_compile(&rule->query, value));
}

static bool add_table(RuleReader *reader, Str value)
{
	Rule *rule = add_rule(reader, OPT_TABLE);
	Str selector = value, name;
	bool named = str_contains(value, S("=")) && rule_take_name(&selector, &name);
	rule->name = named ? name : S("");
	return query_compile(&rule->query, named ? selector : value);
}

bool rule_compile(Rule *rule, Str selector)
{
	return ((rule->kind != OPT_JSON_FIELD && rule->kind != OPT_NUMBER_FIELD) ||
		json_path_take(&selector, &rule->path)) &&
	       query_compile(&rule->query, selector);
}

static bool add_to_item(RuleReader *reader, OptionId kind, Str value)
{
	if (!reader->last || reader->last->id < OPT_AUTO)
		add_rule(reader, OPT_ITEM)->number = IMPLIED_RULE;
	Rule *rule = add_rule(reader, kind);
	if (kind == OPT_DETAIL) {
		reader->rules->has_detail = true;
		rule->part = ++reader->details;
	}
	return (kind == OPT_DETAIL || rule_take_name(&value, &rule->name)) &&
	       rule_compile(rule, value);
}

static bool add_option(RuleReader *reader, const Given *given)
{
	Str value = str_of(given->value);
	Rules *rules = reader->rules;
	switch (given->id) {
	case OPT_ON:
		reader->handler = str_eq(value, S("-")) ? S("") : value;
		return handler_name_check(value);
	case OPT_REGEX:
		return regex_compile(&add_rule(reader, OPT_REGEX)->regex, given->value);
	case OPT_VISIT:
		return query_compile(&add_rule(reader, OPT_VISIT)->query, value);
	case OPT_TO:
		if (!follows(reader, OPT_VISIT) && !follows(reader, OPT_REGEX))
			return fail("it must come after a --visit or -e");
		rules->list.at[rules->list.n - 1].name = str_eq(value, S("-")) ? S("") : value;
		return handler_name_check(value);
	case OPT_TABLE:
		return add_table(reader, value);
	case OPT_AUTO:
		add_rule(reader, OPT_AUTO)->name = value;
		return auto_kind_check(value);
	case OPT_CUT:
		if (!reader->last || !option_is_field(reader->last->id))
			return fail("it must come after a field");
		return regex_compile(&rules->list.at[rules->list.n - 1].regex, given->value);
	case OPT_ITEM:
		return add_item(reader, value);
	default:
		return add_to_item(reader, given->id, value);
	}
}

/* Whether the last option has what must come after it. `next` is OPT_ON at the end. */
static bool is_complete(const RuleReader *reader, OptionId next)
{
	if ((follows(reader, OPT_ITEM) || follows(reader, OPT_DETAIL)) && !belongs_to_item(next))
		return fail("--%s %s needs a --field after it", option_table[reader->last->id].name,
			    reader->last->value);
	if (follows(reader, OPT_ON) && next == OPT_ON)
		return fail("--on %s needs a rule after it", reader->last->value);
	return true;
}

/* Plain fields of one name merge into a list. An item that is written as JSON cannot do that. */
static bool check_names(const Rule *item)
{
	for (const Rule *a = item + 1; a < item->end; a++)
		for (const Rule *b = a + 1; b < item->end; b++)
			if (option_is_field(a->kind) && str_eq(a->name, b->name))
				return fail(
					"an item has two fields named '%.*s'; rename one, or give "
					"one field both selectors, as in 'h1, h2'",
					FMT(a->name));
	return true;
}

static bool finish_item(Rule *item, const Rule *last)
{
	Rule *end = item + 1;
	item->as_json = item->kind == OPT_AUTO;
	for (size_t level = 0; end <= last && belongs_to_item(end->kind); end++) {
		end->level = level += end->kind == OPT_DETAIL;
		item->as_json |= end->kind != OPT_FIELD && end->kind != OPT_URL_FIELD;
	}
	for (Rule *rule = item; rule < end; rule++)
		rule->end = end;
	return !item->as_json || check_names(item);
}

bool rules_init(Rules *rules, const Options *options)
{
	*rules = (Rules){.matches = matches_new(options)};
	RuleReader reader = {.rules = rules};
	for (; reader.number < rules->matches.rules.n; reader.number++) {
		const Given *given = rules->matches.rules.at[reader.number].rule;
		if (!is_complete(&reader, given->id))
			return false;
		if (!add_option(&reader, given))
			return given->id != OPT_REGEX &&
			       fail("--%s '%.300s': %s", option_table[given->id].name, given->value,
				    failure());
		reader.last = given;
	}
	Rule *list = rules->list.at;
	rules->only_auto = true;
	for (size_t i = 0; i < rules->list.n; i++) {
		OptionId kind = list[i].kind;
		rules->only_auto &= kind == OPT_AUTO || option_is_field(kind);
		if ((kind == OPT_ITEM || kind == OPT_AUTO) &&
		    !finish_item(&list[i], &list[rules->list.n - 1]))
			return false;
	}
	/* With no handler at all, the links must be meant for another program. */
	return is_complete(&reader, OPT_ON) &&
	       (!handlers_exist(options) || handlers_check(options, OPT_TO));
}

void rule_free(Rule *rule)
{
	regex_free(&rule->regex);
	query_free(&rule->query);
	buf_free(&rule->values.text);
	free(rule->values.ends.at);
}

void rules_free(Rules *rules)
{
	for (size_t i = 0; i < rules->list.n; i++)
		rule_free(&rules->list.at[i]);
	free(rules->list.at);
	free(rules->matches.rules.at);
}
