/* Reading what is stored for a row. */
#include "query/cursor.h"
#include "query/rows.h"
#include "record/id.h"
#include "record/meta.h"
#include "record/post.h"
#include "record/shared_bodies.h"
#include "state/bodies.h"
#include "state/run.h"

/* A page's META, which names where its large file is now. */
static Str with_moved_file(Rows *rows, Str meta)
{
	if (!meta_has(meta, "file"))
		return meta;
	Buf stored = {0}, found = {0};
	state_find_file(rows->state, meta_text(meta, "file", &stored), &found);
	rows->meta.n = 0;
	while (meta.n) {
		Str pair = str_cut(&meta, '&');
		if (str_starts(pair, S("file=")))
			meta_add(&rows->meta, "file", buf_str(&found));
		else
			meta_copy(&rows->meta, pair);
	}
	buf_free(&stored);
	buf_free(&found);
	return buf_str(&rows->meta);
}

static bool read_page(Rows *rows, int64_t id, Buf *text, StoredPage *page)
{
	Db *db = &rows->state->db;
	sqlite3_stmt *row = db_query(
		db,
		"SELECT attempt, iif(sent = 1, body.hash | 1, body), extraction, size, fetched, status, "
		"type, meta, headers, body FROM response "
		"LEFT JOIN body ON body.id = body WHERE response.id = ?",
		Int(id));
	if (!db_row(db, row))
		return false;
	*page = (StoredPage){.id = id,
			     .attempt = column_int(row, 0),
			     .body = column_int(row, 1),
			     .body_row = column_int(row, 9),
			     .extraction = column_int(row, 2),
			     .size = column_int(row, 3),
			     .fetched = column_int(row, 4),
			     .status = (int)column_int(row, 5)};
	Str type = column_str(row, 6), meta = with_moved_file(rows, column_str(row, 7));
	buf_set(text, type);
	buf_add(text, meta);
	buf_add(text, column_str(row, 8));
	page->type = str_upto(buf_str(text), type.n);
	page->meta = str_upto(str_from(buf_str(text), type.n), meta.n);
	page->headers = str_from(buf_str(text), type.n + meta.n);
	db_done(row);
	return true;
}

static bool read_version(Rows *rows, const Row *row, bool earlier, StoredPage *page)
{
	int64_t extraction = earlier ? row->earlier.extraction : row->own.extraction;
	if (!read_page(rows, earlier ? row->earlier.response : row->own.response,
		       &rows->pages[earlier], page))
		return false;
	page->extraction = extraction < 0 ? page->extraction : extraction;
	return true;
}

bool rows_page(Rows *rows, const Row *row, StoredPage *page)
{
	return read_version(rows, row, rows->previous, page);
}

bool rows_earlier_page(Rows *rows, const Row *row, StoredPage *page)
{
	return db_int(&rows->state->db, "SELECT settled FROM response WHERE id = ?",
		      Int(row->earlier.response)) &&
	       read_version(rows, row, true, page);
}

bool rows_body(Rows *rows, const StoredPage *page, Str *bytes)
{
	if (page->body)
		return bodies_read(rows->state, &rows->codec, page->body_row, bytes, NULL);
	if (!page->status)
		return fail("no response came, so there is no body");
	return fail("its body was not kept: %s",
		    meta_has(page->meta, "body")
			    ? "it was only checked, of another --type, or left on a worker"
			    : "it was fetched with --bodies none");
}

bool rows_body_as_sent(Rows *rows, const StoredPage *page, Str *bytes, bool *as_sent)
{
	return bodies_read(rows->state, &rows->codec, page->body_row, bytes, as_sent);
}

bool rows_add_record(Rows *rows, const Row *row, const StoredPage *page, Buf *out)
{
	const Run *run = run_current(rows->state);
	Str body = S("");
	if (!run || (page->body && !rows_body(rows, page, &body)))
		return false;
	Buf *meta = &rows->meta;
	meta->n = 0;
	meta_add_int(meta, "depth", row->depth);
	if (row->rel.n)
		meta_add(meta, "rel", row->rel);
	if (row->checking)
		meta_add_int(meta, "follow", 0);
	post_to_meta(meta, (Post){str_eq(row->method, S("POST")), row->data, row->content_type});
	meta_add_time(meta, "time", page->fetched);
	meta_copy(meta, page->meta);
	/* This pass's link may have brought other x- keys than the page's. The last value counts.
	 */
	for (Str rest = row->meta; rest.n;) {
		Str pair = str_cut(&rest, '&');
		if (!str_listed(page->meta, '&', pair))
			meta_copy(meta, pair);
	}
	if (page->status && !page->body && !meta_has(page->meta, "body"))
		meta_add(meta, "body", S("omitted"));
	if (row->unprocessed.n &&
	    !str_listed(S("drain new-handler new-rules"), ' ', row->unprocessed))
		meta_add_int(meta, "failed-before", 1);
	meta_add_int(meta, "stored", 1);

	record_begin(out, RECORD_PAGE);
	job_id_add(out, (JobId){str_of(run->token), row->id, page->attempt});
	record_add(out, row->url);
	record_add(out, row->handler);
	record_add(out, row->args);
	record_add_escaped(out, buf_str(meta));
	buf_addc(out, '\t');
	buf_add_int(out, page->status);
	record_add(out, page->type);
	record_add(out, page->headers);
	if (!shared_add(FROM_NEXT, out, body, S("")))
		record_add(out, body);
	record_end(out, RECORD_PAGE);
	return true;
}

void rows_link_ids(Rows *rows, const StoredPage *page, LinkIdVisitor *visit, void *context)
{
	Db *db = &rows->state->db;
	sqlite3_stmt *row =
		db_query(db,
			 "SELECT target.value, rel.key FROM extraction x, "
			 "json_each(x.links) rel, json_each(rel.value) target WHERE x.id = ?",
			 Int(page->extraction));
	while (db_row(db, row))
		visit(context, column_int(row, 0), column_str(row, 1));
}

void rows_items(Rows *rows, const StoredPage *page, ItemVisitor *visit, void *context)
{
	Db *db = &rows->state->db;
	sqlite3_stmt *row =
		db_query(db, "SELECT name, meta, data FROM item WHERE extraction = ? ORDER BY id",
			 Int(page->extraction));
	while (db_row(db, row))
		visit(context, column_str(row, 0), column_str(row, 1), column_str(row, 2));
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
