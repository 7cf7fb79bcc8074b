#include "query/freshness.h"

#include "state/request.h"
#include "state/run.h"

static void read_pass(State *state, const Run *run, Freshness *freshness)
{
	Db *db = &state->db;
	SqlValue id = Int(run->id);
	*freshness = (Freshness){
		.pass = run->pass, .unfinished = run->began && !run->ended, .ended = run->ended};
	sqlite3_stmt *row = db_query(db, "SELECT baseline, loss FROM run WHERE id = ?", id);
	while (db_row(db, row)) {
		freshness->has_previous = column_int(row, 0);
		buf_add(&freshness->loss, column_str(row, 1));
	}
	freshness->unprocessed = db_int(
		db, "SELECT count(*) FROM request WHERE run = ? AND unprocessed IS NOT NULL", id);
	if (counts_of(&state->counts, db, run->id, FAILED))
		freshness->stale = db_int(
			db,
			"SELECT count(*) FROM request r CROSS JOIN response p ON p.id = r.response WHERE" IN_PASS
			"AND state = 'failed' AND NOT checking AND settled AND p.status < 400",
			id);
}

bool freshness_read(State *state, Freshness *freshness)
{
	*freshness = (Freshness){0};
	state_begin(state, false);
	const Run *run = run_current(state);
	if (run)
		read_pass(state, run, freshness);
	return state_commit(state);
}
