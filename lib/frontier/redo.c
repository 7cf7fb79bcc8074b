#include "frontier/redo.h"

#include "frontier/decision.h"
#include "state/run.h"

bool redo_request(State *state, int64_t request)
{
	if (!request_redo(state, request))
		return false;
	db_run(&state->db,
	       "UPDATE site SET failures = 0, start_afresh = 1 "
	       "WHERE id = (SELECT site FROM request WHERE id = ?) AND failures",
	       Int(request));
	return true;
}

bool redo_requests(State *state, const int64_t *requests, size_t count, int64_t *queued)
{
	state_begin(state, true);
	Run *run = run_current(state);
	for (size_t i = 0; run && i < count; i++) {
		if (!redo_request(state, requests[i]))
			continue;
		decision_review(state, run, requests[i]);
		*queued += db_int(&state->db, "SELECT state = 'pending' FROM request WHERE id = ?",
				  Int(requests[i]));
	}
	return state_commit(state);
}

void redo_extraction(State *state, const Run *run)
{
	Db *db = &state->db;
	db_run(db,
	       "UPDATE request AS r SET unprocessed = 'new-rules' WHERE" IN_PASS
	       "AND state IN ('done', 'failed') AND EXISTS "
	       "(SELECT 1 FROM response WHERE id = r.response AND status / 100 = 2 AND body)",
	       Int(run->id));
	request_unlink_unfetched(state, run);
}
