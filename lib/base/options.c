#include "base/options.h"

#include "base/error.h"

#include <math.h>

const Option option_table[OPTION_COUNT] = {
#define OPTION(id, name, letter, type, arg, programs, traits, env, heading, ...)                   \
	{name,                                                                                     \
	 letter,                                                                                   \
	 type,                                                                                     \
	 arg,                                                                                      \
	 (programs) | ((traits) & (REMEMBERED | NEEDED) ? SEED : 0),                               \
	 traits,                                                                                   \
	 env,                                                                                      \
	 HEADING_##heading,                                                                        \
	 .help = __VA_ARGS__},
#include "base/options/all.def"
#undef OPTION
};

/* Parses a number and multiplies it by the factor of its unit letter, or by `plain` without one. */
static bool parse_with_unit(Str text, Str units, const double *factors, double plain, double *value)
{
	size_t unit = text.n ? str_find(units, ascii_lower(text.p[text.n - 1])) : units.n;
	text.n -= unit < units.n;
	if (!str_to_number(text, value))
		return false;
	*value = ceil(*value * (unit < units.n ? factors[unit] : plain) - 1e-6);
	return *value < 1e15;
}

/* Converts a value. Returns NULL, or what the value should have been. */
static const char *convert(const Option *option, Str text, double *value)
{
	static const double times[] = {SECOND, MINUTE, HOUR, DAY, 7 * DAY};
	static const double sizes[] = {1 << 10, 1 << 20, 1 << 30};
	int64_t whole = 0;
	bool is_whole = str_to_int(text, &whole) && llabs(whole) <= INT32_MAX;
	*value = (double)whole;
	switch (option->type) {
	case CHOICE:
		return str_listed(str_of(option->argument), '|', text) ? NULL : option->argument;
	case INTEGER:
		return is_whole ? NULL : "a whole number within two billion of 0";
	case NATURAL:
		return is_whole && whole >= 0 ? NULL : "a whole number from 0 to two billion";
	case POSITIVE:
		return is_whole && whole > 0 ? NULL : "a whole number from 1 to two billion";
	case NUMBER:
		return str_to_number(text, value) ? NULL : "a number such as 2 or 0.5";
	case DURATION:
		return parse_with_unit(text, S("smhdw"), times, SECOND, value)
			       ? NULL
			       : "seconds, or a time such as 90s, 5m, 20h or 7d";
	case SIZE:
		return parse_with_unit(text, S("kmg"), sizes, 1, value)
			       ? NULL
			       : "bytes, or a size such as 500K or 16M";
	case FLAG:
		return text.n ? "no value" : NULL;
	default:
		return text.n ? NULL : "a value that is not empty";
	}
}

static double number_of(const Option *option, const char *text)
{
	double number;
	convert(option, str_of(text), &number);
	return number;
}

bool options_add(Options *options, OptionId id, Str value)
{
	const Option *option = &option_table[id];
	double number;
	const char *expected = convert(option, value, &number);
	if (expected)
		return fail("--%s takes %s, not '%.*s'", option->name, expected, FMT(value));
	if (option->least && number < number_of(option, option->least))
		return fail("--%s takes at least %s, not '%.*s'", option->name, option->least,
			    FMT(value));
	if (option->most && number > number_of(option, option->most))
		return fail("--%s takes at most %s, not '%.*s'", option->name, option->most,
			    FMT(value));
	/* After --for, an option may have another value for other URLs. */
	if (!(option->traits & MANY) && !opt_has(options, OPT_FOR))
		options_remove(options, id);
	PUSH(options->given, (Given){.id = id, .value = str_dup(value)});
	return true;
}

void options_copy(Options *options, const Given *use)
{
	if (options_add(options, use->id, str_of(use->value)))
		options->given.at[options->given.n - 1].in_line = use->in_line;
}

void options_remove(Options *options, OptionId id)
{
	size_t kept = 0;
	for (size_t i = 0; i < options->given.n; i++) {
		if (options->given.at[i].id == id)
			free(options->given.at[i].value);
		else
			options->given.at[kept++] = options->given.at[i];
	}
	options->given.n = kept;
}

void options_free(Options *options)
{
	for (size_t i = 0; i < options->given.n; i++)
		free(options->given.at[i].value);
	free(options->given.at);
	free(options->operands.at);
	*options = (Options){0};
}

OptionId option_named(Str name, unsigned programs)
{
	OptionId id = 0;
	while (id < OPTION_COUNT && !((option_table[id].programs & programs) &&
				      str_eq(str_of(option_table[id].name), name)))
		id++;
	return id;
}

const Given *options_next(const Options *options, OptionId id, const Given *after)
{
	for (size_t i = after ? (size_t)(after - options->given.at) + 1 : 0; i < options->given.n;
	     i++)
		if (options->given.at[i].id == id)
			return &options->given.at[i];
	return NULL;
}

const Given *options_next_with(const Options *options, unsigned traits, const Given *after)
{
	for (size_t i = after ? (size_t)(after - options->given.at) + 1 : 0; i < options->given.n;
	     i++)
		if (option_table[options->given.at[i].id].traits & traits)
			return &options->given.at[i];
	return NULL;
}

const char *opt_with(const Options *options, unsigned traits)
{
	const Given *use = options_next_with(options, traits, NULL);
	return use ? option_table[use->id].name : NULL;
}

bool opt_has(const Options *options, OptionId id)
{
	return options_next(options, id, NULL) != NULL;
}

bool opt_typed(const Options *options, OptionId id)
{
	bool typed = false;
	EACH_OPTION (use, options, id)
		typed = !use->inherited;
	return typed;
}

bool opt_differs(const Options *a, const Options *b, OptionId id)
{
	const Given *x = NULL, *y = NULL;
	do {
		x = options_next(a, id, x);
		y = options_next(b, id, y);
	} while (x && y && strcmp(x->value, y->value) == 0);
	return x || y;
}

bool opt_differ_in(const Options *a, const Options *b, unsigned traits)
{
	bool differ = false;
	for (OptionId id = 0; id < OPTION_COUNT; id++)
		differ |= (option_table[id].traits & traits) && opt_differs(a, b, id);
	return differ;
}

const char *opt_text(const Options *options, OptionId id)
{
	const char *text = option_table[id].fallback;
	EACH_OPTION (use, options, id)
		text = use->value;
	return text;
}

double opt_number(const Options *options, OptionId id)
{
	const char *text = opt_text(options, id);
	return text ? number_of(&option_table[id], text) : 0;
}

int64_t opt_int(const Options *options, OptionId id)
{
	return (int64_t)opt_number(options, id);
}
