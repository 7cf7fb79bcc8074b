#include "diff/sides.h"

#include "common/cli.h"
#include "common/figures.h"

/* Opens a run, the one of --run if `name` is NULL. */
static Listing open_run(Options *options, const char *name, OpenMode access, Comparison by)
{
	if (name && !options_add(options, OPT_RUN, str_of(name)))
		die_usage("%s", failure());
	Listing run = listing_start(options, options->operands.n, access);
	Options settings = {0};
	must(state_settings(run.state, &settings));
	if (by != BY_ITEMS && opt_is(&settings, OPT_BODIES, "none"))
		die("the run '%s' has --bodies none, so it has no %s to compare; try --compare items",
		    state_run_name(options), by == BY_TEXT ? "text" : "bytes");
	options_free(&settings);
	return run;
}

/* Chooses the pass that the option names, or keeps the present one. Says whether it is finished. */
static bool choose_pass(Listing *run, const Options *options, OptionId when, Kept needed)
{
	if (opt_has(options, when)) {
		listing_choose_named(run, options, when, needed);
		return run->pass->ended;
	}
	Counts counts;
	Freshness freshness;
	must(state_counts(run->state, &counts) && freshness_read(run->state, &freshness));
	figures_say_loss(&freshness);
	/* The changes of a pass are listed once, when it has ended well. */
	if (!options->operands.n && freshness.loss.n)
		die("no changes are listed until a pass ends well");
	if (!options->operands.n && freshness.unfinished)
		die("the pass is not finished, so no changes are listed yet; swim goes on with it");
	buf_free(&freshness.loss);
	if (counts_left(&counts))
		report("the run '%s' is not finished, so this list may change; URLs left: %lld",
		       state_run_name(options), (long long)counts_left(&counts));
	return !counts_left(&counts);
}

static void open_passes(Sides *sides, Options *options, Comparison by, Kept needed)
{
	Listing *run = &sides->second;
	*run = open_run(options, NULL, STATE_READ, by);
	sides->finished = choose_pass(run, options, OPT_AT, needed);
	if (!sides->finished && opt_has(options, OPT_AT))
		die("the changes of a pass are listed only once it is finished");
	if (!opt_has(options, OPT_SINCE) && !opt_has(options, OPT_AT) && !opt_has(options, OPT_MAP))
		return;
	const Pass *since = opt_has(options, OPT_SINCE)
				    ? listing_named_pass(run, options, OPT_SINCE, needed)
				    : listing_previous_pass(run, needed);
	if (!since)
		return;
	if (since > run->pass)
		die_usage("--since is pass %lld, which is after pass %lld of --at",
			  (long long)since->number, (long long)run->pass->number);
	if (since->loss && since != run->pass)
		report("pass %lld lost too much: %s", (long long)since->number, since->loss);
	listing_choose(run, run->pass, since);
	/* Pages that have moved are paired as those of two runs are. So is a pass with itself. */
	if ((sides->apart = opt_has(options, OPT_MAP) || since == run->pass)) {
		Listing *first = &sides->first;
		*first = open_run(options, NULL, STATE_PEEK, by);
		listing_choose(first, passes_numbered(&first->passes, since->number), NULL);
	}
}

void sides_open(Sides *sides, Options *options, Comparison by)
{
	*sides = (Sides){.apart = options->operands.n};
	Kept needed = by == BY_ITEMS ? KEPT_ITEMS : KEPT_ALL;
	if (!sides->apart) {
		open_passes(sides, options, by, needed);
		return;
	}
	sides->first = open_run(options, options->operands.at[0], STATE_READ, by);
	choose_pass(&sides->first, options, opt_has(options, OPT_SINCE) ? OPT_SINCE : OPT_AT,
		    needed);
	sides->second = open_run(options, options->operands.at[1], STATE_PEEK, by);
	sides->finished = choose_pass(&sides->second, options, OPT_AT, needed);
}
