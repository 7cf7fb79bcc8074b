#include "frontier/pass.h"

#include "frontier/loss.h"
#include "frontier/redo.h"
#include "frontier/stored_links.h"
#include "frontier/tidy.h"
#include "health/health.h"
#include "state/run.h"

/* How long another site that was down gets to come back, before its links are called broken. */
#define EXTERNAL_PAUSE (8 * SECOND)

bool pass_check(const Options *given)
{
	return !opt_with(given, OF_NEW_PASS) || opt_has(given, OPT_AGAIN) ||
	       fail("--%s is about a new pass, so it needs --again", opt_with(given, OF_NEW_PASS));
}

static bool has_failed(State *state, const Run *run)
{
	return db_int(&state->db, "SELECT loss IS NOT NULL FROM run WHERE id = ?", Int(run->id));
}

void pass_keep_as_previous(State *state, const Run *run, int64_t last)
{
	db_run(&state->db,
	       "UPDATE request AS r SET previous_failure = iif(" NO_LASTING_ANSWER ", reason, "
	       "iif(state IN ('pending', 'running'), previous_failure, NULL)), (previous, previous_extraction) = "
	       "(SELECT id, extraction FROM response WHERE id = r.response AND settled) WHERE" IN_PASS
	       "AND coalesce(response, 0) <= ?2",
	       Int(run->id), Int(last));
	db_run(&state->db, "UPDATE run SET baseline = 1 WHERE id = ?", Int(run->id));
}

/* Nothing of a pass that failed is built on: neither its pages nor their validators. */
static void restore_previous(State *state, const Run *run)
{
	Db *db = &state->db;
	db_run(db,
	       "UPDATE response SET extraction = r.previous_extraction FROM request r WHERE" IN_PASS
	       "AND response.id = r.previous",
	       Int(run->id));
	db_run(db,
	       "UPDATE request AS r SET response = previous, confirmed = NULL WHERE" IN_PASS
	       "AND response IS NOT previous",
	       Int(run->id));
}

/* Forgets the scope, how each site failed, and its robots.txt, which may all have changed. */
static void forget_sites(State *state, const Run *run)
{
	Db *db = &state->db;
	db_run(db, "DELETE FROM root WHERE run = ?", Int(run->id));
	db_run(db, "UPDATE site SET failures = 0 WHERE run = ? AND failures > 0", Int(run->id));
	/* The last value of a key counts. The sitemaps stay known, for a seed that is not
	 * requested. */
	db_run(db,
	       "UPDATE robots SET meta = meta || '&expires=0' WHERE meta NOT LIKE '%&expires=0' AND origin IN "
	       "(SELECT origin FROM site WHERE run = ?)",
	       Int(run->id));
}

static void reach_seeds(State *state, Run *run)
{
	Frontier frontier = {.state = state};
	for (int64_t id = 0;
	     (id = db_int(
		      &state->db,
		      "SELECT id FROM request WHERE run = ? AND in_pass AND id > ? AND seed AND parent IS NULL ORDER BY id",
		      Int(run->id), Int(id)));)
		stored_links_reach_seed(&frontier, run, id);
	frontier_settle(&frontier);
	frontier_free(&frontier);
}

/* If the pass before has only now ended, its changes are yet to be listed. */
static void begin(State *state, Run *run, bool just_ended)
{
	Db *db = &state->db;
	if (has_failed(state, run))
		restore_previous(state, run);
	else if (!just_ended)
		pass_keep_as_previous(state, run, INT64_MAX);
	db_run(db,
	       "UPDATE request SET in_pass = NULL WHERE run = ? AND in_pass AND reason = 'unlinked' "
	       "AND previous IS NULL AND previous_failure IS NULL",
	       Int(run->id));
	request_drop_held(state);
	health_restart(state, run, CRAWL_RESTARTED);
	request_unreach_all(state, run);
	forget_sites(state, run);
	/* The new version empties the cache of known links in a swim-mark that is still at work. */
	db_run(db,
	       "UPDATE run SET pass = pass + 1, began = ?2, ended = NULL, loss = NULL, version = version + 1 WHERE id = ?1",
	       Int(run->id), Int(state->now));
	if (run_current(state))
		reach_seeds(state, run);
}

static SqlValue time_ago(const State *state, const Options *given, OptionId age)
{
	return Id(opt_has(given, age) ? MAX(state->now - opt_int(given, age), 1) : 0);
}

static void advance_alone(State *state, Run *run)
{
	Frontier frontier = {.state = state};
	pass_advance(&frontier, run);
	frontier_free(&frontier);
}

bool pass_begin(State *state, const Options *given, bool *begun)
{
	Db *db = &state->db;
	if (!tidy_up(state))
		return false;
	state_begin(state, true);
	Run *run = run_current(state);
	bool unfinished = run && run->began && !run->ended;
	if (run && !run->ended)
		advance_alone(state, run);
	*begun = run && run->ended && !counts_of(&state->counts, db, run->id, RUNNING);
	if (run)
		db_run(db,
		       "UPDATE run SET refetch = ?2, recent = ?3, recent_external = ?4 WHERE id = ?1",
		       Int(run->id), Id(opt_has(given, OPT_REFETCH)),
		       time_ago(state, given, OPT_KEEP_FOR),
		       time_ago(state, given, OPT_KEEP_EXTERNAL_FOR));
	if (*begun)
		begin(state, run, unfinished);
	return state_commit(state);
}

bool pass_begin_redo(State *state)
{
	state_begin(state, true);
	Run *run = run_current(state);
	if (run && !run->ended)
		advance_alone(state, run);
	bool failed = run && has_failed(state, run);
	if (run && run->ended && !failed)
		pass_keep_as_previous(state, run, INT64_MAX);
	if (run && run->ended)
		db_run(&state->db,
		       "UPDATE run SET ended = NULL, began = iif(?2, began, NULL) WHERE id = ?1",
		       Int(run->id), Int(failed));
	return state_commit(state);
}

static void judge(State *state, const Run *run)
{
	Buf why = {0};
	loss_describe(state, run, &why);
	db_run(&state->db, "UPDATE run SET loss = ?2 WHERE id = ?1", Int(run->id),
	       Text(buf_str(&why)));
	buf_free(&why);
}

bool pass_judge_again(State *state)
{
	state_begin(state, true);
	Run *run = run_current(state);
	if (run && !run->ended)
		advance_alone(state, run);
	else if (run && run->began && has_failed(state, run))
		judge(state, run);
	return state_commit(state);
}

/* Returns whether there were any. A 429 is left alone: asking again would only add to the load. */
static bool retry_externals(State *state, const Run *run)
{
	Db *db = &state->db;
	if (!opt_has(&run->settings, OPT_CHECK_EXTERNAL) ||
	    opt_int(&run->settings, OPT_TRIES) == 1 ||
	    !db_run(db,
		    "UPDATE run SET externals_retried = 1 WHERE id = ? AND externals_retried IS NULL",
		    Int(run->id)))
		return false;
	Ids failed = db_ids(
		db,
		db_query(
			db,
			"SELECT id FROM request r WHERE" IN_PASS
			"AND checking AND state = 'failed' "
			"AND updated >= (SELECT coalesce(seeded, 0) FROM run WHERE id = ?1) "
			"AND reason != 'host-down' AND (of_network(reason) OR status = 408 OR status / 100 = 5)",
			Int(run->id)));
	for (size_t i = 0; i < failed.n; i++) {
		Millis due =
			db_int(db, "SELECT updated FROM request WHERE id = ?", Int(failed.at[i])) +
			clock_scaled(EXTERNAL_PAUSE);
		redo_request(state, failed.at[i]);
		request_hand_back(state, failed.at[i], due, S(""));
	}
	if (failed.n)
		report("trying %zu external URL%s again, in case the host was down for a moment",
		       failed.n, failed.n == 1 ? "" : "s");
	free(failed.at);
	return failed.n;
}

bool pass_advance(Frontier *frontier, Run *run)
{
	State *state = frontier->state;
	Db *db = &state->db;
	SqlValue id = Int(run->id);
	stored_links_follow(frontier, run);
	counts_write(&state->counts, db);
	/* A run that has only just been made has no pass to end. */
	if (!db_int(db,
		    "SELECT total(n) > 0 AND NOT total(n * (state IN ('pending', 'running'))) FROM tally WHERE run = ?",
		    id) ||
	    retry_externals(state, run) || run->ended ||
	    db_int(db,
		   "SELECT 1 FROM request WHERE run = ? AND unprocessed IS NOT NULL AND unprocessed IN ('drain', 'new-rules')",
		   id))
		return true;
	run->ended = state->now;
	db_run(db,
	       "UPDATE run SET ended = ?2, refetch = NULL, recent = NULL, recent_external = NULL WHERE id = ?1",
	       id, Int(run->ended));
	if (run->began) {
		request_unlink_all(state, run);
		judge(state, run);
	}
	return !has_failed(state, run);
}
