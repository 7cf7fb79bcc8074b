#include "query/posts.h"

#include "query/cursor.h"

bool rows_have_posts(Rows *rows)
{
	return db_int(&rows->state->db,
		      "SELECT 1 FROM request WHERE +run = ? AND method IS NOT NULL LIMIT 1",
		      Int(rows->run));
}

void rows_targets(Rows *rows, const StoredPage *page, TargetVisitor *visit, void *context)
{
	enum { URL, METHOD, DATA, REL };
	Db *db = &rows->state->db;
	sqlite3_stmt *link = db_query(
		db,
		"SELECT r.url, coalesce(r.method, 'GET'), r.data, rel.key FROM extraction x, "
		"json_each(x.links) rel, json_each(rel.value) target CROSS JOIN request r "
		"WHERE x.id = ? AND r.id = target.value",
		Int(page->extraction));
	while (db_row(db, link)) {
		Row target = {.url = column_str(link, URL),
			      .method = column_str(link, METHOD),
			      .data = column_str(link, DATA)};
		visit(context, &target, column_str(link, REL));
	}
}
