/* swim-redo: queues URLs again. */
#include "common/cli.h"
#include "common/listing.h"
#include "frontier/redo.h"
#include "http/status.h"
#include "pass/pass.h"
#include "state/run.h"

enum { STEP = 4096 };

/* Fills in --state where it was left out. */
static void settle_states(Options *options)
{
	if (opt_has(options, OPT_DETACHED) && (options->operands.n || opt_has(options, OPT_STATE)))
		die_usage("--detached cannot go with URLs or --state");
	if (options->operands.n)
		return;
	if (opt_has(options, OPT_DETACHED))
		options_add(options, OPT_STATE, S("running"));
	else if (!opt_has(options, OPT_STATE))
		options_add(options, OPT_STATE,
			    opt_with(options, SELECTS) ? S("done,failed,skipped") : S("failed"));
}

static bool may_select_done(const Options *options)
{
	Str statuses = opt_has(options, OPT_STATUS) ? opt_str(options, OPT_STATUS) : S("2xx");
	bool listed = false;
	for (int status = 200; status < 400; status++)
		listed |= status_listed(statuses, status);
	return listed && str_listed(opt_str(options, OPT_STATE), ',', S("done"));
}

static void begin_fetch(State *state)
{
	state_begin(state, true);
	Run *run = run_current(state);
	if (run)
		pass_begin_unjudged(state, run, INT64_MAX);
	must(state_commit(state));
}

int main(int argc, char **argv)
{
	Options *options = cli_start(REDO, argc, argv, "[URL...]",
				     "Queue URLs again: those selected, or else all that failed.");
	settle_states(options);
	Listing listing = listing_start(options, 0, STATE_WRITE);
	/* Trying failures again belongs to the last fetch, so it must leave swim-diff's list whole.
	 */
	bool new_fetch = may_select_done(options);

	ARRAY(int64_t) requests = {0};
	int64_t queued = 0;
	for (bool more = true, begun = false; more; requests.n = 0) {
		const Row *row;
		while (requests.n < STEP && (row = listing_next(&listing))) {
			PUSH(requests, row->id);
			new_fetch |= str_eq(row->state, S("done"));
		}
		more = requests.n == STEP;
		rows_pause(listing.rows);
		if (new_fetch && !begun)
			begin_fetch(listing.state);
		begun = new_fetch;
		must(redo_requests(listing.state, requests.at, requests.n, &queued));
	}
	free(requests.at);
	report("%lld URL%s queued again", (long long)queued, queued == 1 ? "" : "s");
	return listing_finish(&listing) ? EXIT_SUCCESS : EXIT_FAILURE;
}
