#include "status/verdict.h"

#include "common/cli.h"
#include "common/figures.h"
#include "common/stage.h"
#include "http/status.h"
#include "query/redirects.h"
#include "record/meta.h"
#include "state/reasons.h"
#include "state/run.h"
#include "status/results.h"
#include "status/stale.h"

enum { WAITS_SHOWN = 5 };

typedef struct {
	Summary summary;
	Freshness freshness;
	bool any_extracted, nightly;
	/* Since the last swim-seed, if there was one: */
	Millis seeded;
	int64_t bytes, refused_seeds, lost_jobs;
	bool idle; /* nothing was to be done */
} Ending;

static void read_ending(State *state, const Run *run, Ending *ending)
{
	Db *db = &state->db;
	SqlValue id = Int(run->id);
	sqlite3_stmt *row = db_query(
		db,
		"SELECT seeded, bytes - coalesce(bytes_before, 0), refused_seeds, "
		"was_finished AND seeded > coalesce((SELECT fetched FROM response ORDER BY id DESC), 0) FROM run WHERE id = ?",
		id);
	while (db_row(db, row)) {
		ending->seeded = column_int(row, 0);
		ending->bytes = column_int(row, 1);
		ending->refused_seeds = column_int(row, 2);
		ending->idle = column_int(row, 3) && !counts_left(&ending->summary.counts);
	}
	if (ending->summary.counts.urls[PENDING])
		ending->lost_jobs =
			db_int(db,
			       "SELECT count(*) FROM request r WHERE" IN_PASS
			       "AND state = 'pending' AND reason = ?2 AND updated >= ?3",
			       id, Why(WHY_LOST), Int(ending->seeded));
	ending->nightly = run->judged;
	ending->any_extracted = db_int(
		db,
		"SELECT 1 FROM request r CROSS JOIN response p ON p.id = r.response WHERE" IN_PASS
		"AND state != 'skipped' AND NOT checking AND p.status / 100 = 2 AND unprocessed IS NULL",
		id);
}

/* Whether the seed has led to a page. If not, it says why. */
static bool check_seed(Rows *rows, const Row *seed, const Ending *ending)
{
	bool later_pass = ending->freshness.previous, nightly = ending->nightly;
	StoredPage page;
	const Row *row = redirects_end(rows, seed, &page, NULL);
	if (!row)
		return false;
	if (str_eq(row->state, S("done")) && (!status_redirects(row->status) || row->unprocessed.n))
		return true;
	/* A page that is watched for until it is published is reported on the first night only. */
	bool absent = later_pass && !row->failing && (page.status == 404 || page.status == 410);
	StoredPage earlier;
	if (absent && rows_earlier_page(rows, row, &earlier) && earlier.status == page.status)
		return true;
	/* The pass has gone on through a stale page, which is counted with its site. */
	if (later_pass && status_ok(page.status) && row->failing)
		return true;
	if (nightly && row->failing)
		return false;
	Buf scratch = {0};
	Str detail = meta_text(page.meta, "detail", &scratch);
	Str reason = row->reason.n ? row->reason : S("its redirects lead to no page");
	report("could not fetch %.*s: %.*s%s%.*s", FMT(row->url), FMT(reason), detail.n ? ": " : "",
	       FMT(detail));
	buf_free(&scratch);
	return absent;
}

/* With no URL given, any page will do, and only the run's first seed is reported. */
static bool check_seeds(State *state, const Options *given, const Ending *ending)
{
	Rows *rows = rows_open(state, &(Options){0});
	bool typed = false, fetched = false;
	for (size_t i = 0; i < given->operands.n; i++) {
		const Row *row = rows_find(rows, str_of(given->operands.at[i]));
		typed |= row != NULL;
		fetched |= check_seed(rows, row, ending);
	}
	if (!typed)
		fetched = ending->summary.counts.ok || ending->summary.untried ||
			  check_seed(rows, rows_next(rows), ending);
	must(rows_close(rows));
	return fetched;
}

static int exit_status(State *state, const Options *given, const Ending *ending)
{
	const Summary *summary = &ending->summary;
	bool extractor_broken = summary->unprocessed > summary->untried && !ending->any_extracted;
	if (ending->lost_jobs || extractor_broken)
		return EXIT_FAILURE;
	if (counts_left(&summary->counts)) {
		bool no_answer = summary->network_down && !summary->any_answer;
		return no_answer && !check_seeds(state, given, ending) ? EXIT_FAILURE : EXIT_AGAIN;
	}
	if (summary->untried && !opt_has(given, OPT_DRAIN))
		return EXIT_AGAIN;
	return !check_seeds(state, given, ending) || ending->refused_seeds ||
			       ending->freshness.loss.n ||
			       (summary->unprocessed && opt_has(given, OPT_FAIL_UNPROCESSED))
		       ? EXIT_FAILURE
		       : EXIT_SUCCESS;
}

static void say_counts(const Options *given, const Run *run, const Ending *ending)
{
	const Counts *counts = &ending->summary.counts;
	Buf more = {0};
	buf_add(&more, S("; "));
	if (ending->idle) {
		buf_add(&more, S("that was at "));
		clock_format(&more, run->ended);
		buf_add(&more, S("; to crawl it again, add --again"));
	} else {
		figures_add_bytes(&more, ending->bytes);
	}
	Millis ended = run->ended > ending->seeded ? run->ended : clock_now();
	if (!ending->idle && ending->seeded)
		buf_printf(&more, " in %.1f s", (double)(ended - ending->seeded) / SECOND);
	figures_say_run(ending->idle          ? "already finished"
			: counts_left(counts) ? "stopped"
					      : "finished",
			given, counts, buf_cstr(&more));
	buf_free(&more);
}

/* Names the seeds and options that stay in the job, though its line does not have them. */
static void say_besides_line(State *state, const Run *run)
{
	Db *db = &state->db;
	Buf list = {0};
	if (!run->judged ||
	    !db_int(db, "SELECT 1 FROM request r WHERE" IN_PASS "AND in_line", Int(run->id)))
		return;
	for (size_t i = 0; i < run->settings.given.n; i++)
		if (!run->settings.given.at[i].in_line)
			shell_add_option(&list, &run->settings.given.at[i]);
	if (list.n)
		report("besides its line, the job has%s; --forget OPTION drops one",
		       buf_cstr(&list));
	sqlite3_stmt *row =
		db_query(db,
			 "SELECT count(*), min(url) FROM request r WHERE" IN_PASS
			 "AND seed AND parent IS NULL AND in_line IS NULL AND state != 'skipped'",
			 Int(run->id));
	while (db_row(db, row))
		if (column_int(row, 0))
			report("besides its line, the job has %lld seed%s, such as %.*s; to drop one, put it in the line for one pass",
			       (long long)column_int(row, 0), column_int(row, 0) == 1 ? "" : "s",
			       FMT(column_str(row, 1)));
	buf_free(&list);
}

static void say_note(State *state, const Run *run)
{
	sqlite3_stmt *row = db_query(
		&state->db, "SELECT note FROM pass WHERE run = ? AND number = ? AND note NOT NULL",
		Int(run->id), Int(run->pass));
	while (db_row(&state->db, row))
		report("%.*s", FMT(column_str(row, 0)));
}

static void say_trouble(const Ending *ending)
{
	const Summary *summary = &ending->summary;
	Buf lines = {0};
	for (size_t i = 0; i < summary->waiting.n; i++) {
		figures_add_wait(&lines, &summary->waiting.at[i]);
		buf_addc(&lines, '\n');
	}
	if (!ending->nightly || counts_left(&summary->counts))
		figures_add_outages(&lines, summary);
	for (Str rest = buf_str(&lines); rest.n;) {
		Str line = str_cut(&rest, '\n');
		report("%.*s", FMT(line));
	}
	buf_free(&lines);
	if (ending->refused_seeds)
		report("%lld of the seeds could not be read, and %s left out",
		       (long long)ending->refused_seeds,
		       ending->refused_seeds == 1 ? "was" : "were");
	if (summary->unprocessed)
		report("%lld stored but not extracted; swim-ls --unprocessed -o url,reason lists "
		       "them, and the next swim extracts them",
		       (long long)summary->unprocessed);
	if (ending->lost_jobs)
		report("%lld job%s did not come back: a stage has died, or drops records. A filter must print each record that it reads",
		       (long long)ending->lost_jobs, ending->lost_jobs == 1 ? "" : "s");
	if (counts_left(&summary->counts))
		report("to resume, run the same command again");
}

int verdict_give(State *state, const Options *given)
{
	Ending ending = {0};
	bool quiet = opt_has(given, OPT_QUIET);
	must(state_summary(state, WAITS_SHOWN, &ending.summary) &&
	     freshness_read(state, &ending.freshness));
	state_begin(state, false);
	const Run *run = run_current(state);
	must(run);
	read_ending(state, run, &ending);
	if (!quiet)
		say_counts(given, run, &ending);
	if (!ending.idle)
		results_say(state, run, &ending.summary.counts, quiet);
	if (!quiet)
		say_besides_line(state, run);
	if (!run->failed && ending.summary.counts.urls[FAILED])
		stale_say(state, run);
	say_note(state, run);
	must(state_commit(state));

	int status = exit_status(state, given, &ending);
	say_trouble(&ending);
	figures_say_loss(&ending.freshness);
	buf_free(&ending.freshness.loss);
	summary_free(&ending.summary);
	return status;
}
