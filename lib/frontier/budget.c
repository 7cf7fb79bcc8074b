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
		decision_open_gate(state, run, reason_word(WHY_MAX_PAGES), budget);
	else
		request_skip_over_budget(state, run, 0);
	return budget;
}

int64_t budget_of_host(State *state, const Run *run, int64_t host)
{
	Db *db = &state->db;
	if (!opt_has(&run->settings, OPT_MAX_HOST_PAGES))
		return INT64_MAX;
	counts_write(&state->counts, db);
	int64_t used = db_int(
		db,
		"SELECT total(running + done + failed + (SELECT count(*) FROM request WHERE site = site.id "
		"AND status IS NOT NULL AND state = 'pending')) FROM site WHERE host = ? AND run = ?",
		Int(host), Int(run->id));
	if (opt_has(&run->settings, OPT_PAGE_REQUISITES) || opt_has(&run->settings, OPT_RENDER))
		used -= db_int(
			db,
			"SELECT count(*) FROM site CROSS JOIN request r ON r.site = site.id WHERE host = ? AND site.run = ? "
			"AND requisite AND state != 'skipped' AND (state = 'running' OR status IS NOT NULL)",
			Int(host), Int(run->id));
	int64_t left = opt_int(&run->settings, OPT_MAX_HOST_PAGES) - used;
	/* A job that is out may yet be refused by robots.txt, and give its place back. */
	if (left > 0 || db_int(db, "SELECT total(running) FROM site WHERE host = ? AND run = ?",
			       Int(host), Int(run->id)))
		return MAX(left, 0);
	request_skip_over_budget(state, run, host);
	return INT64_MAX;
}
