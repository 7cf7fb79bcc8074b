/* swim-seed: adds URLs to a run, and stores the options of its job. */
#include "common/cli.h"
#include "common/seed_list.h"
#include "frontier/redo.h"
#include "frontier/settings.h"
#include "frontier/tidy.h"
#include "http/status.h"
#include "pass/pass.h"
#include "query/redirects.h"
#include "query/summary.h"
#include "seed/line.h"
#include "state/run.h"

#include <errno.h>
#include <unistd.h>

typedef struct {
	State *state;
	const Options *options;
	SeedCounts counts;
} Seeding;

static bool changes_job(const Options *options)
{
	return opt_with(options, REMEMBERED | NEEDED) || opt_has(options, OPT_FORGET) ||
	       opt_has(options, OPT_AGAIN) || opt_has(options, OPT_EXTRACT_AGAIN);
}

/* Pages from behind a login may hold its tokens, so the file is as private as a jar of cookies. */
static void keep_private(State *state)
{
	static const char *const endings[] = {"", "-wal", "-shm"};
	for (size_t i = 0; i < COUNT(endings); i++) {
		Buf path = {0};
		struct stat file;
		buf_printf(&path, "%s%s", state->real_path, endings[i]);
		if (stat(buf_cstr(&path), &file) == 0 && chmod(path.p, file.st_mode & S_IRWXU) != 0)
			report("cannot make %s private: %s", path.p, strerror(errno));
		buf_free(&path);
	}
}

static bool has_secrets(const Options *options)
{
	return opt_with(options, CREDENTIAL | COOKIES) || opt_has(options, OPT_LOGIN);
}

static void announce_new_sites(State *state, const Options *given)
{
	Url url = {0};
	Buf last = {0};
	for (size_t i = 0; i < given->operands.n; i++)
		if (url_parse_typed(&url, str_of(given->operands.at[i])) &&
		    !str_eq(url_origin(&url), buf_str(&last)) && seed_on_origin(state, S("")) &&
		    !seed_on_origin(state, buf_set(&last, url_origin(&url))))
			report("adding the site %.*s to the existing run '%s' in %s",
			       FMT(url_origin(&url)), state_run_name(given), state_path(given));
	buf_free(&last);
	url_free(&url);
}

static void add_batch(void *context, const SeedLine *seeds, size_t count)
{
	Seeding *seeding = context;
	must(seed_add(seeding->state, seeding->options, seeds, count, &seeding->counts));
}

/* A seed that is typed again gets new tries, if it failed as it does when its server is down. */
static void retry_typed(State *state, const Options *given)
{
	Ids failed = {0};
	Rows *rows = rows_open(state, &(Options){0});
	for (size_t i = 0; i < given->operands.n; i++) {
		const Row *row = redirects_end(rows, rows_find(rows, str_of(given->operands.at[i])),
					       &(StoredPage){0}, NULL);
		if (row && str_eq(row->state, S("failed")) && status_temporary(row->status))
			PUSH(failed, row->id);
	}
	int64_t queued = 0;
	must(rows_close(rows) && (!failed.n || redo_requests(state, failed.at, failed.n, &queued)));
	free(failed.at);
}

static void note_new_rules(State *state, const Options *before)
{
	Options now = {0};
	Summary summary;
	must(state_settings(state, &now) && state_summary(state, 0, &summary));
	if (opt_has(&now, OPT_RENDER) && !opt_has(before, OPT_RENDER) && summary.counts.ok)
		report("pages that are done stay as they were, unrendered; to render them, add --again");
	else if (settings_change_findings(before, &now) && summary.counts.ok > summary.unprocessed)
		report("the rules of extraction have changed, but pages that are done keep their links "
		       "and items. To renew those, add --again%s",
		       opt_is(&now, OPT_BODIES, "none") ? "" : " or --extract-again");
	summary_free(&summary);
	options_free(&now);
}

/* Stores the options of a command that is not its run's line. Returns whether a pass has begun. */
static bool store_options(State *state, const Options *given)
{
	state_begin(state, true);
	Run *run = run_named(state, str_of(state->run_name), true);
	must(run);
	if (opt_has(given, OPT_AGAIN) || settings_accept_all(given))
		pass_record(state, run);
	double max_loss = opt_number(&run->settings, OPT_MAX_LOSS);
	settings_apply(state, run, given);
	bool begun = pass_begin(state, run, given, false);
	if (opt_number(&run->settings, OPT_MAX_LOSS) != max_loss)
		pass_reopen(state, run, false);
	must(state_commit(state));
	return begun;
}

static int64_t urls_left(State *state)
{
	Counts counts;
	must(state_counts(state, &counts));
	return counts_left(&counts);
}

/* Notes where the crawl stands, since swim-status --verdict speaks of what happens from now on. */
static void start_crawl(State *state, const Options *given, int64_t refused, bool more_work)
{
	Db *db = &state->db;
	must(tidy_restart(state, CRAWL_RESTARTED));
	state_begin(state, true);
	Run *run = run_current(state);
	must(run);
	if (more_work || opt_has(given, OPT_EXTRACT_AGAIN))
		pass_extend(state, run, opt_has(given, OPT_EXTRACT_AGAIN));
	if (opt_has(given, OPT_EXTRACT_AGAIN)) {
		redo_extraction(state, run);
		pass_reopen(state, run, true);
	}
	db_run(db,
	       "UPDATE run SET seeded = ?2, bytes_before = bytes, refused_seeds = ?3, externals_retried = NULL, "
	       "was_finished = ?4 WHERE id = ?1",
	       Int(run->id), Int(state->now), Int(refused),
	       Id(run->ended && !opt_has(given, OPT_EXTRACT_AGAIN)));
	Frontier frontier = {.state = state};
	if (!run->ended)
		pass_advance(&frontier, run);
	frontier_free(&frontier);
	must(state_commit(state));
}

/* With no URL given, stdin is a list, unless it is a terminal or a device, or an empty pipe. */
static bool stdin_is_list(const Options *options)
{
	struct stat input;
	if (!changes_job(options) || fstat(STDIN_FILENO, &input) != 0)
		return true;
	if (S_ISCHR(input.st_mode) || !opt_has(options, OPT_AGAIN) || S_ISREG(input.st_mode))
		return !S_ISCHR(input.st_mode);
	seed_list_keep();
	return fstat(STDIN_FILENO, &input) != 0 || input.st_size;
}

int main(int argc, char **argv)
{
	Options *options =
		cli_start(SEED, argc, argv, "[URL...]",
			  "Add URLs to a run: the arguments, or else the lines of stdin.");
	settings_add_implied(options);
	if (!settings_check(options))
		die_usage("%s", failure());
	if (!options->operands.n && stdin_is_list(options))
		PUSH(options->operands, "-");
	/* A line is stored in one transaction, which must not wait for a slow writer. */
	bool is_line = settings_is_line(options);
	if (is_line && seed_list_is_named(options))
		seed_list_keep();

	State *state = state_open(options, STATE_CREATE);
	Options before = {0};
	must(state && tidy_up(state) && state_settings(state, &before));
	if (has_secrets(options) && !has_secrets(&before))
		keep_private(state);
	Seeding seeding = {.state = state, .options = options};
	SeedCounts *counts = &seeding.counts;
	int64_t refused, left = urls_left(state);
	if (is_line) {
		refused = line_replace(state, options, counts);
	} else {
		announce_new_sites(state, options);
		if (!store_options(state, options) && !opt_has(options, OPT_EXTRACT_AGAIN))
			note_new_rules(state, &before);
		refused = seed_list_read(&(SeedReader){add_batch, &seeding, false}, options);
	}
	refused += counts->refused;
	retry_typed(state, options);
	start_crawl(state, options, refused, urls_left(state) > left);

	bool keeps_going = opt_has(options, OPT_KEEP_GOING);
	if (keeps_going && !counts->added && !counts->known &&
	    (refused || !seed_on_origin(state, S(""))))
		die("there is no URL to crawl");
	options_free(&before);
	state_close(state);
	return refused && !keeps_going ? EXIT_FAILURE : EXIT_SUCCESS;
}
