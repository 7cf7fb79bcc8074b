/* The file's format, and moving an older file up to it. */
#ifndef SWIM_SCHEMA_H
#define SWIM_SCHEMA_H

#include "state/db.h"

typedef struct {
	const char *const *steps; /* steps[n] is the SQL that turns format n into n + 1 */
	int64_t version;
	const char *tables; /* of a new file */
} Schema;

extern const Schema swim_schema;

/* Finds the file's format, and writes nothing. Fails if it is not ours, or is newer. */
bool schema_version(Db *db, const Schema *schema, int64_t *version);
/* Puts the file in WAL mode, which a new file and a copy by VACUUM INTO are not in. */
void schema_use_wal(Db *db);
/* Takes all the steps that the file lacks in one transaction, unless `lock` shows it in use. */
bool schema_migrate(Db *db, const Schema *schema, int lock);
/* Leaves a file of an older format as it is, and moves the connection to a migrated copy. */
bool schema_read_older(Db *db, int64_t version);

#endif
