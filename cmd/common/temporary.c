#include "common/temporary.h"

#include "common/cli.h"

#include <errno.h>
#include <unistd.h>

void temporary_database(Db *db, const char *schema)
{
	*db = (Db){.path = str_dup(S("a temporary file (TMPDIR names its folder)"))};
	int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
	must((sqlite3_open_v2("", &db->sqlite, flags, NULL) == SQLITE_OK || db_fail(db)) &&
	     db_script(db, "PRAGMA temp_store = FILE; PRAGMA journal_mode = OFF;"
			   "PRAGMA cache_size = -8000; BEGIN") &&
	     db_script(db, schema));
}

int temporary_file(void)
{
	const char *folders[] = {getenv("TMPDIR"), "/var/tmp", "/tmp"};
	Buf path = {0};
	int fd = -1;
	for (size_t i = !folders[0]; fd < 0 && i < COUNT(folders); i++) {
		path.n = 0;
		buf_printf(&path, "%s/swim-XXXXXX", folders[i]);
		if ((fd = mkstemp(buf_cstr(&path))) >= 0)
			unlink(path.p);
		else
			failure_set("%s: %s", folders[i], strerror(errno));
	}
	buf_free(&path);
	return fd;
}
