#include "state/lease/pipeline.h"

#include "state/frontier/request.h"
#include "state/frontier/run.h"
#include "state/frontier/seed.h"
#include "state/lease/host_record.h"
#include "state/store/lock.h"

static int64_t first_dead(State *state)
{
	int64_t dead = 0;
	sqlite3_stmt *row = db_query(&state->db, "SELECT id, expires FROM pipeline");
	while (!dead && db_row(&state->db, row)) {
		int64_t id = column_int(row, 0);
		if (id != state->pipeline && column_int(row, 1) <= state->now &&
		    !lock_alive(state->lock, id))
			dead = id;
	}
	db_done(row);
	return dead;
}

/* The pipeline may have sent a request a moment ago, and told nobody. */
static void rest_hosts(State *state, int64_t pipeline)
{
	Db *db = &state->db;
	sqlite3_stmt *row = db_query(
		db,
		"SELECT host.id, host.name, token FROM site JOIN host ON host.id = site.host "
		"JOIN run ON run.id = site.run WHERE site.id IN (SELECT site FROM request WHERE pipeline = ?)",
		Int(pipeline));
	while (db_row(db, row)) {
		const Run *run = run_of_token(state, column_str(row, 2));
		if (run)
			db_run(db,
			       "UPDATE host SET due = max(due, ?2 + coalesce(delay, ?3)) WHERE id = ?1",
			       Int(column_int(row, 0)), Int(state->now),
			       Int(host_default_delay(run, column_str(row, 1))));
	}
}

static void end_pipeline(State *state, int64_t pipeline, JobsFate fate)
{
	if (fate != JOBS_UNSENT)
		rest_hosts(state, pipeline);
	request_release(state, pipeline, fate == JOBS_SILENT);
	db_run(&state->db, "DELETE FROM pipeline WHERE id = ?", Int(pipeline));
}

static bool untidy(State *state)
{
	return first_dead(state) ||
	       db_int(&state->db, "SELECT 1 FROM seed WHERE error IS NULL LIMIT 1");
}

bool pipeline_tidy(State *state)
{
	state->now = clock_now();
	if (state->lock < 0 || !untidy(state))
		return !state->db.failed;
	state_begin(state, true);
	for (int64_t dead; (dead = first_dead(state));)
		end_pipeline(state, dead, JOBS_CUT);
	seed_take_inbox(state);
	return state_commit(state);
}

bool pipeline_tidy_if_able(State *state)
{
	if (!state_ok(state))
		return false;
	pipeline_tidy(state);
	state->db.failed = false;
	return state_ok(state);
}

int64_t state_jobs_out(State *state)
{
	int64_t count = db_int(&state->db, "SELECT count(*) FROM request WHERE pipeline = ?",
			       Int(state->pipeline));
	return state->db.failed ? -1 : count;
}

bool state_mark_at_work(State *state, Millis started)
{
	return lock_mark_near(state->lock, started);
}

bool state_mark_came(State *state, Millis started)
{
	return lock_mark_since(state->lock, started);
}

bool state_release(State *state, JobsFate fate)
{
	if (!state->pipeline)
		return true;
	state_begin(state, true);
	end_pipeline(state, state->pipeline, fate);
	state->pipeline = 0;
	return state_commit(state);
}

bool state_detach(State *state, Millis duration)
{
	state_begin(state, true);
	db_run(&state->db, "UPDATE pipeline SET expires = ?2 WHERE id = ?1", Int(state->pipeline),
	       Int(state->now + duration));
	return state_commit(state);
}
