/* swim: seeds a run, and runs the pipeline to its end. */
#include "common/cli.h"
#include "common/figures.h"
#include "common/seeding.h"
#include "common/stop.h"
#include "extract/handler.h"
#include "frontier/pass.h"
#include "frontier/settings.h"
#include "frontier/tidy.h"
#include "swim/crawl.h"
#include "swim/ending.h"
#include "swim/resume.h"
#include "swim/seeds.h"
#include "swim/stages.h"
#include "swim/trial.h"

#include <signal.h>
#include <unistd.h>

enum { WAITS_SHOWN = 5 };

static void print_pipeline(const Options *given, const Options *options)
{
	Buf out = {0};
	Plan seed = {.options = given}, plan = plan_crawl(options, NULL);
	plan_add(&seed, SEED, NULL);
	for (size_t i = 0; i < given->operands.n; i++)
		plan_add_word(&seed, given->operands.at[i]);
	plan_print(&out, &seed);
	buf_add(&out, given->operands.n ? S("\n") : S(" </dev/null\n"));
	if (opt_has(given, OPT_EXTRACT_AGAIN)) {
		Plan again = plan_replay(options, true);
		plan_print(&out, &again);
		buf_addc(&out, '\n');
		plan_free(&again);
	}
	bool rounds = opt_has(options, OPT_FILTER) && !opt_has(options, OPT_DRAIN);
	buf_add(&out, rounds ? S("while ") : S(""));
	plan_print(&out, &plan);
	buf_add(&out, rounds ? S("; do :; done\n") : S("\n"));
	cli_finish(&out);
	plan_free(&seed);
	plan_free(&plan);
}

/* Lets a stage refuse its options before the run remembers them. */
static void try_options(const Options *options, Program program)
{
	Plan plan = {.options = options};
	Progress silent = progress_start(NULL);
	plan_add(&plan, program, NULL);
	for (size_t i = 0; i < options->given.n; i++) {
		const Option *option = &option_table[options->given.at[i].id];
		/* For swim-render, the question is also whether a browser will start. */
		if (program == RENDER || ((option->programs & program) && option->type == TEXT)) {
			stages_run(&plan, -1, &silent);
			break;
		}
	}
	const Stage *stage = plan.stages.at; /* the only one */
	if (stage_failed(stage))
		_Exit(stage_status(stage) == EXIT_USAGE ? EXIT_USAGE : EXIT_FAILURE);
	plan_free(&plan);
	/* Until the crawl begins, there is nothing to finish. */
	signal(SIGINT, SIG_DFL);
	signal(SIGTERM, SIG_DFL);
}

static void check_extraction(const Options *given, const Options *options)
{
	bool trial = opt_has(given, OPT_TRY), again = opt_has(given, OPT_EXTRACT_AGAIN);
	if (trial && !given->operands.n)
		die_usage("--try needs the URL of a page");
	if (trial && (again || opt_has(given, OPT_DRY_RUN)))
		die_usage("--try cannot go with --%s", again ? "extract-again" : "dry-run");
	if ((trial || again) && opt_has(options, OPT_DRAIN))
		die_usage("--drain extracts nothing, so it cannot go with --%s",
			  trial ? "try" : "extract-again");
	if (again && opt_is(options, OPT_BODIES, "none"))
		die_usage("--extract-again needs stored bodies, and this run has --bodies none; "
			  "to fetch the pages again, use --again");
	if (!opt_has(options, OPT_FILTER) && !trial &&
	    !(handlers_check(options, OPT_TO) &&
	      (!opt_has(options, OPT_ON) || handlers_check(options, OPT_HANDLER))))
		die_usage("%s", failure());
}

static void check_options(const Options *given, const Options *options)
{
	check_extraction(given, options);
	if (opt_has(options, OPT_DRAIN) && opt_is(options, OPT_BODIES, "none"))
		die_usage(
			"--drain needs bodies to extract later, so it cannot go with --bodies none");
	for (size_t i = 0; i < given->given.n; i++) {
		const Option *option = &option_table[given->given.at[i].id];
		if (opt_has(given, OPT_FILTER) && (option->programs & EXTRACT) &&
		    !(option->programs & SEED) && !option->variable)
			die_usage("--filter replaces swim-extract, so --%s would do nothing",
				  option->name);
		if ((option->traits & SECRET) && strchr(given->given.at[i].value, '\n'))
			die_usage("--%s cannot hold a line break", option->name);
	}
}

static void say_finished(State *state, const Options *given, const Counts *counts)
{
	Freshness freshness;
	must(freshness_read(state, &freshness));
	Buf more = {0};
	if (freshness.ended) {
		buf_add(&more, S("; that was at "));
		clock_format(&more, freshness.ended);
	}
	buf_add(&more, S("; to crawl it again, add --again"));
	ending_say_counts("already finished", given, counts, buf_cstr(&more));
	buf_free(&more);
	buf_free(&freshness.loss);
}

/* Returns the exit status. `resumed` is false for a first crawl, and for a new pass. */
static int run(State *state, const Options *given, const Options *options, bool resumed)
{
	Millis began = clock_steady();
	Summary summary;
	must(tidy_restart(state, CRAWL_RESTARTED) && state_summary(state, 0, &summary));
	Counts before = summary.counts;
	bool idle = !counts_left(&before) && !opt_has(given, OPT_EXTRACT_AGAIN) &&
		    (!summary.unprocessed || opt_has(options, OPT_DRAIN));
	if (resumed && idle)
		say_finished(state, given, &before);
	else if (resumed)
		ending_say_counts("resuming", given, &before, "");
	summary_free(&summary);

	int status = idle ? EXIT_SUCCESS : crawl(state, options);
	Freshness freshness;
	must((status == EXIT_FAILURE || pass_judge_again(state)) &&
	     freshness_read(state, &freshness) && state_summary(state, WAITS_SHOWN, &summary));
	if (status == EXIT_AGAIN && !counts_left(&summary.counts) && !summary.untried)
		status = EXIT_SUCCESS;
	bool failed = status == EXIT_FAILURE;
	bool no_answer = status == EXIT_AGAIN && summary.network_down && !summary.any_answer &&
			 !stop_asked();
	if ((status == EXIT_SUCCESS || no_answer) &&
	    !seeds_check(state, given, summary.counts.ok || summary.untried, freshness.pass > 1))
		status = EXIT_FAILURE;
	if (status == EXIT_SUCCESS &&
	    ((summary.unprocessed && opt_has(given, OPT_FAIL_UNPROCESSED)) ||
	     (freshness.loss.n && !idle)))
		status = EXIT_FAILURE;
	if (!idle)
		ending_say(
			state, options,
			&(Ending){&summary, &before, &freshness, clock_steady() - began, failed});
	figures_say_loss(&freshness);
	buf_free(&freshness.loss);
	summary_free(&summary);
	return status;
}

static void add_implied_options(Options *given)
{
	static const OptionId of_browser[] = {OPT_RENDER_MATCH, OPT_WAIT_FOR,      OPT_SCROLL,
					      OPT_CLICK,        OPT_CLICKS,        OPT_EVAL,
					      OPT_CAPTURE,      OPT_STORAGE_STATE, OPT_SCREENSHOTS};
	bool renders = opt_has(given, OPT_RENDER);
	for (size_t i = 0; !renders && i < COUNT(of_browser); i++)
		renders = opt_has(given, of_browser[i]) && options_add(given, OPT_RENDER, S(""));
	if (opt_has(given, OPT_CHECK_EXTERNAL) && !opt_has(given, OPT_FILTER))
		options_add(given, OPT_CANONICALS, S(""));
	if (renders && !opt_has(given, OPT_HASH_ROUTES))
		options_add(given, OPT_HASH_ROUTES, S(""));
}

int main(int argc, char **argv)
{
	Options *given = cli_start(SWIM, argc, argv, "[URL...]",
				   "Crawl from these URLs to the end. The same command resumes.");
	Options spelled = {0}, stored = {0};
	resume_take_logins(given, &spelled);
	add_implied_options(given);
	if (!settings_check(given))
		die_usage("%s", failure());
	bool dry = opt_has(given, OPT_DRY_RUN);
	if (!given->operands.n && !dry && access(state_path(given), F_OK) != 0)
		die_usage("give a URL to crawl: there is no %s to resume", state_path(given));

	/* If this fails for another reason than a new file or run, it fails again below. */
	State *state = tidy_open(given, STATE_PEEK);
	if (state) {
		must(state_settings(state, &stored));
		state_close(state);
	}
	if (!opt_has(given, OPT_TRY))
		resume_check_needed(&stored, given);
	resume_authorise(&stored, given, NULL);
	Options options = resume_options(&stored, given);
	check_options(given, &options);

	int status = EXIT_SUCCESS;
	if (dry) {
		print_pipeline(given, &options);
	} else if (opt_has(given, OPT_TRY)) {
		try_options(&options, EXTRACT);
		status = trial_run(given, &options);
	} else {
		try_options(&options, opt_has(&options, OPT_RENDER) ? RENDER : FETCH);
		try_options(&options, EXTRACT);
		must((state = tidy_open(given, given->operands.n ? STATE_CREATE : STATE_WRITE)));
		bool existed = seed_on_origin(state, S(""));
		seeds_announce(state, given);
		must(settings_store(state, given));
		bool new_pass = false;
		must(!opt_has(given, OPT_AGAIN) || pass_begin(state, given, &new_pass));
		SeedCounts seeds = seed_operands(state, given);
		if (!seeds.added && !seeds.known && (seeds.refused || !existed))
			die("there is no URL to crawl");
		seeds_retry(state, given);
		if (!opt_has(given, OPT_EXTRACT_AGAIN) && !new_pass)
			resume_note_new_rules(&stored, &options, state);
		if (resume_authorise(&stored, given, state)) {
			must(settings_store(state, given));
			options_free(&options);
			options = resume_options(&stored, given);
		}
		status = run(state, given, &options, existed && !new_pass);
		status = seeds.refused && !status ? EXIT_FAILURE : status;
		state_close(state);
	}
	options_free(&options);
	options_free(&stored);
	options_free(&spelled);
	return status;
}
