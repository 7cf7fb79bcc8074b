#include "common/whole_job.h"

#include "common/cli.h"
#include "common/seed_list.h"
#include "common/stage.h"
#include "frontier/settings.h"

#include <unistd.h>

enum { MOST_ORIGINS = 1000 };

static void take_logins(Options *given, Words *urls)
{
	Url url = {.keeps_route = true};
	Buf login = {0};
	for (size_t i = 0; i < given->operands.n; i++) {
		if (!url_parse_typed(&url, str_of(given->operands.at[i])) || !url.login.n)
			continue;
		login.n = 0;
		buf_printf(&login, "http%s://%.*s@%.*s%.*s/", url.https ? "s" : "",
			   FMT(buf_str(&url.login)), FMT(url_host(&url)), FMT(url_port(&url)));
		options_add(given, OPT_LOGIN, buf_str(&login));
		words_add(urls, "%.*s", FMT(url_text(&url)));
		/* The operand is a word of the command line, which any user can read with ps(1). */
		char *typed = (char *)given->operands.at[i];
		memset(typed, '*', strlen(typed));
		given->operands.at[i] = urls->at[urls->n - 1];
	}
	buf_free(&login);
	url_free(&url);
}

void whole_job_check_needed(const WholeJob *job, const Options *given)
{
	Options kept = settings_merged(&job->stored, given);
	Buf line = {0};
	const char *missing = NULL;
	for (size_t i = 0; i < given->given.n; i++)
		shell_add_option(&line, &given->given.at[i]);
	for (size_t i = 0; i < kept.given.n; i++) {
		const Given *use = &kept.given.at[i];
		if ((option_table[use->id].traits & NEEDED) && !opt_has(given, use->id)) {
			missing = option_table[use->id].name;
			shell_add_option(&line, use);
		}
	}
	for (size_t i = 0; i < given->operands.n; i++)
		shell_add(&line, given->operands.at[i]);
	if (missing) {
		report("this run began with --%s, which is never taken from the database. "
		       "To go on without it, add --forget %s; to resume, type:",
		       missing, missing);
		report_bare("swim%s", buf_cstr(&line));
		_Exit(EXIT_USAGE);
	}
	buf_free(&line);
	options_free(&kept);
}

static bool lists(const Options *options, const char *origin)
{
	EACH_OPTION (use, options, OPT_AUTH_ORIGIN)
		if (strcmp(use->value, origin) == 0)
			return true;
	return false;
}

static bool covers(const Options *options, const Options *others)
{
	EACH_OPTION (use, others, OPT_AUTH_ORIGIN)
		if (!lists(options, use->value))
			return false;
	return true;
}

static void add_origins(void *context, const SeedLine *seeds, size_t count)
{
	Options *origins = context;
	Url url = {0};
	for (size_t i = 0; i < count; i++) {
		if (!seed_parse_url(&url, seeds[i].text))
			continue;
		char *origin = str_dup(url_origin(&url));
		if (!lists(origins, origin))
			options_add(origins, OPT_AUTH_ORIGIN, str_of(origin));
		free(origin);
		if (origins->given.n > MOST_ORIGINS)
			die_usage("the seeds have over %d origins; name those that may receive "
				  "credentials and headers with --auth-origin",
				  MOST_ORIGINS);
	}
	url_free(&url);
}

/* Those of the URLs given, or if there are none, those of the run's seeds. */
static Options seed_origins(const Options *given, State *state)
{
	Options origins = {0};
	bool listed = seed_list_is_named(given);
	if (listed)
		seed_list_keep();
	seed_list_read(&(SeedReader){add_origins, &origins, true}, given);
	if (listed)
		lseek(STDIN_FILENO, 0, SEEK_SET);
	Buf lines = {0};
	must(given->operands.n || !state || seed_list_origins(state, &lines));
	for (Str rest = buf_str(&lines); rest.n;)
		add_origins(&origins, &(SeedLine){str_cut(&rest, '\n'), 0}, 1);
	buf_free(&lines);
	return origins;
}

static void authorise(const Options *stored, Options *given, State *state)
{
	Options now = settings_merged(stored, given);
	bool wanted = opt_with(given, CREDENTIAL) && !opt_has(given, OPT_AUTH_ORIGIN) &&
		      (given->operands.n || !opt_has(&now, OPT_AUTH_ORIGIN));
	Options typed = wanted ? seed_origins(given, state) : (Options){0};
	bool adding = !covers(&now, &typed);
	/* One site's password must not go to another that happens to share the run. */
	if (adding && !covers(&typed, &now))
		die_usage("this run sends credentials and headers to %s; say which origins these "
			  "are for with --auth-origin, or use another --run",
			  opt_text(&now, OPT_AUTH_ORIGIN));
	for (size_t i = 0; adding && i < typed.given.n; i++)
		options_copy(given, &typed.given.at[i]);
	options_free(&typed);
	options_free(&now);
}

/* A job may be silent for as long as its request, its rendering and its command take together. */
static void stretch_lease(Options *options)
{
	Millis longest = opt_int(options, OPT_MAX_TIME) + opt_int(options, OPT_EXEC_TIME) + MINUTE;
	if (opt_has(options, OPT_RENDER))
		longest += opt_int(options, OPT_RENDER_TIME);
	/* These requests have no limit, but the fetcher still ends one that stalls. */
	if (!opt_int(options, OPT_MAX_TIME) || opt_has(options, OPT_LARGE_FILES))
		longest = 365 * DAY;
	Buf seconds = {0};
	buf_add_int(&seconds, longest / SECOND);
	if (longest > opt_int(options, OPT_LEASE) && !opt_has(options, OPT_LEASE))
		options_add(options, OPT_LEASE, buf_str(&seconds));
	buf_free(&seconds);
}

WholeJob whole_job_read(Options *given)
{
	WholeJob job = {.is_line = settings_is_line(given)};
	take_logins(given, &job.urls);
	settings_add_implied(given);
	if (!settings_check(given))
		die_usage("%s", failure());
	/* If this fails for another reason than a new file, a stage says why. */
	State *state = state_open(given, STATE_PEEK);
	must(!state || state_settings(state, &job.stored));
	authorise(&job.stored, given, state);
	if (state)
		state_close(state);

	Options settings = settings_merged(&job.stored, given);
	for (size_t i = 0; i < settings.given.n; i++) {
		const Given *use = &settings.given.at[i];
		if (!(option_table[use->id].traits & NEEDED) && !opt_has(given, use->id)) {
			options_copy(&job.remembered, use);
			options_copy(&job.options, use);
		}
	}
	options_free(&settings);
	for (size_t i = 0; i < given->given.n; i++) {
		const Given *use = &given->given.at[i];
		options_copy(&job.options, use);
		if (use->id == OPT_DB || use->id == OPT_RUN)
			options_copy(&job.remembered, use);
	}
	for (size_t i = 0; i < given->operands.n; i++)
		PUSH(job.options.operands, given->operands.at[i]);
	stretch_lease(&job.options);
	return job;
}

void whole_job_free(WholeJob *job)
{
	options_free(&job->stored);
	options_free(&job->remembered);
	options_free(&job->options);
	words_free(&job->urls);
}
