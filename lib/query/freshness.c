#include "query/freshness.h"

#include "state/request.h"
#include "state/run.h"

static void read_pass(State *state, const Run *run, Freshness *freshness)
{
	Db *db = &state->db;
	SqlValue id = Int(run->id);
	*freshness = (Freshness){.pass = run->pass,
				 .previous = run->previous,
				 .unfinished = run->judged && run->previous && !run->ended,
				 .ended = run->ended};
	sqlite3_stmt *row = db_query(db, "SELECT loss FROM pass WHERE run = ? AND number = ?", id,
				     Int(run->pass));
	while (db_row(db, row))
		buf_add(&freshness->loss, column_str(row, 0));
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
