#include "query/rows.h"

#include "frontier/frontier.h"
#include "http/media_type.h"
#include "http/status.h"
#include "query/cursor.h"
#include "record/meta.h"
#include "state/request.h"
#include "state/run.h"
#include "state/versions.h"

enum { ROWS_PER_TRANSACTION = 8192 };

#define SELECT_ROWS                                                                                                  \
	"SELECT id, parent, response, depth, tries, priority, created, updated, "                                    \
	"coalesce(status, -1), checking, seed, " NO_LASTING_ANSWER                                                   \
	", url, state, CASE state WHEN 'running' THEN 'leased' "                                                     \
	"WHEN 'pending' THEN coalesce(reason, 'queued') ELSE coalesce(reason, 'unprocessed: ' || unprocessed) END, " \
	"handler, args, rel, meta, unprocessed, coalesce(method, 'GET'), data, content_type FROM request r "

static bool read_selection(Rows *rows, const Options *selection)
{
	rows->states = opt_str(selection, OPT_STATE);
	rows->statuses = opt_str(selection, OPT_STATUS);
	rows->unprocessed = opt_has(selection, OPT_UNPROCESSED);
	rows->before = opt_has(selection, OPT_OLDER_THAN)
			       ? clock_now() - opt_int(selection, OPT_OLDER_THAN)
			       : INT64_MAX;
	for (Str rest = rows->states; rest.n;) {
		Str name = str_cut(&rest, ',');
		if (!str_listed(S("pending running done failed skipped"), ' ', name))
			return fail(
				"--state: '%.*s' is not pending, running, done, failed or skipped",
				FMT(name));
	}
	if (rows->statuses.n && !status_list_check(rows->statuses))
		return fail("--status: %s", failure());
	rows->types = opt_has(selection, OPT_OF_TYPE) ? selection : NULL;
	if (!media_types_check(selection, OPT_OF_TYPE))
		return false;
	const char *match = opt_text(selection, OPT_MATCH);
	return !match || pattern_compile(&rows->match, match, 0) || fail("--match: %s", failure());
}

bool rows_check(const Options *selection)
{
	Rows rows = {0};
	bool ok = read_selection(&rows, selection);
	if (ok && rows.match.code)
		pattern_free(&rows.match);
	return ok;
}

Rows *rows_open(State *state, const Options *selection)
{
	Rows *rows = mem_new(sizeof *rows);
	*rows = (Rows){.state = state, .run = run_id(state), .url = {.keeps_route = true}};
	rows->since = db_int(
		&state->db,
		"SELECT previous FROM pass WHERE run = ?1 AND number = (SELECT pass FROM run WHERE id = ?1)",
		Int(rows->run));
	if (read_selection(rows, selection))
		return rows;
	free(rows);
	return NULL;
}

/* Leaves the present row, within a transaction. */
static void leave_row(Rows *rows)
{
	db_done(rows->query);
	rows->query = NULL;
	rows->scanning = false;
	if (!rows->reading)
		state_begin(rows->state, false);
	rows->reading = true;
}

void rows_pause(Rows *rows)
{
	if (!rows->reading)
		return;
	leave_row(rows);
	rows->reading = false;
	state_commit(rows->state);
}

void rows_rewind(Rows *rows)
{
	rows_pause(rows);
	rows->last = 0;
}

bool rows_close(Rows *rows)
{
	rows_pause(rows);
	bool ok = state_ok(rows->state) && !rows->failed;
	if (rows->match.code)
		pattern_free(&rows->match);
	url_free(&rows->url);
	codec_free(&rows->codec);
	buf_free(&rows->text);
	buf_free(&rows->meta);
	buf_free(&rows->reason);
	buf_free(&rows->pages[0]);
	buf_free(&rows->pages[1]);
	free(rows);
	return ok;
}

static const Row *read_row(Rows *rows)
{
	Row *row = &rows->row;
	if (!db_row(&rows->state->db, rows->query)) {
		rows->scanning = false;
		return NULL;
	}
	int64_t *numbers[] = {&row->id,    &row->parent,   &row->response, &row->depth,
			      &row->tries, &row->priority, &row->created,  &row->updated};
	Str *texts[] = {&row->url,    &row->state, &row->reason,      &row->handler,
			&row->args,   &row->rel,   &row->meta,        &row->unprocessed,
			&row->method, &row->data,  &row->content_type};
	int column = 0;
	for (size_t i = 0; i < COUNT(numbers); i++)
		*numbers[i] = column_int(rows->query, column++);
	row->status = (int)column_int(rows->query, column++);
	row->checking = column_int(rows->query, column++);
	row->seed = column_int(rows->query, column++);
	row->failing = column_int(rows->query, column++);
	for (size_t i = 0; i < COUNT(texts); i++)
		*texts[i] = column_str(rows->query, column++);
	past_add_versions(rows, row);
	if (rows->reads)
		PUSH(*rows->reads, row->id);
	return row;
}

void rows_note_reads(Rows *rows, Ids *reads)
{
	rows->reads = reads;
}

void rows_select_by_page(Rows *rows)
{
	rows->by_page = true;
}

void rows_match_alias(Rows *rows, UrlAlias *alias, const void *context)
{
	rows->alias = alias;
	rows->alias_context = context;
}

static int status_of(Rows *rows, const Row *row)
{
	if (!rows->by_page || !row->response)
		return row->status;
	return (int)db_int(&rows->state->db, "SELECT status FROM response WHERE id = ?",
			   Int(row->response));
}

static bool has_listed_type(Rows *rows, const Row *row)
{
	Db *db = &rows->state->db;
	sqlite3_stmt *page =
		db_query(db, "SELECT type FROM response WHERE id = ?", Int(row->response));
	bool listed = db_row(db, page) &&
		      media_type_listed(rows->types, OPT_OF_TYPE, column_str(page, 0));
	db_done(page);
	return listed;
}

static bool selected(Rows *rows, const Row *row)
{
	if ((rows->states.n && !str_listed(rows->states, ',', row->state)) ||
	    (rows->statuses.n && !status_listed(rows->statuses, status_of(rows, row))) ||
	    row->updated > rows->before || (rows->types && !has_listed_type(rows, row)))
		return false;
	Match match = rows->match.code ? pattern_find(&rows->match, row->url, 0) : MATCH_FOUND;
	if (match == MATCH_NONE && rows->alias &&
	    rows->alias(rows->alias_context, row->url, &rows->text))
		match = pattern_find(&rows->match, buf_str(&rows->text), 0);
	if (match == MATCH_GAVE_UP)
		rows->failed = !fail("--match: %s, on %.*s", failure(), FMT(row->url));
	return match == MATCH_FOUND;
}

const Row *rows_next(Rows *rows)
{
	static const char all[] = SELECT_ROWS "WHERE +run = ? AND id > ? ORDER BY id";
	static const char unprocessed[] =
		SELECT_ROWS "WHERE run = ? AND id > ? AND unprocessed IS NOT NULL ORDER BY id";
	while (!rows->failed) {
		if (++rows->scanned % ROWS_PER_TRANSACTION == 0)
			rows_pause(rows);
		if (!rows->scanning) {
			leave_row(rows);
			rows->query =
				db_query(&rows->state->db, rows->unprocessed ? unprocessed : all,
					 Int(rows->run), Int(rows->last));
			rows->scanning = true;
		}
		const Row *row = read_row(rows);
		if (row)
			rows->last = row->id;
		if (!row || selected(rows, row))
			return row;
	}
	return NULL;
}

const Row *rows_get(Rows *rows, int64_t id)
{
	leave_row(rows);
	rows->query = db_query(&rows->state->db, SELECT_ROWS "WHERE id = ?", Int(id));
	return read_row(rows);
}

const Row *rows_find(Rows *rows, Str typed_url)
{
	State *state = rows->state;
	/* A URL that was found on a page may look like a typing mistake, as /a/,b does. */
	if (!url_parse_typed(&rows->url, typed_url) &&
	    !(url_parse(&rows->url, typed_url, NULL, S("")) &&
	      str_eq(url_text(&rows->url), typed_url)))
		return NULL;
	leave_row(rows);
	Run *run = run_current(state);
	rows->found = run ? frontier_find(state, run, &rows->url, 0) : 0;
	const Row *row = rows_get(rows, rows->found);
	if (!row && !state->db.failed)
		failure_set("%.*s is not in the run '%s'", FMT(url_text(&rows->url)),
			    state->run_name);
	return row;
}

const Row *rows_find_next(Rows *rows)
{
	leave_row(rows);
	Run *run = run_current(rows->state);
	rows->found = run ? frontier_find(rows->state, run, &rows->url, rows->found) : 0;
	return rows_get(rows, rows->found);
}

const Row *rows_find_request(Rows *rows, Str url, Str method, Str data)
{
	leave_row(rows);
	Run *run = run_current(rows->state);
	Url parsed = {.keeps_route = true};
	Post post = {.is = str_eq(method, S("POST")), .data = data};
	bool valid = run && url_parse(&parsed, url, NULL, S(""));
	int64_t request = valid ? frontier_find_request(rows->state, run, &parsed, post) : 0;
	url_free(&parsed);
	return rows_get(rows, request);
}

Str rows_url(Rows *rows, int64_t id)
{
	Db *db = &rows->state->db;
	sqlite3_stmt *row = db_query(db, "SELECT url FROM request WHERE id = ?", Int(id));
	rows->text.n = 0;
	while (db_row(db, row))
		buf_add(&rows->text, column_str(row, 0));
	return buf_str(&rows->text);
}

bool rows_have_posts(Rows *rows)
{
	return db_int(&rows->state->db,
		      "SELECT 1 FROM request WHERE +run = ?1 AND method IS NOT NULL AND (NOT ?2 OR "
		      "created <= (SELECT ended FROM pass WHERE run = ?1 AND number = ?2))",
		      Int(rows->run), Int(rows->at));
}

/* Each request `r` with its page `p` at the end of pass ?2, or with 0 now. */
#define OF_PAGES                                                                                   \
	" FROM request r" JOIN_VERSION(                                                            \
		"?2") "CROSS JOIN response p ON p.id = iif(?2, v.response, r.response) "

bool rows_have_rendered(Rows *rows)
{
	Db *db = &rows->state->db;
	sqlite3_stmt *page = db_query(db, "SELECT p.meta" OF_PAGES "WHERE +r.run = ?1",
				      Int(rows->run), Int(rows->at));
	bool rendered = false;
	while (!rendered && db_row(db, page))
		rendered = meta_has(column_str(page, 0), "rendered");
	db_done(page);
	return rendered;
}

bool rows_have_items(Rows *rows)
{
	return db_int(&rows->state->db,
		      "SELECT 1" OF_PAGES "CROSS JOIN item ON item.extraction = "
		      "iif(?2, v.extraction, p.extraction) WHERE +r.run = ?1",
		      Int(rows->run), Int(rows->at));
}

bool rows_check_item_name(Rows *rows, Str name)
{
	Db *db = &rows->state->db;
	sqlite3_stmt *row = db_query(
		db,
		"SELECT max(kind = ?2), coalesce(group_concat(kind, ', '), 'none') FROM (SELECT DISTINCT "
		"coalesce(name, '-') AS kind FROM item WHERE extraction IN (SELECT p.extraction FROM request r "
		"JOIN response p ON p.id = r.response WHERE +r.run = ?1 UNION ALL SELECT v.extraction FROM request r "
		"JOIN version v ON v.request = r.id WHERE +r.run = ?1) ORDER BY kind)",
		Int(rows->run), Text(name));
	bool ok = db_row(db, row) &&
		  (column_int(row, 0) ||
		   fail("the run '%s' has no items named '%.*s'; its kinds of item are: %.*s",
			rows->state->run_name, FMT(name), FMT(column_str(row, 1))));
	db_done(row);
	return ok;
}
