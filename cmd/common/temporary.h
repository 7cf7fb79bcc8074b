/* Room on disk for what would not fit in memory. It has no name, so a kill leaves nothing behind.
 */
#ifndef SWIM_TEMPORARY_H
#define SWIM_TEMPORARY_H

#include "state/db.h"

/* Opens an empty database, and runs `schema` in it, or dies. The caller calls db_close. */
void temporary_database(Db *db, const char *schema);
/* Opens an empty file in $TMPDIR, or else in /var/tmp or /tmp as SQLite does. Returns -1 if not. */
int temporary_file(void);

#endif
