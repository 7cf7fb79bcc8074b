#include "query/attempts.h"

#include "query/cursor.h"
#include "record/meta.h"

Str rows_last_detail(Rows *rows, const Row *row, Buf *out)
{
	Db *db = &rows->state->db;
	sqlite3_stmt *last = db_query(
		db, "SELECT meta FROM response WHERE request = ? ORDER BY attempt DESC LIMIT 1",
		Int(row->id));
	out->n = 0;
	while (db_row(db, last))
		meta_text(column_str(last, 0), "detail", out);
	return buf_str(out);
}
