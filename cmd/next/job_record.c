#include "next/job_record.h"

#include "record/id.h"
#include "record/meta.h"
#include "record/post.h"
#include "record/record.h"
#include "state/request.h"
#include "url/logout.h"

#include <sys/stat.h>

enum {
	URL,
	HANDLER,
	ARGS,
	ATTEMPTS,
	DEPTH,
	TRIES,
	REL,
	PRIORITY,
	CHECKING,
	META,
	HEADERS,
	METHOD,
	DATA,
	DATA_TYPE,
	ONLY_REQUISITE,
	LOGOUT,
	KEY,
	IS_SEED,
	HAS_BODY,
	PAGE_META,
	IS_HTML,
	OLD_PAGE,
	DATING,
	FETCHED
};

static void add_validators(Buf *meta, Str headers)
{
	Str rest = headers, value;
	if (headers_next(&rest, S("ETag"), &value))
		meta_add(meta, "etag", value);
	if (headers_next(&headers, S("Last-Modified"), &value))
		meta_add(meta, "modified", value);
}

/* As in a browser, that is the page with the link, whatever redirects came between. */
static void add_referer(Buf *meta, Db *db, int64_t request)
{
	sqlite3_stmt *row = db_query(
		db,
		"WITH RECURSIVE up (parent, hops) AS (SELECT parent, hops FROM request WHERE id = ? UNION "
		"SELECT r.parent, r.hops FROM up JOIN request r ON r.id = up.parent WHERE up.hops) "
		"SELECT url FROM up JOIN request ON id = up.parent WHERE NOT up.hops",
		Int(request));
	while (db_row(db, row))
		meta_add(meta, "referer", column_str(row, 0));
}

/* A 304 is of use only if the body is kept: here, or in a large file that is still whole. */
static bool body_is_kept(State *state, sqlite3_stmt *row)
{
	Str meta = column_str(row, PAGE_META);
	if (column_int(row, HAS_BODY) || !meta_has(meta, "file"))
		return column_int(row, HAS_BODY);
	Buf stored = {0};
	struct stat file;
	state_find_file(state, meta_text(meta, "file", &stored), &state->root);
	buf_free(&stored);
	return stat(buf_cstr(&state->root), &file) == 0 &&
	       file.st_size == meta_int(meta, "size", -1);
}

static bool is_conditional(State *state, const Run *run, sqlite3_stmt *row)
{
	/* A 304 would keep the empty shell of a page that was stored before --render. */
	bool to_render = column_int(row, IS_HTML) && opt_has(&run->settings, OPT_RENDER);
	/* An unchanged page gets a job only if a stage has dropped its stored record. */
	bool dropped = column_int(row, OLD_PAGE) == OLD_PAGE_UNCHANGED;
	/* Only a page that is fetched in full is tested against --expect. */
	bool unexpected = meta_lists(column_str(row, PAGE_META), "note", "unexpected");
	bool useless = column_int(row, FETCHED) < run->headers_changed ||
		       (column_int(row, DATING) == DATES_USELESS &&
			!headers_get(column_str(row, HEADERS), S("ETag")).n);
	return !column_str(row, METHOD).n && !column_int(row, CHECKING) && !run->refetch &&
	       !to_render && !dropped && !unexpected && !useless && body_is_kept(state, row);
}

static bool logs_out(const Run *run, sqlite3_stmt *row)
{
	Str key = column_str(row, KEY);
	return !column_int(row, IS_SEED) &&
	       (column_int(row, LOGOUT) || target_logs_out(str_cut(&key, '\n'))) &&
	       !opt_has(&run->settings, OPT_FOLLOW_LOGOUT);
}

/* A public site's requisites may not lead to a private address. A seed's own host may be one. */
static bool must_be_public(State *state, const Run *run, Str text)
{
	Url url = {0};
	bool off_site = !run->private && !opt_has(&run->settings, OPT_ALLOW_PRIVATE) &&
			url_parse(&url, text, NULL, S(""));
	if (off_site) {
		Str root = scope_root(&run->scope, &url, &state->root);
		off_site = !db_int(
			&state->db,
			"SELECT 1 FROM root WHERE run = ?1 AND root >= ?2 || '/' AND root < ?2 || '0'",
			Int(run->id), Text(str_cut(&root, '/')));
	}
	url_free(&url);
	return off_site;
}

static void add_meta(State *state, Buf *meta, const Run *run, sqlite3_stmt *row)
{
	Str rel = column_str(row, REL);
	Post post = {column_str(row, METHOD).n > 0, column_str(row, DATA),
		     column_str(row, DATA_TYPE)};
	meta_add_int(meta, "depth", column_int(row, DEPTH));
	meta_add_int(meta, "try", column_int(row, TRIES) + 1);
	if (rel.n)
		meta_add(meta, "rel", str_eq(rel, S("sitemap-guess")) ? S("sitemap") : rel);
	if (column_int(row, PRIORITY))
		meta_add_int(meta, "priority", column_int(row, PRIORITY));
	if (column_int(row, CHECKING))
		meta_add_int(meta, "follow", 0);
	/* Only the fetcher knows whether cookies are on. */
	if (logs_out(run, row))
		meta_add_int(meta, "logout", 1);
	if (column_int(row, ONLY_REQUISITE) && must_be_public(state, run, column_str(row, URL)))
		meta_add_int(meta, "public-only", 1);
	if (opt_is(&run->settings, OPT_BODIES, "wire"))
		meta_add_int(meta, "wire", 1);
	post_to_meta(meta, post);
	if (is_conditional(state, run, row))
		add_validators(meta, column_str(row, HEADERS));
	meta_copy(meta, column_str(row, META));
}

void job_record_add(State *state, const Run *run, int64_t request, Buf *out)
{
	Db *db = &state->db;

	sqlite3_stmt *row = db_query(
		db,
		"SELECT url, handler, args, attempts, depth, tries, rel, priority, checking, r.meta, "
		"p.headers, method, data, content_type, only_requisite, logout, key, seed AND NOT hops, p.body, p.meta, "
		"p.type LIKE '%html%', old_page, dating, fetched "
		"FROM request r LEFT JOIN response p ON p.id = r.response AND p.status = 200 "
		"WHERE r.id = ?",
		Int(request));
	if (!db_row(db, row))
		return;
	Buf *meta = &state->key;
	meta->n = 0;
	add_meta(state, meta, run, row);
	if (opt_is(&run->settings, OPT_REFERER, "auto"))
		add_referer(meta, db, request);

	record_begin(out, RECORD_JOB);
	job_id_add(out, (JobId){str_of(run->token), request, column_int(row, ATTEMPTS) + 1});
	for (int column = URL; column <= ARGS; column++)
		record_add(out, column_str(row, column));
	record_add_escaped(out, buf_str(meta));
	record_end(out, RECORD_JOB);
	db_done(row);
}

void job_record_add_probe(State *state, const Run *run, int64_t request, int64_t page, bool session,
			  Buf *out)
{
	Db *db = &state->db;
	sqlite3_stmt *row = db_query(
		db,
		"SELECT iif(method IS NULL AND ?2, url, (SELECT origin || iif(?2, '/', '/robots.txt') FROM site WHERE id = site)), only_requisite "
		"FROM request WHERE id = ?1",
		Int(page ? page : request), Int(page));
	if (!db_row(db, row))
		return;
	Buf *meta = &state->key;
	meta->n = 0;
	meta_add_int(meta, "probe", 1);
	meta_add_int(meta, "priority", INT32_MAX);
	/* Only the probe of a session needs the body. */
	meta_add_int(meta, session ? "session" : "follow", session);
	if (column_int(row, 1) && must_be_public(state, run, column_str(row, 0)))
		meta_add_int(meta, "public-only", 1);

	record_begin(out, RECORD_JOB);
	job_id_add(out, (JobId){str_of(run->token), request, 0});
	record_add(out, column_str(row, 0));
	record_add(out, S(""));
	record_add(out, S(""));
	record_add_escaped(out, buf_str(meta));
	record_end(out, RECORD_JOB);
	db_done(row);
}
