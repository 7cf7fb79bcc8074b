/* Options as they are typed and as --help shows them. getopt_long would accept abbreviations. */
#include "base/error.h"
#include "base/options.h"

enum { HELP_COLUMN = 30 };

static OptionId option_lettered(char letter, Program program)
{
	OptionId id = 0;
	while (id < OPTION_COUNT &&
	       !((option_table[id].programs & program) && option_table[id].letter == letter))
		id++;
	return id;
}

/* Adds an option whose value is `attached` to it or, if that is NULL, the next word. */
static bool take(Options *options, OptionId id, char *attached, char ***words)
{
	const Option *option = &option_table[id];
	if (!attached && option->type != FLAG) {
		if (!(*words)[1])
			return fail("--%s needs a value: %s", option->name, option->argument);
		attached = *++*words;
	}
	bool ok = options_add(options, id, str_of(attached));
	/* Any user can read a command line with ps(1). */
	if (attached && (option->traits & SECRET))
		memset(attached, '*', strlen(attached));
	return ok;
}

static bool take_long(Options *options, Program program, char ***words)
{
	Str rest = str_of(**words + 2), name = str_cut(&rest, '=');
	OptionId id = option_named(name, program);
	if (id == OPTION_COUNT)
		return fail("unknown option --%.*s", FMT(name));
	return take(options, id, name.p[name.n] ? **words + 2 + name.n + 1 : NULL, words);
}

static bool take_letters(Options *options, Program program, char ***words)
{
	for (char *letter = **words + 1; *letter; letter++) {
		OptionId id = option_lettered(*letter, program);
		if (id == OPTION_COUNT)
			return fail("unknown option -%c", *letter);
		if (option_table[id].type != FLAG)
			return take(options, id, letter[1] ? letter + 1 : NULL, words);
		options_add(options, id, S(""));
	}
	return true;
}

static bool take_environment(Options *options, Program program)
{
	for (OptionId id = 0; id < OPTION_COUNT; id++) {
		const Option *option = &option_table[id];
		if (!option->variable || !(option->programs & program) || opt_has(options, id))
			continue;
		for (Str rest = str_of(getenv(option->variable)); rest.n;) {
			if (!options_add(options, id,
					 str_cut(&rest, option->traits & MANY ? '\n' : 0)))
				return fail("%s: %s", option->variable, failure());
			options->given.at[options->given.n - 1].inherited = true;
		}
	}
	return true;
}

bool options_parse(Options *options, Program program, int argc, char **argv)
{
	bool ok = true, only_operands = false;
	for (char **words = argv + 1; ok && words < argv + argc; words++) {
		const char *word = *words;
		if (only_operands || word[0] != '-' || !word[1])
			PUSH(options->operands, word);
		else if (word[1] != '-')
			ok = take_letters(options, program, &words);
		else if (word[2])
			ok = take_long(options, program, &words);
		else
			only_operands = true;
	}
	return ok && take_environment(options, program);
}

void options_help(Buf *out, Program program)
{
	for (const Option *option = option_table; option < option_table + OPTION_COUNT; option++) {
		if (!(option->programs & program))
			continue;
		size_t start = out->n;
		if (option->letter)
			buf_printf(out, "  -%c, --%s", option->letter, option->name);
		else
			buf_printf(out, "      --%s", option->name);
		if (option->argument)
			buf_printf(out, " %s", option->argument);
		int gap = HELP_COLUMN - (int)(out->n - start);
		buf_printf(out, "%s%*s%s", gap < 2 ? "\n" : "", gap < 2 ? HELP_COLUMN : gap, "",
			   option->help);
		if (option->fallback)
			buf_printf(out, " (default %s)", option->fallback);
		buf_addc(out, '\n');
	}
}
