/* swim: runs the programs of a crawl, from seeding to the verdict. It never writes the database. */
#include "common/cli.h"
#include "common/whole_job.h"
#include "extract/handler.h"
#include "swim/runner.h"
#include "swim/trial.h"

#include <unistd.h>

/* Lets a stage refuse its options before the run remembers them. */
static void try_options(const Options *options, Program program)
{
	/* For swim-render, the question is also whether a browser will start. */
	bool may_refuse = program == RENDER;
	for (size_t i = 0; i < options->given.n; i++) {
		const Option *option = &option_table[options->given.at[i].id];
		may_refuse |= (option->programs & program) && option->type == TEXT;
	}
	Buf nothing = {0};
	if (may_refuse)
		stage_apply(stage_of(program, options, NULL), &nothing);
	buf_free(&nothing);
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
		OptionId id = given->given.at[i].id;
		const Option *option = &option_table[id];
		/* Two of swim-extract's options also tell the crawl what to do with a filter's
		 * links. */
		if (opt_has(given, OPT_FILTER) && (option->programs & EXTRACT) &&
		    id != OPT_PAGE_REQUISITES && id != OPT_HASH_ROUTES && !option->variable)
			die_usage("--filter replaces swim-extract, so --%s would do nothing",
				  option->name);
		if ((option->traits & SECRET) && strchr(given->given.at[i].value, '\n'))
			die_usage("--%s cannot hold a line break", option->name);
	}
}

static int crawl(const WholeJob *job, const Options *given)
{
	const Options *options = &job->options;
	bool dry = opt_has(given, OPT_DRY_RUN);
	if (!given->operands.n && !dry && access(state_path(given), F_OK) != 0)
		die_usage("give a URL to crawl: there is no %s to resume", state_path(given));
	whole_job_check_needed(job, given);
	try_options(options, EXTRACT);
	if (!dry)
		try_options(options, opt_has(options, OPT_RENDER) ? RENDER : FETCH);

	Plan plan = plan_make(job, given);
	int status = EXIT_SUCCESS;
	if (dry) {
		Buf script = {0};
		plan_print(&script, &plan);
		cli_finish(&script);
	} else {
		status = run_plan(&plan, options);
	}
	plan_free(&plan);
	return status;
}

int main(int argc, char **argv)
{
	Options *given = cli_start(SWIM, argc, argv, "[URL...]",
				   "Crawl from these URLs to the end. The same command resumes.");
	WholeJob job = whole_job_read(given);
	check_options(given, &job.options);
	if (opt_has(given, OPT_TRY))
		try_options(&job.options, EXTRACT);
	int status = opt_has(given, OPT_TRY) ? trial_run(given, &job.options) : crawl(&job, given);
	whole_job_free(&job);
	return status;
}
