/* Choosing jobs: sites first, by priority and then in turn, and then the best URLs of each. */
#include "next/lease.h"

#include "frontier/budget.h"
#include "next/take.h"
#include "pass/pass.h"
#include "state/lock.h"
#include "state/run.h"

/* A host's jobs go out this long before it is due; the fetcher waits the rest exactly. */
#define AHEAD SECOND
/* How much of a paced host's time a stream, and a round, takes on. */
#define STREAM_SPAN (4 * SECOND)
#define ROUND_SPAN (20 * SECOND)
enum { WIDEST_WINDOW = 4096, NARROWEST_WINDOW = 8, PACED_EXTRA = 16, ALL_WINDOWS = 4096 };

/* The sites of run ?1 that pipeline ?2 could add to: they want jobs and nobody else holds them. */
#define OPEN_SITES                                                                                 \
	"FROM site JOIN host ON host.id = site.host "                                              \
	"WHERE run = ?1 AND ready IS NOT NULL AND running <= refill AND (host.pipeline = ?2 OR "   \
	"NOT EXISTS (SELECT 1 FROM site twin WHERE twin.host = site.host AND twin.running)) "

typedef struct {
	State *state;
	Run *run;
	LeaseStyle style;
	int64_t room, jobs_out;
	Leased *out;
	bool old_only;
} Leaser;

/*
 * How many of a site's jobs should be out at once, when that many sites have or want some. Slow
 * sites keep theirs long, so none may take more than half of the room that is left.
 */
static int64_t window_of(const Leaser *leaser, const Site *site, int64_t sites)
{
	int64_t round = site->delay ? MAX(ROUND_SPAN / site->delay, 1) : INT32_MAX;
	if (leaser->style != LEASE_STREAM)
		return leaser->style == LEASE_ROUND ? round : INT32_MAX;
	int64_t window = site->delay ? STREAM_SPAN / site->delay + PACED_EXTRA : WIDEST_WINDOW;
	int64_t half = site->running + (STREAM_JOBS - leaser->jobs_out) / 2;
	window = MIN(window, MAX(MIN(ALL_WINDOWS / sites, half), NARROWEST_WINDOW));
	return MIN(MIN(window, round), WIDEST_WINDOW);
}

/* Takes a site's share, then notes what it has left and sends it to the back of the line. */
static void visit(Leaser *leaser, const Site *site, int64_t share, int64_t sites)
{
	Db *db = &leaser->state->db;
	Millis now = leaser->state->now;
	int64_t window = window_of(leaser, site, sites);
	db_run(db,
	       "UPDATE request SET due = 0 WHERE state = 'pending' AND site = ? AND due BETWEEN 1 AND ?",
	       Int(site->id), Int(now));
	Millis next = MAX(now, site->due - AHEAD);
	int64_t budget = budget_of_host(leaser->state, leaser->run, site->host);
	next = budget ? next : MAX(next, now + SHORT_WAIT);
	int64_t taken = next > now ? 0
				   : take_jobs(leaser->state, leaser->run, site,
					       MIN(MIN(share, budget), window - site->running),
					       leaser->out, &next);
	leaser->room -= taken;
	leaser->jobs_out += taken;
	db_run(db,
	       "UPDATE site SET refill = ?3, (ready, priority) = (SELECT max(due, ?2), priority FROM ("
	       "SELECT due, priority FROM request WHERE state = 'pending' AND site = ?1 "
	       "ORDER BY due, times_lost, priority DESC LIMIT 1) UNION ALL SELECT NULL, 0) WHERE id = ?1",
	       Int(site->id), Int(next),
	       Int(site->by_depth                  ? 0
		   : leaser->style == LEASE_STREAM ? window / 2
						   : window - 1));
}

/* Visits the sites that are due and share the top priority. Returns whether there were any. */
static bool visit_sites(Leaser *leaser)
{
	Db *db = &leaser->state->db;
	ARRAY(Site) sites = {0};
	/* A budget goes to the nearest URLs, and to the same ones each night, however answers are
	 * timed. */
	bool by_depth = budget_is_set(leaser->run) && leaser->style != LEASE_EXACT;
	counts_write(&leaser->state->counts, db);
	sqlite3_stmt *row = db_query(
		db,
		"SELECT site.id, host, running, priority, due, coalesce(delay, -1), name " OPEN_SITES
		"AND ready <= ?3 ORDER BY priority DESC, ready",
		Int(leaser->run->id), Int(leaser->state->pipeline), Int(leaser->state->now));
	while ((int64_t)sites.n < leaser->room && db_row(db, row)) {
		Site site = {column_int(row, 0), column_int(row, 1), column_int(row, 2),
			     column_int(row, 3), column_int(row, 4), column_int(row, 5),
			     by_depth,           leaser->old_only};
		if (sites.n && site.priority < sites.at[0].priority)
			break;
		if (site.delay < 0)
			site.delay = run_host_delay(leaser->run, column_str(row, 6));
		PUSH(sites, site);
	}
	db_done(row);
	int64_t busy = db_int(
		db, "SELECT count(*) FROM (SELECT 1 FROM site WHERE run = ? AND running LIMIT ?)",
		Int(leaser->run->id), Int(ALL_WINDOWS / NARROWEST_WINDOW));
	for (size_t i = 0; i < sites.n; i++)
		busy += !sites.at[i].running;
	for (size_t i = 0; i < sites.n; i++)
		visit(leaser, &sites.at[i], leaser->room / (int64_t)(sites.n - i), busy);
	free(sites.at);
	return sites.n > 0;
}

/* Whether some site is still at the pages of the last pass, which come first in the run's budget.
 */
static bool old_pages_come_next(State *state, const Run *run)
{
	counts_write(&state->counts, &state->db);
	return db_int(
		&state->db,
		"SELECT 1 FROM request INDEXED BY request_lease WHERE pipeline IS NOT NULL AND run = ?1 AND old_page "
		"UNION ALL SELECT 1 FROM site WHERE run = ?1 AND ready <= ?2 AND (SELECT old_page FROM request "
		"WHERE state = 'pending' AND site = site.id AND due = 0 "
		"ORDER BY times_lost, priority DESC, depth, old_page IS NULL)",
		Int(run->id), Int(state->now + AHEAD));
}

static int64_t lease(State *state, Run *run, LeaseStyle style, int64_t limit, Leased *out)
{
	Db *db = &state->db;
	int64_t budget = opt_has(&run->settings, OPT_MAX_PAGES) ? budget_apply(state, run) : 0;
	limit = budget > 0 ? MIN(limit, budget) : limit;
	Leaser leaser = {state,
			 run,
			 style,
			 limit,
			 lease_count_out(state),
			 out,
			 budget > 0 && run->previous && style != LEASE_EXACT &&
				 old_pages_come_next(state, run)};
	while (leaser.room > 0 && !db->failed && visit_sites(&leaser))
		continue;
	/* Leasing may have failed or skipped the last URLs. */
	Frontier frontier = {.state = state};
	pass_advance(&frontier, run);
	frontier_free(&frontier);
	return limit - leaser.room;
}

static void look_out(State *state, const Run *run, Outlook *outlook)
{
	Db *db = &state->db;
	SqlValue id = Int(run->id), self = Int(state->pipeline);
	counts_write(&state->counts, db);
	outlook->out = lease_count_out(state);
	outlook->remains = db_int(
		db, "SELECT total(n) FROM tally WHERE run = ? AND state IN ('pending', 'running')",
		id);
	if (outlook->more)
		return;
	outlook->next_due = db_int(db, "SELECT ready " OPEN_SITES "AND ready <= ?3 LIMIT 1", id,
				   self, Int(state->now));
	if (!outlook->next_due)
		outlook->next_due = db_int(db, "SELECT min(ready) " OPEN_SITES, id, self);

	outlook->outage = db_int(db, "SELECT 1 FROM health WHERE run = ? AND down", id) != 0;

	/* Another run's jobs count too: they may hold a host that this run waits for. */
	outlook->others = false;
	sqlite3_stmt *row = db_query(db,
				     "SELECT expires, id FROM pipeline p WHERE id != ? AND "
				     "EXISTS (SELECT 1 FROM request WHERE pipeline = p.id)",
				     self);
	while (db_row(db, row)) {
		Millis expires = column_int(row, 0);
		outlook->others |= !expires;
		if (!expires)
			outlook->holder = lock_holder(state->lock, column_int(row, 1));
		if (expires && (!outlook->next_due || expires < outlook->next_due))
			outlook->next_due = expires;
	}
}

/* The lock is taken before the row can be seen, so nobody finds the pipeline dead. */
static void join(State *state)
{
	state->pipeline = db_insert(&state->db, "INSERT INTO pipeline DEFAULT VALUES");
	if (!state->db.failed && !lock_hold(state->lock, state->file, state->pipeline))
		state->aborted = true;
}

bool lease_jobs(State *state, LeaseStyle style, int64_t limit, Leased *out, Outlook *outlook)
{
	*outlook = (Outlook){.more = limit == 0};
	if (!tidy_up(state))
		return false;

	/* Most calls find nothing to do, and a look costs swim-mark less than a write would. */
	state_begin(state, false);
	Run *run = run_current(state);
	if (run)
		look_out(state, run, outlook);
	bool due = outlook->next_due && outlook->next_due <= state->now;
	if (!state_commit(state))
		return false;
	if (!run || !limit || (!due && state->pipeline && !opt_has(&run->settings, OPT_MAX_PAGES)))
		return true;

	state_begin(state, true);
	if (!state->pipeline)
		join(state);
	if ((run = run_current(state))) {
		outlook->leased = lease(state, run, style, limit, out);
		outlook->more = outlook->leased == limit;
		look_out(state, run, outlook);
	}
	return state_commit(state);
}

int64_t lease_count_out(State *state)
{
	/* Usually there is no other pipeline, and then nothing is counted. */
	int64_t count = db_int(
		&state->db,
		"SELECT (SELECT total(n) FROM tally WHERE state = 'running') - "
		"(SELECT count(*) FROM pipeline p CROSS JOIN request ON pipeline = p.id WHERE p.id != ?)",
		Int(state->pipeline));
	return state_ok(state) && state_check_file(state) ? count : -1;
}

bool lease_end(State *state, JobsFate fate)
{
	if (!state->pipeline)
		return true;
	state_begin(state, true);
	tidy_end_pipeline(state, state->pipeline, fate);
	state->pipeline = 0;
	return state_commit(state);
}

bool lease_detach(State *state, Millis duration)
{
	state_begin(state, true);
	db_run(&state->db, "UPDATE pipeline SET expires = ?2 WHERE id = ?1", Int(state->pipeline),
	       Int(state->now + duration));
	return state_commit(state);
}

bool lease_leave_waiting_sites(State *state, bool *left)
{
	state_begin(state, true);
	Run *run = run_current(state);
	*left = run && pass_leave_waiting_sites(state, run);
	return state_commit(state);
}

bool lease_refetch(State *state, int64_t request)
{
	state_begin(state, true);
	db_run(&state->db, "UPDATE request SET times_lost = ? WHERE id = ?", Int(MOST_TIMES_LOST),
	       Int(request));
	request_hand_back(state, request, 0, S(""));
	return state_commit(state);
}
