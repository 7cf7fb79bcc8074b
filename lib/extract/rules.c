/* Reading the rules from the options. apply.c runs them. */
#include "extract/rules.h"

#include "base/error.h"

bool handler_name_check(Str name)
{
	if (str_starts(name, S(".")) || str_contains(name, S("/")) || str_contains(name, S("\0")))
		return fail("the handler '%.*s' is not a plain file name", FMT(name));
	return true;
}

/* Splits NAME=SELECTOR. The test of the name catches a selector typed without one. */
static bool take_name(Str *value, Str *name)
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
	const Given *last; /* of the rule options */
} Reading;

static Rule *add_rule(Reading *reading, OptionId kind)
{
	PUSH(*reading->rules, (Rule){.kind = kind, .handler = reading->handler});
	return &reading->rules->at[reading->rules->n - 1];
}

static bool follows(const Reading *reading, OptionId id)
{
	return reading->last && reading->last->id == id;
}

static bool add_item(Reading *reading, Str value)
{
	Rule *rule = add_rule(reading, OPT_ITEM);
	return take_name(&value, &rule->name) &&
	       query_compile(&rule->query, value.n ? value : S("."));
}

static bool add_field(Reading *reading, OptionId kind, Str value)
{
	if (!follows(reading, OPT_ITEM) && !follows(reading, OPT_FIELD) &&
	    !follows(reading, OPT_URL_FIELD))
		query_compile(&add_rule(reading, OPT_ITEM)->query, S("."));
	Rule *rule = add_rule(reading, kind);
	return take_name(&value, &rule->name) && query_compile(&rule->query, value);
}

static bool add_option(Reading *reading, const Given *given)
{
	Str value = str_of(given->value);
	switch (given->id) {
	case OPT_ON:
		reading->handler = str_eq(value, S("-")) ? S("") : value;
		return handler_name_check(value);
	case OPT_REGEX:
		return regex_compile(&add_rule(reading, OPT_REGEX)->regex, given->value);
	case OPT_VISIT:
		return query_compile(&add_rule(reading, OPT_VISIT)->query, value);
	case OPT_TO:
		if (!follows(reading, OPT_VISIT) && !follows(reading, OPT_REGEX))
			return fail("it must come after a --visit or -e");
		reading->rules->at[reading->rules->n - 1].name =
			str_eq(value, S("-")) ? S("") : value;
		return handler_name_check(value);
	case OPT_ITEM:
		return add_item(reading, value);
	default:
		return add_field(reading, given->id, value);
	}
}

/* Whether the last option has what must come after it. `next` is OPT_ON at the end. */
static bool is_complete(const Reading *reading, OptionId next)
{
	if (follows(reading, OPT_ITEM) && next != OPT_FIELD && next != OPT_URL_FIELD)
		return fail("--item %s needs a --field after it", reading->last->value);
	if (follows(reading, OPT_ON) && next == OPT_ON)
		return fail("--on %s needs a rule after it", reading->last->value);
	return true;
}

bool rules_init(Rules *rules, const Options *options)
{
	*rules = (Rules){0};
	Reading reading = {.rules = rules};
	for (size_t i = 0; i < options->given.n; i++) {
		const Given *given = &options->given.at[i];
		if (given->id < OPT_ON || given->id > OPT_URL_FIELD)
			continue;
		if (!is_complete(&reading, given->id))
			return false;
		if (!add_option(&reading, given))
			return given->id != OPT_REGEX &&
			       fail("--%s '%s': %s", option_table[given->id].name, given->value,
				    failure());
		reading.last = given;
	}
	return is_complete(&reading, OPT_ON);
}

void rules_free(Rules *rules)
{
	for (size_t i = 0; i < rules->n; i++) {
		regex_free(&rules->at[i].regex);
		query_free(&rules->at[i].query);
	}
	free(rules->at);
}

bool rules_exist(const Rules *rules, Str handler)
{
	for (size_t i = 0; i < rules->n; i++)
		if (str_eq(rules->at[i].handler, handler))
			return true;
	return false;
}
