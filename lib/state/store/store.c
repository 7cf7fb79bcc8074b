#include "state/store/store.h"

#include "state/store/lock.h"

void state_begin(State *state, bool writing)
{
	db_begin(&state->db, writing);
	state->transaction++;
	state->now = clock_now();
}

bool state_commit(State *state)
{
	Db *db = &state->db;
	counts_write(&state->counts, db);
	map_free(&state->sites, free);
	bool wrote = sqlite3_txn_state(db->sqlite, NULL) == SQLITE_TXN_WRITE;
	if (state->aborted)
		db_rollback(db);
	if (state->aborted || !db_commit(db))
		return false;
	sqlite3_stmt *pipelines = wrote ? db_query(db, "SELECT id FROM pipeline") : NULL;
	while (pipelines && db_row(db, pipelines))
		lock_wake(state->lock, column_int(pipelines, 0));
	return !db->failed;
}
