#include "state/schema.h"

#include "base/error.h"
#include "record/meta.h"
#include "state/lock.h"

#include <unistd.h>

enum { APPLICATION_ID = 0x7377696D /* "swim" */, WAL_TRIES = 5000, WAL_NAP_MICROS = 2000 };

static const char *const steps[] = {
#include "format_1.inc"
	,
#include "format_2.inc"
	,
#include "format_3.inc"
	,
#include "format_4.inc"
};
static const char tables[] =
#include "tables.inc"
	;
static const char views[] =
#include "views.inc"
	;
const Schema swim_schema = {steps, COUNT(steps), tables};

static bool read_version(Db *db, const Schema *schema, int64_t *version)
{
	int64_t id = db_int(db, "PRAGMA application_id");
	*version = db_int(db, "PRAGMA user_version");
	bool empty = !id && !*version && !db_int(db, "SELECT count(*) FROM sqlite_master");
	if (db->failed)
		return false;
	if (!empty && (id != APPLICATION_ID || *version < 1))
		return fail("%s is not a swim database", db->path);
	return *version <= schema->version ||
	       fail("%s has format %lld, and this swim reads up to %lld; upgrade swim", db->path,
		    (long long)*version, (long long)schema->version);
}

bool schema_version(Db *db, const Schema *schema, int64_t *version)
{
	db_begin(db, false);
	bool ok = read_version(db, schema, version);
	return db_commit(db) && ok;
}

/* When several stages open a new file at once, this can fail without calling the busy handler. */
void schema_use_wal(Db *db)
{
	for (int tries = 1;; tries++) {
		int code = sqlite3_exec(db->sqlite, "PRAGMA journal_mode = WAL", NULL, NULL, NULL);
		if (code == SQLITE_OK)
			return;
		if (code != SQLITE_BUSY || tries == WAL_TRIES) {
			db_fail(db);
			return;
		}
		usleep(WAL_NAP_MICROS);
	}
}

/* meta_text(META, KEY) in SQL, for the migrations. It is NULL if META lacks that key. */
static void sql_meta_text(sqlite3_context *call, int count, sqlite3_value **values)
{
	Buf value = {0};
	if (meta_text(str_of((const char *)sqlite3_value_text(values[0])),
		      (const char *)sqlite3_value_text(values[count - 1]), &value)
		    .n)
		sqlite3_result_text64(call, value.p, value.n, SQLITE_TRANSIENT, SQLITE_UTF8);
	buf_free(&value);
}

static void take_steps(Db *db, const Schema *schema, int64_t version)
{
	sqlite3_create_function(db->sqlite, "meta_text", 2, SQLITE_UTF8, NULL, sql_meta_text, NULL,
				NULL);
	if (!version)
		db_script(db, schema->tables);
	for (; version && version < schema->version; version++)
		db_script(db, schema->steps[version]);
	db_script(db, views);
}

/* Gives the connection's empty main database all that the file `old` has, but for the bodies. */
static void copy_old_file(Db *db)
{
	Buf script = {0};
	sqlite3_stmt *row = db_query(
		db, "SELECT sql || iif(type = 'table' AND name != 'body', "
		    "printf('; INSERT INTO main.\"%w\" SELECT * FROM old.\"%w\"', name, name), '') "
		    "FROM old.sqlite_master WHERE type != 'trigger' AND name NOT LIKE 'sqlite%' "
		    "ORDER BY type != 'table'");
	while (db_row(db, row))
		buf_printf(&script, "%.*s;\n", FMT(column_str(row, 0)));
	db_script(db, buf_cstr(&script));
	buf_free(&script);
}

bool schema_read_older(Db *db, int64_t version)
{
	db_move_aside(db, "old");
	db_begin(db, false);
	copy_old_file(db);
	take_steps(db, &swim_schema, version);
	db_script(db, version < 3 ? "CREATE TEMP VIEW body AS SELECT *, NULL AS sent FROM old.body"
				  : "CREATE TEMP VIEW body AS SELECT * FROM old.body");
	return db_commit(db);
}

bool schema_migrate(Db *db, const Schema *schema, int lock)
{
	int64_t version;
	db_begin(db, true);
	bool ok = read_version(db, schema, &version);
	/* A program of this release takes no lock until the file has its format. */
	if (ok && version && version < schema->version && lock_any(lock))
		ok = fail(
			"an older swim is crawling %s; stop it or let it end, and this one will move the file to its new format",
			db->path);
	if (ok && version < schema->version) {
		take_steps(db, schema, version);
		Buf stamp = {0};
		buf_printf(&stamp, "PRAGMA application_id = %d; PRAGMA user_version = %lld",
			   APPLICATION_ID, (long long)schema->version);
		db_script(db, buf_cstr(&stamp));
		buf_free(&stamp);
	}
	return db_commit(db) && ok;
}
