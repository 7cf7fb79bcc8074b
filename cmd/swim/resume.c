#include "swim/resume.h"

#include "common/cli.h"
#include "frontier/seed.h"
#include "frontier/settings.h"
#include "query/summary.h"
#include "swim/plan.h"
#include "url/url.h"

enum { MOST_ORIGINS = 1000 };

void resume_take_logins(Options *given, Options *spelled)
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
		options_add(spelled, OPT_LOGIN, url_text(&url));
		/* The operand is a word of the command line, which any user can read with ps(1). */
		char *typed = (char *)given->operands.at[i];
		memset(typed, '*', strlen(typed));
		given->operands.at[i] = opt_text(spelled, OPT_LOGIN);
	}
	buf_free(&login);
	url_free(&url);
}

void resume_check_needed(const Options *stored, const Options *given)
{
	Options kept = {0};
	settings_merge(&kept, stored);
	settings_merge(&kept, given);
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

static Options seed_origins(const Options *given, State *state)
{
	Options origins = {0};
	Buf lines = {0};
	Url url = {0};
	if (state)
		must(seed_list_origins(state, &lines));
	for (size_t i = 0; !state && i < given->operands.n; i++)
		if (url_parse_typed(&url, str_of(given->operands.at[i])))
			buf_printf(&lines, "%.*s\n", FMT(url_origin(&url)));
	for (Str rest = buf_str(&lines); rest.n;) {
		char *origin = str_dup(str_cut(&rest, '\n'));
		if (!lists(&origins, origin))
			options_add(&origins, OPT_AUTH_ORIGIN, str_of(origin));
		free(origin);
		if (origins.given.n > MOST_ORIGINS)
			die_usage("the seeds have over %d origins; name those that may receive "
				  "credentials and headers with --auth-origin",
				  MOST_ORIGINS);
	}
	buf_free(&lines);
	url_free(&url);
	return origins;
}

static bool has_credentials(const Options *given)
{
	static const OptionId credentials[] = {OPT_HEADER, OPT_USER, OPT_NETRC, OPT_NETRC_FILE,
					       OPT_COOKIE};
	for (size_t i = 0; i < COUNT(credentials); i++)
		if (opt_has(given, credentials[i]))
			return true;
	return false;
}

bool resume_authorise(const Options *stored, Options *given, State *state)
{
	Options now = resume_options(stored, given);
	bool wanted = has_credentials(given) && !opt_has(given, OPT_AUTH_ORIGIN) &&
		      !(state && opt_has(&now, OPT_AUTH_ORIGIN));
	Options typed = wanted ? seed_origins(given, state) : (Options){0};
	bool adding = !covers(&now, &typed);
	/* One site's password must not go to another that happens to share the run. */
	if (adding && !covers(&typed, &now))
		die_usage("this run sends credentials and headers to %s; say which origins these "
			  "are for with --auth-origin, or use another --run",
			  opt_text(&now, OPT_AUTH_ORIGIN));
	for (size_t i = 0; adding && i < typed.given.n; i++)
		options_add(given, OPT_AUTH_ORIGIN, str_of(typed.given.at[i].value));
	options_free(&typed);
	options_free(&now);
	return adding;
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

Options resume_options(const Options *stored, const Options *given)
{
	Options settings = {0}, options = {0};
	settings_merge(&settings, stored);
	settings_merge(&settings, given);
	for (size_t i = 0; i < settings.given.n; i++) {
		const Given *use = &settings.given.at[i];
		if (!(option_table[use->id].traits & NEEDED) && !opt_has(given, use->id))
			options_add(&options, use->id, str_of(use->value));
	}
	for (size_t i = 0; i < given->given.n; i++)
		options_add(&options, given->given.at[i].id, str_of(given->given.at[i].value));
	stretch_lease(&options);
	options_free(&settings);
	return options;
}

static bool changes_findings(OptionId id)
{
	return id == OPT_FILTER || ((option_table[id].programs & EXTRACT) &&
				    (option_table[id].traits & (REMEMBERED | NEEDED)) &&
				    id != OPT_PROCS && id != OPT_EXEC_TIME && id != OPT_HANDLERS);
}

void resume_note_new_rules(const Options *stored, const Options *options, State *state)
{
	bool starts_rendering = opt_has(options, OPT_RENDER) && !opt_has(stored, OPT_RENDER);
	bool changed = starts_rendering;
	for (OptionId id = 0; id < OPTION_COUNT; id++)
		changed |= changes_findings(id) && opt_differs(stored, options, id);
	if (!changed)
		return;
	Summary summary;
	must(state_summary(state, 0, &summary));
	if (starts_rendering && summary.counts.ok) {
		report("pages that are done stay as they were, unrendered; to render them, add --again");
	} else if (summary.counts.ok > summary.unprocessed) {
		bool bodiless = opt_is(options, OPT_BODIES, "none");
		report("the rules of extraction have changed, but pages that are done keep their links "
		       "and items. To renew those, add %s",
		       bodiless ? "--again"
				: "--again or --extract-again, or run this and then swim again:");
		if (!bodiless)
			plan_show_replay(options, true);
	}
	summary_free(&summary);
}
