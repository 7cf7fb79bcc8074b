#include "pass/pass.h"

#include "frontier/redo.h"
#include "frontier/settings.h"
#include "frontier/stored_links.h"
#include "health/health.h"
#include "pass/judge.h"
#include "pass/suspects.h"
#include "state/run.h"
#include "state/versions.h"

/* A pass that has stored nothing for this long is last night's, and --again does not go on. */
#define PASS_LIFE HOUR
/* How long another site that was down gets to come back, before its links are called broken. */
#define EXTERNAL_PAUSE (8 * SECOND)

#define THIS_PASS " WHERE run = ?1 AND number = (SELECT pass FROM run WHERE id = ?1)"
#define SET_JOB                                                                                    \
	"UPDATE pass SET seeds_dropped = (SELECT seeds_dropped FROM run WHERE id = ?1), job = "    \
	"(SELECT json_group_array(json_array(name, value)) FROM setting WHERE run = ?1)" THIS_PASS

static void record_counts(State *state, const Run *run)
{
	db_run(&state->db,
	       "UPDATE pass SET (pages, items, stale, broken) = "
	       "(SELECT pages, items, stale, broken FROM present_counts WHERE run = ?1)" THIS_PASS,
	       Int(run->id));
}

static void record(State *state, const Run *run, int64_t last)
{
	versions_record(state, run, last);
	record_counts(state, run);
	db_run(&state->db,
	       "UPDATE request AS r SET failing_since = iif(" NO_LASTING_ANSWER
	       ", coalesce(failing_since, ?2), NULL) WHERE" IN_PASS
	       "AND (state = 'failed' OR (failing_since AND state != 'pending'))",
	       Int(run->id), Int(run->began));
}

void pass_record(State *state, const Run *run)
{
	if (run->ended)
		record(state, run, INT64_MAX);
}

static void add_pass(State *state, Run *run, bool judged)
{
	Db *db = &state->db;
	db_run(db, "INSERT INTO pass (run, number, began, judged, previous) VALUES (?, ?, ?, ?, ?)",
	       Int(run->id), Int(run->pass + 1), Int(state->now), Int(judged),
	       Id(run->ended && !run->failed ? run->pass : run->previous));
	/* The new version empties the cache of known links in a swim-mark that is still at work. */
	db_run(db, "UPDATE run SET pass = pass + 1, version = version + ?2 WHERE id = ?1",
	       Int(run->id), Int(judged));
	db_run(db, "DELETE FROM suspect WHERE run = ?", Int(run->id));
	run_reload(state, run);
}

/* Forgets the scope, how each site failed, and its robots.txt, which may all have changed. */
static void forget_sites(State *state, const Run *run)
{
	Db *db = &state->db;
	db_run(db, "DELETE FROM root WHERE run = ?", Int(run->id));
	db_run(db,
	       "UPDATE site SET failures = 0, loss = NULL WHERE run = ? AND (failures OR loss NOT NULL)",
	       Int(run->id));
	/* The sitemaps stay known, for a seed that is not requested. */
	db_run(db,
	       "UPDATE robots SET expires = 0 WHERE origin IN (SELECT origin FROM site WHERE run = ?)",
	       Int(run->id));
}

static void reach_seeds(State *state, Run *run)
{
	Frontier frontier = {.state = state};
	for (int64_t id = 0; (id = db_int(&state->db,
					  "SELECT id FROM request r WHERE" IN_PASS
					  "AND id > ?2 AND seed AND parent IS NULL ORDER BY id",
					  Int(run->id), Int(id)));)
		stored_links_reach_seed(&frontier, run, id);
	frontier_settle(&frontier);
	frontier_free(&frontier);
}

static SqlValue time_ago(const State *state, const Options *given, OptionId age)
{
	return Id(opt_has(given, age) ? MAX(state->now - opt_int(given, age), 1) : 0);
}

static void take_options(State *state, Run *run, const Options *given)
{
	db_run(&state->db,
	       "UPDATE pass SET judged = 1, refetch = ?2, recent = ?3, recent_external = ?4, accepts = ?5" THIS_PASS,
	       Int(run->id), Id(opt_has(given, OPT_REFETCH)), time_ago(state, given, OPT_KEEP_FOR),
	       time_ago(state, given, OPT_KEEP_EXTERNAL_FOR), Id(settings_accept_all(given)));
	run_reload(state, run);
}

/*
 * Nothing of a pass that failed is built on: neither its pages nor their validators. Nor is one
 * that was cut short, unless --older-than says that a crawl may take several nights.
 */
static void begin(State *state, Run *run, const Options *given)
{
	bool restores = run->previous && (run->ended ? run->failed : !opt_has(given, OPT_KEEP_FOR));
	if (!run->ended) {
		record_counts(state, run);
		db_run(&state->db, "UPDATE pass SET kept = 'none'" THIS_PASS, Int(run->id));
	}
	add_pass(state, run, true);
	take_options(state, run, given);
	if (restores)
		versions_restore(state, run, 0);
	db_run(&state->db,
	       "UPDATE request SET in_pass = NULL WHERE id IN (SELECT r.id FROM request r" JOIN_VERSION(
		       "?2") "WHERE" IN_PASS
			     "AND state = 'skipped' AND reason IN ('unlinked', 'dropped') "
			     "AND NOT (seed AND parent IS NULL) AND v.response IS NULL AND v.failure IS NULL)",
	       Int(run->id), Int(run->previous));
	request_drop_held(state);
	health_restart(state, run, CRAWL_RESTARTED);
	request_unreach_all(state, run);
	forget_sites(state, run);
	reach_seeds(state, run);
}

static bool is_outlived(State *state, const Run *run)
{
	Millis stored =
		db_int(&state->db,
		       "SELECT fetched FROM response p CROSS JOIN request r ON r.id = p.request "
		       "WHERE +r.run = ? AND (settled OR p.status = 304) ORDER BY p.id DESC",
		       Int(run->id));
	return llabs(state->now - MAX(stored, run->began)) > PASS_LIFE;
}

/* Whether the pass has kept old pages in place of lasting answers. */
static bool has_withheld(State *state, const Run *run)
{
	return db_int(&state->db,
		      "SELECT 1 FROM request r WHERE" IN_PASS "AND " NO_LASTING_ANSWER
		      " AND (withheld(reason) OR (status / 100 = 4 AND status NOT IN (408, 429)))",
		      Int(run->id));
}

static bool wants_new_pass(State *state, const Run *run, const Options *given, bool changed)
{
	if (counts_of(&state->counts, &state->db, run->id, RUNNING))
		return false;
	if (settings_accept_all(given) && run->judged && has_withheld(state, run))
		return true;
	if (!opt_has(given, OPT_AGAIN) || run->ended)
		return opt_has(given, OPT_AGAIN);
	if (!db_int(&state->db, "SELECT attempts FROM run WHERE id = ?", Int(run->id)))
		return changed && run->judged;
	bool outlived = is_outlived(state, run);
	if (outlived) {
		Buf began = {0};
		clock_format(&began, run->began);
		report("the pass of %s was not finished, and its pages are old by now, so a new one begins",
		       buf_cstr(&began));
		buf_free(&began);
	}
	return outlived || changed || (!run->judged && run->pass > 1);
}

bool pass_begin(State *state, Run *run, const Options *given, bool changed)
{
	if (wants_new_pass(state, run, given, changed)) {
		begin(state, run, given);
		return true;
	}
	if (opt_has(given, OPT_AGAIN) && !run->ended)
		take_options(state, run, given);
	else if (settings_accept_all(given) && (run->failed || !run->ended))
		db_run(&state->db, "UPDATE pass SET accepts = 1" THIS_PASS, Int(run->id));
	if (settings_accept_all(given))
		pass_reopen(state, run, false);
	run_reload(state, run);
	return false;
}

void pass_begin_unjudged(State *state, Run *run, int64_t last)
{
	if (run->failed) {
		pass_reopen(state, run, false);
	} else if (run->ended) {
		record(state, run, last);
		add_pass(state, run, false);
	}
}

void pass_extend(State *state, Run *run, bool new_rules)
{
	if (!run->ended || run->failed || state->now - run->ended <= PASS_LIFE)
		return;
	pass_begin_unjudged(state, run, INT64_MAX);
	/* The stored pages keep their items, so the next pass is judged by the rules of those. */
	if (!new_rules)
		db_run(&state->db,
		       "UPDATE pass SET (job, seeds_dropped) = "
		       "(SELECT job, seeds_dropped FROM pass WHERE run = ?1 AND number = ?2)" THIS_PASS,
		       Int(run->id), Int(run->previous));
}

void pass_reopen(State *state, Run *run, bool new_rules)
{
	if (new_rules && run->ended)
		db_run(&state->db, SET_JOB, Int(run->id));
	if (run->failed)
		db_run(&state->db, "UPDATE pass SET ended = NULL, loss = NULL" THIS_PASS,
		       Int(run->id));
	run_reload(state, run);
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

/* A run that has only just been made has no pass to end. */
static bool nothing_is_left(Frontier *frontier, Run *run)
{
	State *state = frontier->state;
	stored_links_follow(frontier, run);
	counts_write(&state->counts, &state->db);
	return db_int(
		&state->db,
		"SELECT total(n) > 0 AND NOT total(n * (state IN ('pending', 'running'))) FROM tally WHERE run = ?",
		Int(run->id));
}

static bool awaits_extraction(State *state, const Run *run)
{
	return db_int(
		&state->db,
		"SELECT 1 FROM request WHERE run = ? AND unprocessed IS NOT NULL AND unprocessed IN ('drain', 'new-rules')",
		Int(run->id));
}

bool pass_advance(Frontier *frontier, Run *run)
{
	State *state = frontier->state;
	Db *db = &state->db;
	Judgement judgement = {0};
	bool compares = run->judged && run->previous;
	/* Each of these steps may ask for pages again, or make some stale and so find more links.
	 */
	for (bool more = true; more;) {
		if (!nothing_is_left(frontier, run) || retry_externals(state, run) || run->ended ||
		    awaits_extraction(state, run))
			return true;
		if (compares && !run->accepts && suspects_advance(state, run))
			continue;
		db_run(db, SET_JOB " AND job IS NULL", Int(run->id));
		more = compares && !judge_pass(state, run, &judgement);
	}
	if (run->judged)
		request_unlink_all(state, run);
	db_run(db,
	       "UPDATE pass SET ended = ?2, loss = ?3, note = ?4, refetch = NULL, recent = NULL, "
	       "recent_external = NULL" THIS_PASS,
	       Int(run->id), Int(state->now), Text(buf_str(&judgement.loss)),
	       Text(buf_str(&judgement.note)));
	buf_free(&judgement.loss);
	buf_free(&judgement.note);
	run_reload(state, run);
	return !run->failed;
}

static bool another_site_has_answered(State *state, const Run *run)
{
	return db_int(
		&state->db,
		"SELECT 1 FROM site CROSS JOIN request r ON r.site = site.id WHERE site.run = ?1 "
		"AND NOT pending AND done AND state = 'done' AND status / 100 = 2 AND NOT checking "
		"AND only_requisite IS NULL AND NOT EXISTS "
		"(SELECT 1 FROM health WHERE run = ?1 AND site = 0 AND down AND subject != 'resolver')",
		Int(run->id));
}

bool pass_leave_waiting_sites(State *state, Run *run)
{
	Db *db = &state->db;
	if (!run->judged || run->ended || counts_of(&state->counts, db, run->id, RUNNING) ||
	    !another_site_has_answered(state, run) ||
	    (run->previous && !judge_can_spare_waiting(state, run)))
		return false;
	Ids sites = db_ids(
		db, db_query(db, "SELECT id FROM site WHERE run = ? AND pending", Int(run->id)));
	Frontier frontier = {.state = state};
	/* The stored links of their pages lead to more of their pages. */
	for (bool more = true; more; stored_links_follow(&frontier, run)) {
		more = false;
		for (size_t i = 0; i < sites.n; i++)
			more |= request_give_up(state, sites.at[i], true);
	}
	pass_advance(&frontier, run);
	frontier_free(&frontier);
	free(sites.at);
	return sites.n;
}
