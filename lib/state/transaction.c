#include "state/transaction.h"

#include "state/lock.h"

#include <signal.h>

enum { CHECKPOINT_PAGES = 1000 };

bool state_check_file(State *state)
{
	const char *path = state->db.path;
	const struct stat *was = &state->opened;
	struct stat now;
	if (stat(path, &now) != 0 || now.st_ino != was->st_ino || now.st_dev != was->st_dev)
		state_abort(
			state,
			"%s was deleted, moved or replaced while it was in use. If it was moved, move %s-wal with it",
			path, path);
	else if (state->unlocked && memcmp(&now.st_mtim, &was->st_mtim, sizeof now.st_mtim) != 0)
		state_abort(state,
			    "%s was written while it was read without write access; try again",
			    path);
	return state_ok(state);
}

void state_begin(State *state, bool writing)
{
	db_begin(&state->db, writing);
	state->transaction++;
	state->now = clock_now();
}

/*
 * Before 3.51.3, SQLite can lose commits if the log is reset just as a checkpoint starts ("The
 * WAL-Reset Bug" in its wal.html). A reset needs another checkpoint to have caught up since our
 * commit, so one lock covers both the commit and its checkpoint. Other writers need not wait.
 */
static bool commit_writes(State *state)
{
	Db *db = &state->db;
	if (llabs(state->now - state->clock_noted) >= SECOND) {
		db_run(db, "UPDATE run SET clock = ? WHERE id = (SELECT max(id) FROM run)",
		       Int(state->now));
		state->clock_noted = state->now;
	}
	bool checkpoint = lock_begin_checkpoint(state->lock);
	sqlite3_wal_autocheckpoint(db->sqlite, checkpoint ? CHECKPOINT_PAGES : 0);
	db_commit(db);
	if (checkpoint)
		lock_end_checkpoint(state->lock);

	sqlite3_stmt *pipelines = db_query(db, "SELECT id FROM pipeline");
	while (db_row(db, pipelines)) {
		int holder = lock_holder(state->lock, column_int(pipelines, 0));
		if (holder)
			kill(holder, LEASE_SIGNAL);
	}
	return !db->failed;
}

bool state_commit(State *state)
{
	Db *db = &state->db;
	counts_write(&state->counts, db);
	if (!state_ok(state) || !state_check_file(state)) {
		db_rollback(db);
		return false;
	}
	return sqlite3_txn_state(db->sqlite, NULL) == SQLITE_TXN_WRITE ? commit_writes(state)
								       : db_commit(db);
}
