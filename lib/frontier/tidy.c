#include "frontier/tidy.h"

#include "frontier/seed.h"
#include "health/health.h"
#include "state/lock.h"
#include "state/request.h"
#include "state/run.h"

/* A fetcher starts no job that it has held for 30 s. */
#define ORPHAN_LIFE (35 * SECOND)
/* The stored time is a second old at most, unless the clock has been set back. */
#define CLOCK_SLACK (2 * SECOND)

/*
 * The first pipeline whose swim-next has died, unless it is detached. If the rest of it is still
 * at work, it is an `orphan` when first seen, and is then left alone for a while.
 */
static int64_t first_dead(State *state, bool *orphan)
{
	int64_t dead = 0;
	sqlite3_stmt *row = db_query(&state->db, "SELECT id, expires, orphaned FROM pipeline");
	while (!dead && db_row(&state->db, row)) {
		int64_t id = column_int(row, 0), expires = column_int(row, 1),
			orphaned = column_int(row, 2);
		if (id == state->pipeline || expires > state->now ||
		    lock_alive(state->lock, state->file, id))
			continue;
		bool at_work = !expires && lock_tail_alive(state->lock, id);
		*orphan = at_work && !orphaned;
		if (!at_work || state->now - orphaned > ORPHAN_LIFE)
			dead = id;
	}
	db_done(row);
	return dead;
}

/* How far the clock has been set back since the file was written, or 0. */
static Millis clock_setback(State *state)
{
	Millis ahead = db_int(&state->db, "SELECT max(clock) FROM run") - clock_now();
	return ahead > CLOCK_SLACK ? ahead : 0;
}

/* Moves each stored wait with the clock, so that none is longer than was asked for. */
static void follow_clock(State *state, Millis setback)
{
	static const char *const steps[] = {
		"UPDATE run SET clock = clock - ?",
		"UPDATE pipeline SET expires = expires - ?1, orphaned = orphaned - ?1",
		"UPDATE host SET due = due - ? WHERE due",
		"UPDATE site SET ready = ready - ?1, failed_at = max(failed_at - ?1, 0)",
		("UPDATE request SET due = max(due - ?1, 0), awaits_answer = awaits_answer - ?1, updated = updated - ?1 "
		 "WHERE state IN ('pending', 'running')"),
		("UPDATE health SET answered = max(answered - ?1, 0), down = max(down - ?1, 0), "
		 "probe_at = max(probe_at - ?1, 0), recovered = max(recovered - ?1, 0)"),
	};
	for (size_t i = 0; setback && i < COUNT(steps); i++)
		db_run(&state->db, steps[i], Int(setback));
	if (setback)
		db_run(&state->db, "DELETE FROM robots");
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
			       Int(run_host_delay(run, column_str(row, 1))));
	}
}

void tidy_end_pipeline(State *state, int64_t pipeline, JobsFate fate)
{
	if (fate != JOBS_UNSENT)
		rest_hosts(state, pipeline);
	if (fate == JOBS_CUT)
		request_drop_held(state);
	request_release(state, pipeline, fate == JOBS_SILENT);
	db_run(&state->db, "DELETE FROM pipeline WHERE id = ?", Int(pipeline));
}

static bool untidy(State *state)
{
	bool orphan;
	return first_dead(state, &orphan) || clock_setback(state) ||
	       db_int(&state->db, "SELECT 1 FROM seed WHERE error IS NULL LIMIT 1");
}

bool tidy_up(State *state)
{
	state->now = clock_now();
	if (state->lock < 0 || !untidy(state))
		return !state->db.failed;
	state_begin(state, true);
	follow_clock(state, clock_setback(state));
	bool orphan;
	for (int64_t dead; (dead = first_dead(state, &orphan));) {
		if (orphan)
			db_run(&state->db, "UPDATE pipeline SET orphaned = ?2 WHERE id = ?1",
			       Int(dead), Int(state->now));
		else
			tidy_end_pipeline(state, dead, JOBS_CUT);
	}
	seed_take_inbox(state);
	return state_commit(state);
}

bool tidy_up_if_able(State *state)
{
	if (!state_ok(state))
		return false;
	state->db.impatient = true;
	tidy_up(state);
	state->db.impatient = state->db.failed = false;
	return state_ok(state);
}

bool tidy_restart(State *state, EventKind kind)
{
	if (!tidy_up(state))
		return false;
	state_begin(state, true);
	const Run *run = run_current(state);
	/* A pipeline that is at work keeps to its own waits. */
	if (run && !db_int(&state->db, "SELECT 1 FROM pipeline WHERE expires IS NULL")) {
		health_restart(state, run, kind);
		request_drop_held(state); /* the user may have logged in again since */
	}
	return state_commit(state);
}

static bool find_run(State *state, OpenMode mode)
{
	Db *db = &state->db;
	if (!(mode == STATE_WRITE ? tidy_up(state) : tidy_up_if_able(state)))
		return false;
	if (run_id(state))
		return true;
	sqlite3_stmt *names =
		db_query(db, "SELECT coalesce(group_concat(name, ', '), 'none') FROM run");
	if (db_row(db, names))
		failure_set("%s has no run '%s'; it has: %.*s", db->path, state->run_name,
			    FMT(column_str(names, 0)));
	db_done(names);
	return false;
}

State *tidy_open(const Options *options, OpenMode mode)
{
	State *state = state_open(options, mode);
	if (!state || mode == STATE_CREATE || find_run(state, mode))
		return state;
	state_close(state);
	return NULL;
}
