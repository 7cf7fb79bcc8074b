#include "state/db.h"

#include "base/clock.h"
#include "base/error.h"

#include <errno.h>
#include <libgen.h>
#include <unistd.h>

#define BUSY_NOTICE (5 * SECOND)
#define BUSY_LIMIT (10 * MINUTE)
#define SHORT_BUSY_LIMIT (SECOND / 4)
enum { FIRST_NAP_MICROS = 100, LONGEST_NAP_MICROS = 4000 };

/* SQLite's own handler soon sleeps 100 ms at a time, and misses the gaps between batches. */
static int wait_while_busy(void *context, int count)
{
	Db *db = context;
	if (count == 0)
		db->busy_since = clock_steady();
	usleep((useconds_t)MIN((count / 4 + 1) * FIRST_NAP_MICROS, LONGEST_NAP_MICROS));
	Millis waited = clock_steady() - db->busy_since;
	if (waited > BUSY_NOTICE && !db->told_of_wait) {
		db->told_of_wait = true;
		report("waiting for another program to end its transaction on %s", db->path);
	}
	return waited < (db->impatient ? SHORT_BUSY_LIMIT : BUSY_LIMIT);
}

static bool in_read_only_folder(const Db *db)
{
	char *path = realpath(db->path, NULL);
	bool read_only = path && access(dirname(path), W_OK) != 0;
	free(path);
	return read_only;
}

bool db_fail(Db *db)
{
	if (db->failed)
		return false;
	db->failed = true;
	int code = sqlite3_errcode(db->sqlite), system = sqlite3_system_errno(db->sqlite);
	system = system ? system : errno;
	if (code == SQLITE_NOTADB)
		return fail("%s is not a swim database", db->path);
	if ((code == SQLITE_READONLY || code == SQLITE_CANTOPEN) && in_read_only_folder(db))
		return fail("%s: its folder is read-only, and SQLite needs to make a file there; "
			    "use a copy elsewhere",
			    db->path);
	if (code == SQLITE_IOERR || code == SQLITE_CANTOPEN)
		return fail("%s: %s: %s", db->path, sqlite3_errmsg(db->sqlite), strerror(system));
	return fail("%s: %s", db->path, sqlite3_errmsg(db->sqlite));
}

/* Without the ./, SQLite would give ":memory:" a meaning of its own. */
static const char *uri_of(const char *path, bool immutable, Buf *uri)
{
	buf_add(uri, path[0] == '/' ? S("file:") : S("file:./"));
	for (const char *c = path; *c; c++)
		buf_add_hex(uri, S("%"), *c);
	buf_add(uri, immutable ? S("?immutable=1") : S(""));
	return buf_cstr(uri);
}

static bool connect_to(Db *db, const char *uri, int flags)
{
	if (sqlite3_open_v2(uri, &db->sqlite, flags | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_URI, NULL))
		return db_fail(db);
	sqlite3_busy_handler(db->sqlite, wait_while_busy, db);
	return true;
}

bool db_open(Db *db, const char *path, int flags)
{
	*db = (Db){.path = str_dup(str_of(path))};
	Buf uri = {0};
	bool ok = connect_to(db, uri_of(path, flags & SQLITE_OPEN_READONLY, &uri), flags);
	buf_free(&uri);
	return ok;
}

bool db_open_temporary(Db *db, const char *schema)
{
	*db = (Db){.path = str_dup(S("a temporary file (TMPDIR names its folder)"))};
	return connect_to(db, "", SQLITE_OPEN_READWRITE) &&
	       db_script(db, "PRAGMA temp_store = FILE; PRAGMA journal_mode = OFF;"
			     "PRAGMA cache_size = -8000; BEGIN") &&
	       db_script(db, schema);
}

static void finalize(void *statement)
{
	sqlite3_finalize(statement);
}

void db_move_aside(Db *db, const char *name)
{
	Buf uri = {0};
	uri_of(db->path, sqlite3_db_readonly(db->sqlite, "main"), &uri);
	map_free(&db->statements, finalize);
	sqlite3_close(db->sqlite);
	if (connect_to(db, "", SQLITE_OPEN_READWRITE))
		db_run(db, "ATTACH ? AS ?", Text(buf_str(&uri)), Text(str_of(name)));
	buf_free(&uri);
}

void db_close(Db *db)
{
	map_free(&db->statements, finalize);
	sqlite3_close(db->sqlite);
	free(db->path);
}

static int bind(sqlite3_stmt *query, int index, const SqlValue *value)
{
	Str text = value->text;
	switch (value->type) {
	case SQLITE_INTEGER:
		return sqlite3_bind_int64(query, index, value->number);
	case SQLITE_TEXT:
		return sqlite3_bind_text64(query, index, text.p, text.n, SQLITE_STATIC,
					   SQLITE_UTF8);
	case SQLITE_BLOB:
		return sqlite3_bind_blob64(query, index, text.n ? text.p : "", text.n,
					   SQLITE_STATIC);
	default:
		return sqlite3_bind_null(query, index);
	}
}

sqlite3_stmt *db_query_with(Db *db, const char *sql, SqlValues values)
{
	if (db->failed)
		return NULL;
	Str key = {(const char *)&sql, sizeof sql};
	sqlite3_stmt *query = map_get(&db->statements, key);
	if (!query) {
		if (sqlite3_prepare_v3(db->sqlite, sql, -1, SQLITE_PREPARE_PERSISTENT, &query,
				       NULL)) {
			db_fail(db);
			return NULL;
		}
		map_put(&db->statements, key, query);
	}
	if (sqlite3_bind_parameter_count(query) != values.count) {
		db->failed = true;
		failure_set("a fault in swim: %d arguments do not fit '%s'", values.count, sql);
		return NULL;
	}
	for (int i = values.count; i > 0; i--)
		if (bind(query, i, &values.at[i]) != SQLITE_OK)
			db_fail(db);
	return query;
}

bool db_row(Db *db, sqlite3_stmt *query)
{
	int code = db->failed ? SQLITE_DONE : sqlite3_step(query);
	if (code == SQLITE_ROW)
		return true;
	if (code != SQLITE_DONE)
		db_fail(db);
	db_done(query);
	return false;
}

int64_t db_run_with(Db *db, const char *sql, SqlValues values)
{
	sqlite3_stmt *query = db_query_with(db, sql, values);
	while (db_row(db, query))
		continue;
	return db->failed ? 0 : sqlite3_changes(db->sqlite);
}

int64_t db_int_with(Db *db, const char *sql, SqlValues values)
{
	sqlite3_stmt *query = db_query_with(db, sql, values);
	int64_t number = db_row(db, query) ? column_int(query, 0) : 0;
	db_done(query);
	return number;
}

Ids db_ids(Db *db, sqlite3_stmt *query)
{
	Ids ids = {0};
	while (db_row(db, query))
		PUSH(ids, column_int(query, 0));
	return ids;
}

bool db_script(Db *db, const char *sql)
{
	return !db->failed &&
	       (sqlite3_exec(db->sqlite, sql, NULL, NULL, NULL) == SQLITE_OK || db_fail(db));
}

void db_begin(Db *db, bool writing)
{
	db_run(db, writing ? "BEGIN IMMEDIATE" : "BEGIN");
}

bool db_commit(Db *db)
{
	db_run(db, "COMMIT");
	if (db->failed)
		db_rollback(db);
	return !db->failed;
}

void db_rollback(Db *db)
{
	sqlite3_exec(db->sqlite, "ROLLBACK", NULL, NULL, NULL);
}
