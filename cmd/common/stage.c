#include "common/stage.h"

#include "base/io.h"
#include "base/temporary.h"
#include "common/cli.h"
#include "common/stop.h"

#include <sys/wait.h>
#include <unistd.h>

static const struct {
	Program program;
	const char *name;
} programs[] = {
	{SEED, "swim-seed"},   {NEXT, "swim-next"},     {CAT, "swim-cat"},
	{FETCH, "swim-fetch"}, {RENDER, "swim-render"}, {EXTRACT, "swim-extract"},
	{MARK, "swim-mark"},   {STATUS, "swim-status"},
};

static void add_name(Words *words, const Option *option)
{
	if (option->letter)
		words_add(words, "-%c", option->letter);
	else
		words_add(words, "--%s", option->name);
}

Stage stage_of(Program program, const Options *options, const char *flag)
{
	Stage stage = {.program = program, .options = options};
	size_t which = 0;
	while (programs[which].program != program)
		which++;
	words_add(&stage.words, "%s", programs[which].name);
	if (flag)
		words_add(&stage.words, "%s", flag);
	for (size_t i = 0; i < options->given.n; i++) {
		const Given *use = &options->given.at[i];
		const Option *option = &option_table[use->id];
		if (!(option->programs & program) || (option->traits & SECRET))
			continue;
		add_name(&stage.words, option);
		if (option->type != FLAG)
			words_add(&stage.words, "%s", use->value);
	}
	return stage;
}

Stage stage_fetcher(const Options *options, const char *flag)
{
	return stage_of(opt_has(options, OPT_RENDER) ? RENDER : FETCH, options, flag);
}

/* sh forgets the status of a command in the middle of a pipeline, so it goes down the pipe. */
Stage stage_extractor(const Options *options)
{
	if (!opt_has(options, OPT_FILTER))
		return stage_of(EXTRACT, options, NULL);
	Stage stage = {.options = options};
	Buf command = {0};
	shell_add(&command, opt_text(options, OPT_FILTER));
	words_add(&stage.words, "/bin/sh");
	words_add(&stage.words, "-c");
	words_add(&stage.words, "sh -c%s || printf '\\nfailed\\t%%s\\n' $?", buf_cstr(&command));
	buf_free(&command);
	return stage;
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
	Words name = {0};
	add_name(&name, option);
	shell_add(out, name.at[0]);
	words_free(&name);
	if (option->type != FLAG)
		shell_add(out, option->traits & SECRET ? option->argument : use->value);
}

static bool takes_secret(const Stage *stage, OptionId id)
{
	const Option *option = &option_table[id];
	return (option->traits & SECRET) && (option->programs & stage->program) &&
	       opt_has(stage->options, id);
}

void stage_print(Buf *out, const Stage *stage)
{
	if (!stage->program) {
		buf_printf(out, "{ %s; }", stage->words.at[stage->words.n - 1]);
		return;
	}
	for (OptionId id = 0; id < OPTION_COUNT; id++)
		if (takes_secret(stage, id))
			buf_printf(out, "%s=\"${%s:?export the value of --%s}\" ",
				   option_table[id].variable, option_table[id].variable,
				   option_table[id].name);
	buf_add(out, str_of(stage->words.at[0]));
	for (size_t word = 1; word < stage->words.n; word++)
		shell_add(out, stage->words.at[word]);
}

/* Gives each secret to the stage that takes it, a value a line, and keeps it from the others. */
static void set_secrets(const Stage *stage)
{
	for (OptionId id = 0; id < OPTION_COUNT; id++) {
		Buf values = {0};
		EACH_OPTION (use, stage->options, id)
			buf_printf(&values, "%s%s", values.n ? "\n" : "", use->value);
		if (takes_secret(stage, id))
			setenv(option_table[id].variable, buf_cstr(&values), 1);
		else if (option_table[id].traits & SECRET)
			unsetenv(option_table[id].variable);
		buf_free(&values);
	}
}

void stage_start(Stage *stage, const int fds[3])
{
	set_secrets(stage);
	Words argv = {0};
	if (stage->program)
		words_add_program(&argv, stage->words.at[0]);
	for (size_t i = argv.n; i < stage->words.n; i++)
		words_add(&argv, "%s", stage->words.at[i]);
	/*
	 * A program that stops in good order starts with those signals blocked, until it is ready
	 * for them. A filter has a group of its own: Ctrl-C would kill it with the pages that it
	 * holds.
	 */
	sigset_t stops = stop_signals();
	bool orderly = stage->program & ~(SEED | STATUS);
	int error = child_start(&stage->child, &(Launch){.argv = argv.at,
							 .fds = fds,
							 .fd_count = 3,
							 .own_group = !stage->program,
							 .blocked = orderly ? &stops : NULL});
	if (error)
		die("cannot run %s: %s", stage->words.at[0], strerror(error));
	words_free(&argv);
}

void stage_end(Stage *stage)
{
	int status = child_wait(&stage->child);
	stage->status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
	if (WIFSIGNALED(status) && WTERMSIG(status) != SIGPIPE && !stop_asked())
		report("%s was killed by signal %d",
		       stage->program ? stage->words.at[0] : "the filter", WTERMSIG(status));
}

void stage_apply(Stage stage, Buf *records)
{
	int fds[] = {temporary_memory(buf_str(records)), temporary_memory(S("")), STDERR_FILENO};
	must(fds[0] >= 0 && fds[1] >= 0);
	stage_start(&stage, fds);
	stage_end(&stage);
	if (stage.status) /* it has said why */
		_Exit(stage.status == EXIT_USAGE ? EXIT_USAGE : EXIT_FAILURE);
	words_free(&stage.words);

	LineReader reader = {.fd = fds[1], .limit = SIZE_MAX};
	lseek(fds[1], 0, SEEK_SET);
	while (!reader.at_end)
		must(lines_fill(&reader));
	buf_free(records);
	*records = reader.buf;
	close(fds[0]);
	close(fds[1]);
}
