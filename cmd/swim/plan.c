#include "swim/plan.h"

#include "base/error.h"

static const struct {
	const char *name;
	Program program;
	Role role;
} programs[] = {
	{"swim-seed", SEED, SOURCE_STAGE},    {"swim-next", NEXT, SOURCE_STAGE},
	{"swim-cat", CAT, SOURCE_STAGE},      {"swim-fetch", FETCH, FETCH_STAGE},
	{"swim-render", RENDER, FETCH_STAGE}, {"swim-extract", EXTRACT, EXTRACT_STAGE},
	{"swim-mark", MARK, MARK_STAGE},
};

void plan_add_word(Plan *plan, const char *word)
{
	Stage *stage = &plan->stages.at[plan->stages.n - 1];
	PUSH(stage->words, str_dup(str_of(word)));
}

static void add_name(Buf *out, const Option *option)
{
	if (option->letter)
		buf_printf(out, "-%c", option->letter);
	else
		buf_printf(out, "--%s", option->name);
}

void plan_add(Plan *plan, Program program, const char *flag)
{
	size_t which = 0;
	while (programs[which].program != program)
		which++;
	PUSH(plan->stages, (Stage){.role = programs[which].role, .program = program});
	plan_add_word(plan, programs[which].name);
	if (flag)
		plan_add_word(plan, flag);
	for (size_t i = 0; i < plan->options->given.n; i++) {
		const Given *use = &plan->options->given.at[i];
		const Option *option = &option_table[use->id];
		if (!(option->programs & program) || (option->traits & SECRET))
			continue;
		Buf name = {0};
		add_name(&name, option);
		plan_add_word(plan, buf_cstr(&name));
		buf_free(&name);
		if (option->type != FLAG)
			plan_add_word(plan, use->value);
	}
}

Stage *plan_stage(const Plan *plan, Role role)
{
	for (size_t i = 0; i < plan->stages.n; i++)
		if (plan->stages.at[i].role == role)
			return &plan->stages.at[i];
	return NULL;
}

static void plan_add_shell(Plan *plan, Role role, const char *command)
{
	PUSH(plan->stages, (Stage){.role = role});
	plan_add_word(plan, "sh");
	plan_add_word(plan, "-c");
	plan_add_word(plan, command);
}

void plan_free(Plan *plan)
{
	for (size_t i = 0; i < plan->stages.n; i++) {
		Stage *stage = &plan->stages.at[i];
		for (size_t word = 0; word < stage->words.n; word++)
			free(stage->words.at[word]);
		free(stage->words.at);
	}
	free(plan->stages.at);
}

static void add_extractor(Plan *plan)
{
	const char *filter = opt_text(plan->options, OPT_FILTER);
	if (filter)
		plan_add_shell(plan, EXTRACT_STAGE, filter);
	else
		plan_add(plan, EXTRACT, NULL);
}

Plan plan_crawl(const Options *options, const char *tap)
{
	Plan plan = {.options = options};
	bool rounds = opt_has(options, OPT_FILTER) && !opt_has(options, OPT_DRAIN);
	plan_add(&plan, NEXT, rounds ? NULL : "-f");
	plan_add(&plan, opt_has(options, OPT_RENDER) ? RENDER : FETCH, NULL);
	if (tap)
		plan_add_shell(&plan, COPY_STAGE, tap);
	if (!opt_has(options, OPT_DRAIN))
		add_extractor(&plan);
	plan_add(&plan, MARK, rounds ? "--fail-empty" : NULL);
	return plan;
}

Plan plan_replay(const Options *options, bool all)
{
	Plan plan = {.options = options};
	plan_add(&plan, CAT, all ? NULL : "--unprocessed");
	add_extractor(&plan);
	plan_add(&plan, MARK, NULL);
	return plan;
}

void shell_add(Buf *out, const char *word)
{
	bool plain = *word;
	for (const char *c = word; *c; c++)
		plain &= ascii_letter(*c) || ascii_digit(*c) || strchr("%+,-./:=@_", *c);
	buf_add(out, plain ? S(" ") : S(" '"));
	for (const char *c = word; *c; c++)
		buf_add(out, *c == '\'' ? S("'\\''") : (Str){c, 1});
	buf_add(out, plain ? S("") : S("'"));
}

void shell_add_option(Buf *out, const Given *use)
{
	const Option *option = &option_table[use->id];
	buf_addc(out, ' ');
	add_name(out, option);
	if (option->type != FLAG)
		shell_add(out, option->traits & SECRET ? option->argument : use->value);
}

void plan_print(Buf *out, const Plan *plan)
{
	for (size_t i = 0; i < plan->stages.n; i++) {
		const Stage *stage = &plan->stages.at[i];
		buf_add(out, i ? S(" | ") : S(""));
		for (OptionId id = 0; id < OPTION_COUNT; id++) {
			const Option *option = &option_table[id];
			if ((option->traits & SECRET) && (option->programs & stage->program) &&
			    opt_has(plan->options, id))
				buf_printf(out, "%s=\"${%s:?}\" ", option->variable,
					   option->variable);
		}
		buf_add(out, str_of(stage->words.at[0]));
		for (size_t word = 1; word < stage->words.n; word++)
			shell_add(out, stage->words.at[word]);
	}
}

void plan_show_replay(const Options *options, bool all)
{
	Plan plan = plan_replay(options, all);
	Buf line = {0};
	plan_print(&line, &plan);
	report_bare("%s", buf_cstr(&line));
	buf_free(&line);
	plan_free(&plan);
}
