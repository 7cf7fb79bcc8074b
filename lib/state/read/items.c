/* Looking into items. */
#include "state/read/cursor.h"

#include "state/read/rows.h"

/* SQLite ends a JSON string at \u0000, so this pair, which UTF-8 never has, stands in for it. */
#define NUL_ESCAPE S("\\u0000")
#define NUL_STAND_IN S("\xC0\x80")

/* Finding a number's spelling takes a search of its item, so those of a huge one are rounded. */
enum { SEARCHED_SIZE = 64 << 10 };

static Str hide_nuls(Str json, Buf *out)
{
	if (!str_contains(json, NUL_ESCAPE))
		return json;
	out->n = 0;
	while (json.n) {
		bool nul = str_starts(json, NUL_ESCAPE);
		Str piece = str_upto(json, nul ? NUL_ESCAPE.n : json.p[0] == '\\' ? 2 : 1);
		buf_add(out, nul ? NUL_STAND_IN : piece);
		json = str_from(json, piece.n);
	}
	return buf_str(out);
}

static Str restore_nuls(Str text, Str nul, Buf *out)
{
	if (!str_contains(text, NUL_STAND_IN))
		return text;
	out->n = 0;
	while (text.n) {
		bool found = str_starts(text, NUL_STAND_IN);
		buf_add(out, found ? nul : str_upto(text, 1));
		text = str_from(text, found ? NUL_STAND_IN.n : 1);
	}
	return buf_str(out);
}

void rows_fields(Rows *rows, Str json, FieldVisitor *visit, void *context)
{
	Db *db = &rows->state->db;
	Buf copy = {0}, name = {0}, value = {0};
	/*
	 * A fraction keeps its spelling only within an array, which two paths give: [null,1.10].
	 * No path can name a key that has a quote in it, or the second of two that are alike.
	 */
	sqlite3_stmt *row =
		db_query(db,
			 "SELECT key, type = 'text', CASE WHEN type IN ('true', 'false') THEN type "
			 "WHEN typeof(value) != 'real' THEN value "
			 "WHEN NOT ?2 OR key = '' OR instr(key, '\"') THEN quote(value) "
			 "WHEN json_extract(?1, fullkey) IS NOT value THEN quote(value) "
			 "ELSE rtrim(substr(json_extract(?1, '$[0]', fullkey), 7), ']') END "
			 "FROM json_each(?1)",
			 Text(hide_nuls(json, &copy)), Int(json.n <= SEARCHED_SIZE));
	while (db_row(db, row))
		visit(context, restore_nuls(column_str(row, 0), S("\0"), &name),
		      restore_nuls(column_str(row, 2), column_int(row, 1) ? S("\0") : NUL_ESCAPE,
				   &value));
	buf_free(&copy);
	buf_free(&name);
	buf_free(&value);
}

bool rows_check_item_name(Rows *rows, Str name)
{
	Db *db = &rows->state->db;
	sqlite3_stmt *row =
		db_query(db,
			 "SELECT max(kind = ?2), coalesce(group_concat(kind, ', '), 'none') FROM "
			 "(SELECT DISTINCT coalesce(name, '-') AS kind FROM items WHERE run = ?1 "
			 "ORDER BY kind)",
			 Text(str_of(rows->state->run_name)), Text(name));
	bool ok = db_row(db, row) &&
		  (column_int(row, 0) ||
		   fail("the run '%s' has no items named '%.*s'; its kinds of item are: %.*s",
			rows->state->run_name, FMT(name), FMT(column_str(row, 1))));
	db_done(row);
	return ok;
}
