#include "drop/delete.h"

#include "drop/large_files.h"
#include "frontier/pass.h"
#include "state/run.h"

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
		      "   SELECT previous_extraction FROM request WHERE previous_extraction);"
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

/* A URL that is unlinked goes once nothing is stored for it, and no earlier pass links to it. */
static void forget_unlinked(State *state, const Run *run, bool all)
{
	/* The newest row stays, so that no id is given out twice. */
	for (int64_t id = 0;
	     (id = db_int(
		      &state->db,
		      "SELECT id FROM request r WHERE id > ?2 AND +run = ?1 AND reason = 'unlinked' AND (?3 OR in_pass IS NULL) "
		      "AND previous IS NULL AND id < (SELECT max(id) FROM request) "
		      "AND NOT EXISTS (SELECT 1 FROM response WHERE request = r.id) "
		      "AND id NOT IN (SELECT witness FROM health WHERE run = ?1 AND witness) ORDER BY id",
		      Int(run->id), Int(id), Int(all)));)
		request_forget(state, id);
}

bool delete_versions(State *state, const Millis *age, Dropped *dropped)
{
	Db *db = &state->db;
	state_begin(state, true);
	const Run *run = run_current(state);
	if (!run)
		return state_commit(state);
	LargeFiles files = large_files_list(state, false);
	/* The last good pass stays while the present one has failed, or may yet. */
	bool all =
		!age &&
		db_int(db,
		       "SELECT baseline AND loss IS NULL AND (ended OR began IS NULL) FROM run WHERE id = ?",
		       Int(run->id));
	if (all)
		pass_keep_as_previous(state, run, INT64_MAX);
	/* A doubted URL's last response may yet become its page. */
	dropped->responses = db_run(
		db,
		"DELETE FROM response WHERE id IN (SELECT p.id FROM response p JOIN request r ON r.id = p.request "
		"WHERE run = ?1 AND p.id IS NOT r.response AND p.id IS NOT r.previous AND r.out_of_tries IS NULL AND (fetched <= ?2 OR p.status = 304 OR "
		"(p.status, p.body) = (SELECT status, body FROM response WHERE id = r.response) OR "
		"(p.status, p.hash) = (SELECT status, hash FROM response WHERE id = r.response AND body)))",
		Int(run->id), Int(age ? state->now - *age : INT64_MAX));
	forget_unlinked(state, run, all);
	return sweep(state, &files, dropped);
}
