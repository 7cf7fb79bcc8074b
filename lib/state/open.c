/* Opening and closing a State. */
#include "base/io.h"
#include "state/lock.h"
#include "state/reasons.h"
#include "state/run.h"
#include "state/schema.h"
#include "state/transaction.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <sys/stat.h>
#include <unistd.h>

const char *state_path(const Options *options)
{
	return opt_text(options, OPT_DB);
}

const char *state_run_name(const Options *options)
{
	return opt_text(options, OPT_RUN);
}

Str state_find_file(const State *state, Str path, Buf *out)
{
	Str database = str_of(state->real_path);
	Str folder = str_upto(database, (size_t)(strrchr(database.p, '/') - database.p) + 1);
	buf_set(out, path);
	for (Str rest = path; access(buf_cstr(out), F_OK) != 0;) {
		str_cut(&rest, '/');
		if (!rest.n)
			return buf_set(out, path);
		buf_set(out, folder);
		buf_add(out, rest);
	}
	return buf_str(out);
}

static bool check_file(const char *path, OpenMode mode)
{
	struct stat file;
	if (stat(path, &file) != 0) {
		if (errno != ENOENT)
			return fail("%s: %s", path, strerror(errno));
		return mode == STATE_CREATE
			       ? io_make_parents(path)
			       : fail("%s does not exist; start a crawl, or name one with -d",
				      path);
	}
	/* SQLite takes a file of one byte for an empty database, and would write over it. */
	if (!S_ISREG(file.st_mode) || file.st_size == 1)
		return fail("%s is not a swim database", path);
	if (mode >= STATE_WRITE && access(path, W_OK) != 0)
		return fail("%s is read-only: %s", path, strerror(errno));
	return true;
}

/*
 * SQLite makes -wal and -shm files even for a reader. Those of a reader that cannot write would
 * lock the owner out, so it does without them, unless a -wal file holds commits or shows a crawl.
 */
static bool must_read_unlocked(const char *path)
{
	char *real = realpath(path, NULL);
	Buf log = {0};
	buf_printf(&log, "%s-wal", real ? real : path);
	bool unlocked = real && access(buf_cstr(&log), F_OK) != 0 &&
			(access(real, W_OK) != 0 || access(dirname(real), W_OK) != 0);
	buf_free(&log);
	free(real);
	return unlocked;
}

static bool add_functions(State *state)
{
	return counts_attach(&state->counts, &state->db) && reasons_attach(&state->db);
}

static bool open_file(State *state, const char *path, OpenMode mode)
{
	sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0); /* which takes a lock for each allocation */
	if (!check_file(path, mode))
		return false;
	state->unlocked = mode < STATE_WRITE && must_read_unlocked(path);
	int flags = state->unlocked ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE;
	if (!db_open(&state->db, path, flags | (mode == STATE_CREATE ? SQLITE_OPEN_CREATE : 0)))
		return false;
	state->real_path = str_dup(str_of(sqlite3_db_filename(state->db.sqlite, "main")));
	state->file = open(path, O_RDONLY | O_CLOEXEC);
	if (state->file < 0 || fstat(state->file, &state->opened) != 0)
		return fail("%s: %s", path, strerror(errno));
	return add_functions(state);
}

/* A reader moves an older file up if it can do so at once, and else reads it as it is. */
static bool read_older_format(State *state, int64_t version)
{
	Db *db = &state->db;
	db->impatient = true;
	bool moved = state->lock >= 0 && schema_migrate(db, &swim_schema, state->lock);
	db->impatient = db->failed = false;
	if (moved)
		return true;
	if (state->lock >= 0)
		close(state->lock);
	state->lock = -1;
	return schema_read_older(db, version) && add_functions(state);
}

static bool open_database(State *state, const char *path, OpenMode mode)
{
	Db *db = &state->db;
	int64_t version;
	if (!open_file(state, path, mode) || !schema_version(db, &swim_schema, &version))
		return false;
	if (version == 0 && mode != STATE_CREATE)
		return fail("%s is empty; start a crawl first", path);

	/* NORMAL cannot corrupt the file, though a power cut can undo the last commits. */
	db_script(db, "PRAGMA synchronous = NORMAL; PRAGMA cache_size = -6000;"
		      "PRAGMA journal_size_limit = 67108864; PRAGMA wal_autocheckpoint = 0");
	if (mode != STATE_PEEK && !sqlite3_db_readonly(db->sqlite, "main"))
		state->lock = lock_open(state->real_path);
	bool current = version == swim_schema.version;
	if (mode < STATE_WRITE)
		return !db->failed && (current || read_older_format(state, version));
	if (state->lock < 0)
		return false;
	schema_use_wal(db);
	return !db->failed && (current || schema_migrate(db, &swim_schema, state->lock));
}

State *state_open(const Options *options, OpenMode access)
{
	State *state = mem_new(sizeof *state);
	state->lock = state->file = -1;
	state->run_name = str_dup(str_of(state_run_name(options)));
	if (open_database(state, state_path(options), access))
		return state;
	state_close(state);
	return NULL;
}

void state_close(State *state)
{
	db_close(&state->db);
	if (state->file >= 0)
		close(state->file);
	if (state->lock >= 0)
		close(state->lock);
	for (size_t i = 0; i < state->runs.n; i++)
		run_free(state->runs.at[i]);
	free(state->runs.at);
	free(state->run_name);
	free(state->real_path);
	buf_free(&state->dictionary.text);
	buf_free(&state->key);
	buf_free(&state->root);
	free(state);
}
