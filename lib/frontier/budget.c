#include "frontier/budget.h"

#include "frontier/decision.h"

int64_t budget_apply(State *state, Run *run)
{
	Db *db = &state->db;
	int64_t budget =
		opt_int(&run->settings, OPT_MAX_PAGES) -
		db_int(db,
		       "SELECT (SELECT total(n) FROM tally WHERE run = ?1 AND state IN ('running', "
		       "'done', 'failed')) + (SELECT total(n) FROM tally WHERE run = ?1 AND "
		       "state = 'pending' AND status >= 0) - (SELECT count(*) FROM request WHERE run = ?1 "
		       "AND requisite AND state != 'skipped' AND (state = 'running' OR status IS NOT NULL)) + "
		       "(SELECT count(*) FROM held CROSS JOIN request r ON r.id = held.request WHERE run = ?1 "
		       "AND state = 'pending' AND status IS NULL AND requisite IS NULL)",
		       Int(run->id));
	if (budget > 0)
		decision_open_gate(state, run, S("max-pages"), budget);
	else
		request_skip_over_budget(state, run);
	return budget;
}
