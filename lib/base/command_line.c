/* Parses command lines and prints --help. getopt_long is not used: it accepts abbreviations. */
#include "base/error.h"
#include "base/options.h"

enum { HELP_COLUMN = 30, MOST_WITHOUT_HEADINGS = 11 };

static const char *const headings[HEADING_COUNT] = {
	[HEADING_SEEDS] = "Seeds",
	[HEADING_PASSES] = "Crawling again",
	[HEADING_FOLLOW] = "What to follow",
	[HEADING_KEEP] = "What to keep",
	[HEADING_RULES] = "Extracting with rules",
	[HEADING_COMMANDS] = "Extracting with commands",
	[HEADING_POLITENESS] = "Politeness",
	[HEADING_RETRIES] = "Timeouts and retries",
	[HEADING_ACCESS] = "Access",
	[HEADING_NETWORK] = "Network",
	[HEADING_RENDERING] = "Rendering",
	[HEADING_SELECTION] = "What to select",
	[HEADING_TEXT] = "Text",
	[HEADING_OUTPUT] = "Output",
	[HEADING_RUNNING] = "Running",
	[HEADING_GENERAL] = "General",
};

static OptionId option_with_letter(char letter, Program program)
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
		OptionId id = option_with_letter(*letter, program);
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

static void add_help_line(Buf *out, const Option *option)
{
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

void options_help(Buf *out, Program program)
{
	int count = 0;
	for (OptionId id = 0; id < OPTION_COUNT; id++)
		count += (option_table[id].programs & program) != 0;

	size_t start = out->n;
	for (OptionHeading heading = 0; heading < HEADING_COUNT; heading++) {
		bool needs_heading = count > MOST_WITHOUT_HEADINGS;
		for (OptionId id = 0; id < OPTION_COUNT; id++) {
			const Option *option = &option_table[id];
			if (option->heading != heading || !(option->programs & program))
				continue;
			if (needs_heading)
				buf_printf(out, "%s%s:\n", out->n > start ? "\n" : "",
					   headings[heading]);
			needs_heading = false;
			add_help_line(out, option);
		}
	}
}
