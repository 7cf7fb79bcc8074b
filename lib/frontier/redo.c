#include "frontier/redo.h"

#include "frontier/decision.h"
#include "state/run.h"

bool redo_requests(State *state, const int64_t *requests, size_t count, int64_t *queued)
{
	Db *db = &state->db;
	state_begin(state, true);
	Run *run = run_current(state);
	for (size_t i = 0; run && i < count; i++) {
		SqlValue id = Int(requests[i]);
		if (!request_redo(state, requests[i]))
			continue;
		decision_review(state, run, requests[i]);
		*queued += db_int(db, "SELECT state = 'pending' FROM request WHERE id = ?", id);
		db_run(db,
		       "UPDATE site SET failures = 0 WHERE id = (SELECT site FROM request WHERE id = ?) "
		       "AND failures",
		       id);
	}
	return state_commit(state);
}
