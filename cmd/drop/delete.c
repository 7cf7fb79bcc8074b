#include "drop/delete.h"

#include "drop/large_files.h"
#include "state/request.h"
#include "state/run.h"
#include "state/versions.h"

/* Deletes what no response needs, commits, and gives the space back. */
static bool sweep(State *state, LargeFiles *files, Dropped *dropped)
{
	Db *db = &state->db;
	large_files_spare_needed(files, state);
	db_script(db, "DELETE FROM body WHERE id NOT IN (SELECT body FROM response WHERE body);"
		      "DELETE FROM dictionary WHERE id NOT IN "
		      "  (SELECT dictionary FROM body WHERE dictionary);"
		      "DELETE FROM extraction WHERE id NOT IN "
		      "  (SELECT extraction FROM response WHERE extraction UNION ALL "
		      "   SELECT extraction FROM version WHERE extraction);"
		      "DELETE FROM item WHERE extraction NOT IN (SELECT id FROM extraction)");
	bool committed = state_commit(state);
	dropped->files = large_files_finish(files, committed);
	if (!committed)
		return false;
	return db_script(db, "VACUUM; PRAGMA wal_checkpoint(TRUNCATE)") ||
	       fail("deleted, but the space is not returned: %s", failure());
}

bool delete_run(State *state, Dropped *dropped)
{
	static const char *const steps[] = {
		"DELETE FROM response WHERE request IN (SELECT id FROM request WHERE run = ?)",
		"DELETE FROM version WHERE request IN (SELECT id FROM request WHERE run = ?)",
		"DELETE FROM suspect WHERE run = ?",
		"DELETE FROM pass WHERE run = ?",
		"DELETE FROM held WHERE request IN (SELECT id FROM request WHERE run = ?)",
		"DELETE FROM request WHERE run = ?",
		"DELETE FROM health WHERE run = ?",
		"DELETE FROM site WHERE run = ?",
		"DELETE FROM root WHERE run = ?",
		"DELETE FROM setting WHERE run = ?",
		"DELETE FROM tally WHERE run = ?",
		"DELETE FROM run WHERE id = ?",
	};
	Db *db = &state->db;
	state_begin(state, true);
	SqlValue run = Int(run_id(state));
	if (db_int(db,
		   "SELECT 1 FROM pipeline p JOIN request r ON r.pipeline = p.id "
		   "WHERE expires IS NULL AND run = ?",
		   run))
		state_abort(state, "a crawl of the run '%s' is going on; stop it first",
			    state->run_name);
	LargeFiles files = large_files_list(state, true);
	for (size_t i = 0; state_ok(state) && i < COUNT(steps); i++)
		db_run(db, steps[i], run);
	db_run(db, "DELETE FROM robots WHERE origin NOT IN (SELECT origin FROM site)");
	/* A host that is resting goes on resting for the next run. */
	db_run(db, "DELETE FROM host WHERE due < ? AND id NOT IN (SELECT host FROM site)",
	       Int(state->now));
	return sweep(state, &files, dropped);
}

/* A URL that is unlinked goes once nothing is stored for it, and no pass that is kept links to it.
 */
static void forget_unlinked(State *state, const Run *run, int64_t first_kept)
{
	Db *db = &state->db;
	/* The newest row stays, so that no id is given out twice. */
	Ids ids = db_ids(
		db,
		db_query(
			db,
			"SELECT id FROM request r WHERE +run = ?1 AND state = 'skipped' AND reason IN ('unlinked', 'dropped') "
			"AND updated <= (SELECT ended FROM pass WHERE run = ?1 AND number = ?2) "
			"AND id < (SELECT max(id) FROM request) AND NOT (seed AND parent IS NULL) "
			"AND NOT EXISTS (SELECT 1 FROM response WHERE request = r.id) "
			"AND NOT EXISTS (SELECT 1 FROM version WHERE request = r.id) "
			"AND id NOT IN (SELECT witness FROM health WHERE run = ?1 AND witness)",
			Int(run->id), Int(first_kept)));
	for (size_t i = 0; i < ids.n; i++)
		request_forget(state, ids.at[i]);
	free(ids.at);
}

/* The last good pass stays while the present one has failed, or may yet. */
static int64_t first_pass_kept(State *state, Run *run, const Millis *age)
{
	Db *db = &state->db;
	if (!age && run->previous && !run->failed && (run->ended || !run->judged)) {
		versions_record(state, run, INT64_MAX);
		db_run(db, "UPDATE pass SET previous = number WHERE run = ? AND number = ?",
		       Int(run->id), Int(run->pass));
		run_reload(state, run);
	}
	int64_t young = db_int(db, "SELECT min(number) FROM pass WHERE run = ? AND ended > ?",
			       Int(run->id), Int(age ? state->now - *age : INT64_MAX));
	return MIN(young ? young : run->pass, run->previous ? run->previous : run->pass);
}

/* A version `v` of run ?1 that pass ?2 no longer had. */
#define OUTDATED                                                                                   \
	"(SELECT run FROM request WHERE id = v.request) = ?1 AND "                                 \
	"EXISTS (SELECT 1 FROM version WHERE request = v.request AND pass > v.pass AND pass <= ?2)"

/* Of such versions there stays what they say of items: their findings, failures and redirects. */
static void keep_only_items(Db *db, SqlValue run, SqlValue first_kept)
{
	db_run(db,
	       "DELETE FROM version AS v WHERE " OUTDATED
	       " AND (extraction, failure, (SELECT status FROM response WHERE id = v.response)) IS "
	       "(SELECT old.extraction, old.failure, status FROM version old LEFT JOIN response ON id = old.response "
	       "WHERE old.request = v.request AND pass < v.pass ORDER BY pass DESC)",
	       run, first_kept);
	db_run(db,
	       "UPDATE response SET body = NULL, meta = NULL, headers = iif(status / 100 = 3, headers, NULL) "
	       "WHERE id IN (SELECT response FROM version v WHERE " OUTDATED
	       " EXCEPT SELECT response FROM version v WHERE NOT (" OUTDATED
	       ") EXCEPT SELECT response FROM request)",
	       run, first_kept);
}

bool delete_versions(State *state, const Millis *age, bool keep_items, Dropped *dropped)
{
	Db *db = &state->db;
	state_begin(state, true);
	Run *run = run_current(state);
	if (!run)
		return state_commit(state);
	LargeFiles files = large_files_list(state, false);
	int64_t first_kept = first_pass_kept(state, run, age);
	SqlValue id = Int(run->id), first = Int(first_kept);
	db_run(db,
	       "UPDATE pass SET kept = iif(?3 AND kept != 'none', 'items', 'none') WHERE run = ?1 AND number < ?2",
	       id, first, Int(keep_items));
	if (keep_items) {
		keep_only_items(db, id, first);
	} else {
		db_run(db, "DELETE FROM version AS v WHERE " OUTDATED, id, first);
		db_run(db,
		       "DELETE FROM version WHERE pass <= ?2 AND response IS NULL AND failure IS NULL "
		       "AND (SELECT run FROM request WHERE id = version.request) = ?1",
		       id, first);
	}
	/* The last response of a URL that awaits an answer may yet become its page. */
	dropped->responses = db_run(
		db,
		"DELETE FROM response WHERE id IN (SELECT p.id FROM response p JOIN request r ON r.id = p.request "
		"WHERE run = ?1 AND p.id IS NOT r.response AND r.out_of_tries IS NULL AND (fetched <= ?2 OR p.status = 304 OR "
		"(p.status, p.hash) = (SELECT status, hash FROM response WHERE id = r.response AND body)) "
		"EXCEPT SELECT response FROM version EXCEPT SELECT response FROM suspect)",
		id, Int(age ? state->now - *age : INT64_MAX));
	forget_unlinked(state, run, first_kept);
	return sweep(state, &files, dropped);
}
