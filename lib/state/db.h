/*
 * One SQLite connection. The first error sticks and turns later calls into
 * no-ops that find no rows, so code between db_begin and db_commit need not check each step.
 */
#ifndef SWIM_DB_H
#define SWIM_DB_H

#include "base/buf.h"
#include "base/map.h"

#include <sqlite3.h>

typedef struct {
	sqlite3 *sqlite;
	char *path;
	Map statements; /* by the address of their text */
	bool failed, told_of_wait;
	int64_t busy_since;
	bool impatient; /* it waits only a moment for another writer */
} Db;

typedef struct {
	int type; /* SQLITE_INTEGER and so on */
	int64_t number;
	Str text;
} SqlValue;

/* Parameters. Id and Text give NULL for 0 and for empty text. Text must outlive the query. */
static inline SqlValue Int(int64_t number)
{
	return (SqlValue){.type = SQLITE_INTEGER, .number = number};
}

static inline SqlValue Id(int64_t id)
{
	return (SqlValue){.type = id ? SQLITE_INTEGER : SQLITE_NULL, .number = id};
}

static inline SqlValue Text(Str text)
{
	return (SqlValue){.type = text.n ? SQLITE_TEXT : SQLITE_NULL, .text = text};
}

static inline SqlValue Blob(Str bytes)
{
	return (SqlValue){.type = SQLITE_BLOB, .text = bytes};
}

/*
 * `flags` are sqlite3_open_v2's. With SQLITE_OPEN_READONLY no -wal or -shm file is read or made,
 * so nobody may write meanwhile. Close the Db even when this fails.
 */
bool db_open(Db *db, const char *path, int flags);
/* Opens an empty database with no name, for what would not fit in memory, and runs `schema`. */
bool db_open_temporary(Db *db, const char *schema);
/* Connects anew, to an empty temporary database that has the file attached under that name. */
void db_move_aside(Db *db, const char *name);
void db_close(Db *db);
/* Makes SQLite's last error the cause of failure. Returns false. */
bool db_fail(Db *db);

typedef struct {
	const SqlValue *at; /* from 1, like the parameters */
	int count;
} SqlValues;

/* Each takes a string constant and a SqlValue for each of its parameters, and fails if they differ.
 */
#define DB_ARRAY(...) ((const SqlValue[]){{0}, __VA_ARGS__})
#define DB_CALL(function, db, sql, ...)                                                            \
	function(db, sql, (SqlValues){DB_ARRAY(__VA_ARGS__), (int)COUNT(DB_ARRAY(__VA_ARGS__)) - 1})
/* Starts a query. Read it with db_row, and call db_done if you leave before its end. */
#define db_query(...) DB_CALL(db_query_with, __VA_ARGS__)
/* Runs a statement, and returns how many rows it changed. */
#define db_run(...) DB_CALL(db_run_with, __VA_ARGS__)
/* Returns the first column of the first row, or 0. */
#define db_int(...) DB_CALL(db_int_with, __VA_ARGS__)
/* Runs an INSERT, and returns the new row's id. */
#define db_insert(db, ...)                                                                         \
	(db_run(db, __VA_ARGS__), (int64_t)sqlite3_last_insert_rowid((db)->sqlite))

sqlite3_stmt *db_query_with(Db *db, const char *sql, SqlValues values);
int64_t db_run_with(Db *db, const char *sql, SqlValues values);
int64_t db_int_with(Db *db, const char *sql, SqlValues values);
bool db_row(Db *db, sqlite3_stmt *query);
/* Finishes a query, and gives the first column of each row. The caller frees `at`. */
typedef ARRAY(int64_t) Ids;
Ids db_ids(Db *db, sqlite3_stmt *query);
/* Runs statements that take no parameters. */
bool db_script(Db *db, const char *sql);

static inline void db_done(sqlite3_stmt *query)
{
	sqlite3_reset(query);
}

static inline int64_t column_int(sqlite3_stmt *query, int column)
{
	return sqlite3_column_int64(query, column);
}

/* Text or a blob, good until the next row. */
static inline Str column_str(sqlite3_stmt *query, int column)
{
	const char *bytes = sqlite3_column_blob(query, column);
	return (Str){bytes ? bytes : "", (size_t)sqlite3_column_bytes(query, column)};
}

/* Begins a transaction, as the one writer or as a reader. */
void db_begin(Db *db, bool writing);
/* Commits it, or rolls it back and returns false if anything in it failed. */
bool db_commit(Db *db);
void db_rollback(Db *db);

#endif
