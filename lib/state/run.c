#include "state/run.h"

#include "url/address.h"

#include <math.h>

static void forget_settings(Run *run)
{
	options_free(&run->settings);
	scope_free(&run->scope);
	if (run->expect.code)
		pattern_free(&run->expect);
	run->expect.code = NULL;
}

static void load_settings(State *state, Run *run)
{
	Db *db = &state->db;
	Buf path = {0};
	forget_settings(run);
	state->settings_read++;
	sqlite3_stmt *row =
		db_query(db, "SELECT name, value, in_line FROM setting WHERE run = ? ORDER BY id",
			 Int(run->id));
	bool ok = true;
	while (db_row(db, row)) {
		OptionId id = option_named(column_str(row, 0), SWIM);
		Str value = column_str(row, 1);
		if (id == OPT_LARGE_FILES)
			value = state_find_file(state, value, &path);
		if (id == OPTION_COUNT)
			ok = fail("unknown option --%.*s", FMT(column_str(row, 0)));
		else if (!options_add(&run->settings, id, value))
			ok = false;
		else
			run->settings.given.at[run->settings.given.n - 1].in_line =
				column_int(row, 2);
	}
	buf_free(&path);
	const char *expect = opt_text(&run->settings, OPT_EXPECT);
	if (!(ok && scope_init(&run->scope, &run->settings) &&
	      (!expect || pattern_compile(&run->expect, expect, 0))))
		state_abort(state, "%s: among the run's settings: %s", db->path, failure());
}

static Run *cached(const State *state, Str token)
{
	for (size_t i = 0; i < state->runs.n; i++)
		if (str_eq(str_of(state->runs.at[i]->token), token))
			return state->runs.at[i];
	return NULL;
}

#define SELECT_RUN                                                                                   \
	"SELECT id, token, version, private, pass, began, ended, refetch, recent, recent_external, " \
	"previous, judged, accepts, loss NOT NULL, headers_changed "                                 \
	"FROM run CROSS JOIN pass ON pass.run = id AND number = run.pass "

/* Finishes a query that begins with SELECT_RUN. */
static Run *load(State *state, sqlite3_stmt *row)
{
	if (!db_row(&state->db, row))
		return NULL;
	Run *run = cached(state, column_str(row, 1));
	if (!run) {
		run = mem_new(sizeof *run);
		run->id = column_int(row, 0);
		run->token = str_dup(column_str(row, 1));
		PUSH(state->runs, run);
	}
	int64_t version = column_int(row, 2);
	run->private = column_int(row, 3);
	run->pass = column_int(row, 4);
	run->began = column_int(row, 5);
	run->ended = column_int(row, 6);
	run->refetch = column_int(row, 7);
	run->recent = column_int(row, 8);
	run->recent_external = column_int(row, 9);
	run->previous = column_int(row, 10);
	run->judged = column_int(row, 11);
	run->accepts = column_int(row, 12);
	run->failed = column_int(row, 13);
	run->headers_changed = column_int(row, 14);
	run->checked = state->transaction;
	db_done(row);
	if (run->version != version)
		load_settings(state, run);
	run->version = version;
	return state_ok(state) ? run : NULL;
}

Run *run_named(State *state, Str name, bool create)
{
	static const char sql[] = SELECT_RUN "WHERE name = ?";
	Run *run = load(state, db_query(&state->db, sql, Text(name)));
	if (run || !create || !state_ok(state))
		return run;
	int64_t id = db_insert(&state->db, "INSERT INTO run (name) VALUES (?)", Text(name));
	db_run(&state->db, "INSERT INTO pass (run, number, began) VALUES (?, 1, ?)", Int(id),
	       Int(state->now));
	return load(state, db_query(&state->db, sql, Text(name)));
}

Run *run_of_token(State *state, Str token)
{
	Run *run = cached(state, token);
	if (run && run->checked == state->transaction)
		return run;
	return load(state, db_query(&state->db, SELECT_RUN "WHERE token = ?", Text(token)));
}

void run_reload(State *state, Run *run)
{
	load(state, db_query(&state->db, SELECT_RUN "WHERE id = ?", Int(run->id)));
}

Run *run_current(State *state)
{
	return run_named(state, str_of(state->run_name), false);
}

int64_t run_id(State *state)
{
	return db_int(&state->db, "SELECT id FROM run WHERE name = ?",
		      Text(str_of(state->run_name)));
}

void run_free(Run *run)
{
	forget_settings(run);
	free(run->token);
	free(run);
}

bool state_settings(State *state, Options *settings)
{
	state_begin(state, false);
	const Run *run = run_current(state);
	for (size_t i = 0; run && i < run->settings.given.n; i++)
		options_copy(settings, &run->settings.given.at[i]);
	return state_commit(state);
}

Millis run_host_delay(const Run *run, Str name)
{
	double rate = !opt_has(&run->settings, OPT_RATE) && host_is_loopback(name)
			      ? 0
			      : opt_number(&run->settings, OPT_RATE);
	return rate > 0 ? (Millis)ceil(MIN(SECOND / rate, DAY)) : 0;
}
