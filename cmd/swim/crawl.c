#include "swim/crawl.h"

#include "common/cli.h"
#include "common/stop.h"
#include "query/freshness.h"
#include "swim/external.h"
#include "swim/stages.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

/* A bound, since a filter that drops its pages leaves them untried for ever. */
enum { HANDLER_ROUNDS = 100 };

typedef struct {
	State *state;
	const Options *options;
	Progress progress;
	Summary summary;
} Crawl;

static const Summary *look(Crawl *crawl)
{
	summary_free(&crawl->summary);
	must(state_summary(crawl->state, 0, &crawl->summary));
	return &crawl->summary;
}

static int result_of(const Plan *plan)
{
	if (!stages_report(plan))
		return EXIT_FAILURE;
	return stage_status(plan_stage(plan, SOURCE_STAGE)) || stop_asked() ? EXIT_AGAIN
									    : EXIT_SUCCESS;
}

/*
 * swim-extract fails if its command has failed on every page that it was given. Those may be just
 * the few that the command cannot read, which is no reason to stop if it has read others.
 */
static bool only_some_pages_failed(Crawl *crawl, const Plan *plan)
{
	const Stage *extractor = plan_stage(plan, EXTRACT_STAGE);
	if (!extractor || !extractor->program || stage_status(extractor) != EXIT_FAILURE)
		return false;
	bool any = false;
	must(freshness_any_extracted(crawl->state, &any));
	return any;
}

static int replay(Crawl *crawl)
{
	Plan plan = plan_replay(crawl->options, false);
	stages_run(&plan, -1, &crawl->progress);
	if (only_some_pages_failed(crawl, &plan) && !look(crawl)->untried)
		plan_stage(&plan, EXTRACT_STAGE)->status = plan_stage(&plan, SOURCE_STAGE)->status =
			0;
	int result = result_of(&plan);
	plan_free(&plan);
	return result;
}

/* A redirect has nothing to extract, and marking it again might queue its target. */
static int extract_again(Crawl *crawl)
{
	Plan plan = plan_replay(crawl->options, true);
	PUSH(plan_stage(&plan, SOURCE_STAGE)->words, str_dup(S("--status=2xx")));
	stages_run(&plan, -1, &crawl->progress);
	int result = result_of(&plan);
	plan_free(&plan);
	/* Pages that have gained a handler follow, and may give one to others in turn. */
	for (int round = 0;
	     round < HANDLER_ROUNDS && result == EXIT_SUCCESS && look(crawl)->untried; round++)
		result = replay(crawl);
	return result;
}

static int stream(Crawl *crawl)
{
	Plan plan = plan_crawl(crawl->options, NULL);
	stages_run(&plan, -1, &crawl->progress);
	if (only_some_pages_failed(crawl, &plan) && !counts_left(&look(crawl)->counts))
		plan_stage(&plan, EXTRACT_STAGE)->status = 0;
	int result = result_of(&plan);
	plan_free(&plan);
	return result;
}

/* Stores the pages that a dead filter held. Those that it had passed on are marked already. */
static void rescue(Crawl *crawl, int copy)
{
	Plan plan = {.options = crawl->options};
	plan_add(&plan, MARK, "--drain");
	plan_add_word(&plan, "--bodies=zstd");
	lseek(copy, 0, SEEK_SET);
	stages_run(&plan, copy, &crawl->progress);
	plan_free(&plan);

	if (!look(crawl)->unprocessed)
		return;
	report("the pages that the filter held are stored as unprocessed. Once it is mended, run "
	       "swim again, or replay them with:");
	plan_show_replay(crawl->options, false);
}

static int filter_round(Crawl *crawl)
{
	/* A file with no name, so that no kill leaves it behind. */
	FILE *file = tmpfile();
	if (!file)
		die("cannot make a temporary file: %s", strerror(errno));
	int copy = fileno(file);
	Buf tap = {0};
	buf_printf(&tap, "exec tee -p /dev/fd/%d", copy);
	Plan plan = plan_crawl(crawl->options, buf_cstr(&tap));
	stages_run(&plan, -1, &crawl->progress);

	Stage *filter = plan_stage(&plan, EXTRACT_STAGE);
	const Stage *mark = plan_stage(&plan, MARK_STAGE);
	bool empty = lseek(copy, 0, SEEK_END) == 0;
	if (empty && !filter->early) /* given nothing, grep says 1 */
		filter->status = 0;
	int result = result_of(&plan);
	if (result == EXIT_SUCCESS && !empty && stage_status(mark) == EXIT_EMPTY) {
		report("the filter passed on no page: it must print each record that it reads");
		result = EXIT_FAILURE;
	}
	if (result == EXIT_FAILURE && !empty && (stage_failed(filter) || !stage_failed(mark)))
		rescue(crawl, copy);
	fclose(file);
	buf_free(&tap);
	plan_free(&plan);
	return result;
}

int crawl(State *state, const Options *options)
{
	Crawl crawl = {state,
		       options,
		       progress_start(opt_has(options, OPT_TERSE) ? NULL : state),
		       {.rate = 0}};
	bool expand = !opt_has(options, OPT_DRAIN), retried = false;
	Millis began = clock_now();
	int result = opt_has(options, OPT_EXTRACT_AGAIN)   ? extract_again(&crawl)
		     : expand && look(&crawl)->unprocessed ? replay(&crawl)
							   : EXIT_SUCCESS;
	while (result == EXIT_SUCCESS && counts_left(&look(&crawl)->counts)) {
		if (stop_asked())
			result = EXIT_AGAIN;
		else
			result = expand && opt_has(options, OPT_FILTER) ? filter_round(&crawl)
									: stream(&crawl);
		if (result == EXIT_SUCCESS && expand && look(&crawl)->untried)
			result = replay(&crawl);
		if (result == EXIT_SUCCESS && !retried && !counts_left(&look(&crawl)->counts))
			retried = external_retry(state, options, began);
	}
	summary_free(&crawl.summary);
	progress_free(&crawl.progress);
	return result;
}
