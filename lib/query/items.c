/* Looking into items. */
#include "query/cursor.h"

#include "query/rows.h"

bool rows_check_item_name(Rows *rows, Str name)
{
	Db *db = &rows->state->db;
	sqlite3_stmt *row = db_query(
		db,
		"SELECT max(kind = ?2), coalesce(group_concat(kind, ', '), 'none') FROM (SELECT DISTINCT "
		"coalesce(name, '-') AS kind FROM request r CROSS JOIN item ON item.extraction IN (r.previous_extraction, "
		"(SELECT extraction FROM response WHERE id = r.response)) WHERE +r.run = ?1 ORDER BY kind)",
		Int(rows->run), Text(name));
	bool ok = db_row(db, row) &&
		  (column_int(row, 0) ||
		   fail("the run '%s' has no items named '%.*s'; its kinds of item are: %.*s",
			rows->state->run_name, FMT(name), FMT(column_str(row, 1))));
	db_done(row);
	return ok;
}
