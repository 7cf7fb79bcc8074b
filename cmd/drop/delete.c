#include "drop/delete.h"

#include "state/run.h"

/* Deletes what no response needs, commits, and gives the space back. */
static bool sweep(State *state)
{
	Db *db = &state->db;
	db_script(db, "DELETE FROM body WHERE id NOT IN (SELECT body FROM response WHERE body);"
		      "DELETE FROM dictionary WHERE id NOT IN "
		      "  (SELECT dictionary FROM body WHERE dictionary);"
		      "DELETE FROM extraction WHERE id NOT IN "
		      "  (SELECT extraction FROM response WHERE extraction);"
		      "DELETE FROM item WHERE extraction NOT IN (SELECT id FROM extraction)");
	if (!state_commit(state))
		return false;
	return db_script(db, "VACUUM; PRAGMA wal_checkpoint(TRUNCATE)") ||
	       fail("deleted, but the space is not returned: %s", failure());
}

bool delete_run(State *state)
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
	for (size_t i = 0; state_ok(state) && i < COUNT(steps); i++)
		db_run(db, steps[i], run);
	db_run(db, "DELETE FROM robots WHERE origin NOT IN (SELECT origin FROM site)");
	/* A host that is resting goes on resting for the next run. */
	db_run(db, "DELETE FROM host WHERE due < ? AND id NOT IN (SELECT host FROM site)",
	       Int(state->now));
	return sweep(state);
}

bool delete_versions(State *state, const Millis *age, int64_t *dropped)
{
	Db *db = &state->db;
	state_begin(state, true);
	SqlValue run = Int(run_id(state));
	if (!age)
		db_run(db,
		       "UPDATE run SET baseline = (SELECT coalesce(max(id), 0) FROM response) "
		       "WHERE id = ? AND baseline",
		       run);
	*dropped = db_run(
		db,
		"DELETE FROM response WHERE id IN (SELECT p.id FROM response p JOIN request r "
		"ON r.id = p.request WHERE run = ?1 AND p.id != r.response AND (fetched <= ?2 OR p.status = 304 OR "
		"(p.status, p.body) = (SELECT status, body FROM response WHERE id = r.response)) AND p.id IS NOT "
		"(SELECT id FROM response WHERE request = r.id AND settled AND "
		"+id <= (SELECT baseline FROM run WHERE id = ?1) ORDER BY attempt DESC))",
		run, Int(age ? state->now - *age : INT64_MAX));
	return sweep(state);
}
