/* swim-status: says how a run stands. */
#include "base/json.h"
#include "common/cli.h"
#include "common/figures.h"
#include "frontier/tidy.h"
#include "status/pass_list.h"
#include "status/verdict.h"

#include <unistd.h>

enum { SITES_IN_TEXT = 10, SITES_IN_JSON = 100 };

static void print_text(Buf *out, const Summary *summary)
{
	const Counts *counts = &summary->counts;
	for (int i = 0; i < STATE_COUNT; i++)
		buf_printf(out, "%-12s%lld\n", state_names[i], (long long)counts->urls[i]);
	if (summary->unprocessed)
		buf_printf(out, "unprocessed %lld\n", (long long)summary->unprocessed);
	buf_add(out, S("received    "));
	figures_add_bytes(out, counts->bytes);
	buf_printf(out, "\nrate        %.1f pages/s\n", summary->rate);

	for (size_t i = 0; i < summary->statuses.n; i++)
		buf_printf(out, "%sstatus %-5d%lld\n", i ? "" : "\n",
			   summary->statuses.at[i].status, (long long)summary->statuses.at[i].urls);
	if (summary->sites.n)
		buf_add(out, S("\n  pending   running      done    failed   skipped  host\n"));
	for (size_t i = 0; i < summary->sites.n; i++) {
		for (int state = 0; state < STATE_COUNT; state++)
			buf_printf(out, "%9lld ", (long long)summary->sites.at[i].urls[state]);
		buf_printf(out, " %s\n", summary->sites.at[i].origin);
	}
	for (size_t i = 0; i < summary->waiting.n; i++) {
		buf_add(out, i ? S("") : S("\n"));
		figures_add_wait(out, &summary->waiting.at[i]);
		buf_addc(out, '\n');
	}
	figures_add_outages(out, summary);
}

static void add_json_counts(Buf *out, const int64_t *urls)
{
	for (int i = 0; i < STATE_COUNT; i++)
		buf_printf(out, ",\"%s\":%lld", state_names[i], (long long)urls[i]);
}

static void add_json_sites(Buf *out, const char *key, const SiteCounts *sites)
{
	buf_printf(out, ",\"%s\":[", key);
	for (size_t i = 0; i < sites->n; i++) {
		const SiteCount *site = &sites->at[i];
		buf_printf(out, "%s{\"origin\":", i ? "," : "");
		json_add_string(out, str_of(site->origin));
		add_json_counts(out, site->urls);
		if (site->until) {
			buf_add(out, S(",\"until\":\""));
			clock_format(out, site->until + SECOND);
			buf_add(out, S("\",\"reason\":"));
			json_add_string(out, str_of(site->reason));
		}
		if (site->down) {
			buf_add(out, S(",\"since\":\""));
			clock_format(out, site->down);
			buf_addc(out, '"');
		}
		buf_addc(out, '}');
	}
	buf_addc(out, ']');
}

static void print_json(Buf *out, const char *run, const Summary *summary)
{
	const Counts *counts = &summary->counts;
	buf_add(out, S("{\"run\":"));
	json_add_string(out, str_of(run));
	buf_printf(out, ",\"finished\":%s", counts_left(counts) ? "false" : "true");
	add_json_counts(out, counts->urls);
	buf_printf(out, ",\"unprocessed\":%lld,\"bytes\":%lld,\"rate\":%.1f,\"status\":{",
		   (long long)summary->unprocessed, (long long)counts->bytes, summary->rate);
	for (size_t i = 0; i < summary->statuses.n; i++)
		buf_printf(out, "%s\"%d\":%lld", i ? "," : "", summary->statuses.at[i].status,
			   (long long)summary->statuses.at[i].urls);
	buf_addc(out, '}');
	add_json_sites(out, "hosts", &summary->sites);
	add_json_sites(out, "waiting", &summary->waiting);
	add_json_sites(out, "down", &summary->down);
	buf_add(out, S("}\n"));
}

/* Returns whether the run is finished. */
static bool show(State *state, const Options *options)
{
	Summary summary = {0};
	bool json = opt_has(options, OPT_JSON);
	if (opt_has(options, OPT_QUIET)) {
		must(state_counts(state, &summary.counts));
		return !counts_left(&summary.counts);
	}
	must(state_summary(state, json ? SITES_IN_JSON : SITES_IN_TEXT, &summary));
	Buf out = {0};
	if (opt_has(options, OPT_WATCH) && !json)
		buf_add(&out, isatty(STDOUT_FILENO) ? S("\033[H\033[J") : S("\n"));
	if (json)
		print_json(&out, state_run_name(options), &summary);
	else
		print_text(&out, &summary);
	cli_finish(&out);
	if (!counts_left(&summary.counts))
		figures_say_if_failed(state);
	summary_free(&summary);
	return !counts_left(&summary.counts);
}

static int show_until_done(State *state, const Options *options)
{
	bool finished;
	while (!(finished = show(state, options)) && opt_has(options, OPT_WATCH))
		sleep(1);
	return finished || !opt_has(options, OPT_QUIET) ? EXIT_SUCCESS : EXIT_AGAIN;
}

int main(int argc, char **argv)
{
	const Options *options = cli_start(STATUS, argc, argv, "[URL...]",
					   "Count a run's URLs by state, status and host.");
	bool verdict = opt_has(options, OPT_VERDICT);
	if (verdict && (opt_has(options, OPT_JSON) || opt_has(options, OPT_WATCH)))
		die_usage("--verdict cannot go with --json or --watch");
	bool passes = opt_has(options, OPT_PASSES);
	if (passes && (verdict || opt_has(options, OPT_QUIET) || opt_has(options, OPT_WATCH)))
		die_usage("--passes cannot go with --verdict, --quiet or --watch");
	if (!verdict && options->operands.n)
		die_usage("unexpected argument '%s'", options->operands.at[0]);
	State *state = tidy_open(options, STATE_READ);
	must(state);
	int status = EXIT_SUCCESS;
	if (passes)
		pass_list_print(state, opt_has(options, OPT_JSON));
	else
		status = verdict ? verdict_give(state, options) : show_until_done(state, options);
	state_close(state);
	return status;
}
