#include "state/schema.h"

#include "base/error.h"
#include "state/lock.h"

#include <unistd.h>

enum { APPLICATION_ID = 0x7377696D /* "swim" */, WAL_TRIES = 5000, WAL_NAP_MICROS = 2000 };

static const char *const steps[] = {
#include "format_1.inc"
	,
#include "format_2.inc"
	,
#include "format_3.inc"
};
static const char format_1_as_2[] =
#include "format_1_as_2.inc"
	;
static const char format_2_as_2[] = "CREATE TEMP VIEW request_2 AS SELECT * FROM main.request;"
				    "CREATE TEMP VIEW health_2 AS SELECT * FROM main.health";
static const char older_as_3[] =
#include "older_as_3.inc"
	;
const Schema swim_schema = {steps, COUNT(steps)};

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

bool schema_disguise(Db *db, int64_t version)
{
	return db_script(db, "PRAGMA temp_store = MEMORY") &&
	       db_script(db, version == 1 ? format_1_as_2 : format_2_as_2) &&
	       db_script(db, older_as_3);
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
		while (version < schema->version)
			db_script(db, schema->steps[version++]);
		Buf stamp = {0};
		buf_printf(&stamp, "PRAGMA application_id = %d; PRAGMA user_version = %lld",
			   APPLICATION_ID, (long long)version);
		db_script(db, buf_cstr(&stamp));
		buf_free(&stamp);
	}
	return db_commit(db) && ok;
}
