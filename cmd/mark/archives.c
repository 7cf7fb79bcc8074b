#include "mark/archives.h"

#include "http/status.h"
#include "pass/pass.h"
#include "record/meta.h"
#include "state/run.h"

/* Added to each depth, so that any path that is found is a shorter one. */
#define UNREACHED_DEPTH ((int64_t)1 << 40)

/* Archives count whole seconds. Of two answers in one, a retry or a cookie brought the better. */
static bool beats_in_import(Marker *marker, const Record *page, Millis time)
{
	int status = marker->request.page.status;
	Millis held = db_int(&marker->state->db, "SELECT fetched FROM response WHERE id = ?",
			     Int(marker->request.page.id));
	if (status_temporary(status) != status_temporary(page->status))
		return status_temporary(status);
	return time != held ? time > held : page->status < status;
}

bool archives_prefer(Marker *marker, const Record *page)
{
	const RequestRow *request = &marker->request;
	Millis time = meta_time(page->field[F_META], "time", 0);
	if (!request->page.id)
		return true;
	if (request->page.id > marker->last_response)
		return beats_in_import(marker, page, time);
	bool later = time > db_int(&marker->state->db,
				   "SELECT max(fetched) FROM response WHERE request = ?",
				   Int(request->id));
	/* swim-diff then compares with what was here before. */
	if (later && !marker->keeps_previous)
		pass_begin_unjudged(marker->state, request->run, marker->last_response);
	marker->keeps_previous |= later;
	return later;
}

static void seed_if_unreached(Marker *marker, Run *run, int64_t id)
{
	Db *db = &marker->state->db;
	sqlite3_stmt *row = db_query(
		db, "SELECT url, method IS NOT NULL, data FROM request WHERE id = ? AND depth >= ?",
		Int(id), Int(UNREACHED_DEPTH));
	if (!db_row(db, row))
		return;
	marker->url.keeps_route = true;
	bool valid = url_parse(&marker->url, column_str(row, 0), NULL, S(""));
	Post post = {.is = column_int(row, 1),
		     .data = buf_set(&marker->scratch, column_str(row, 2))};
	db_done(row);
	if (valid)
		frontier_add(&marker->frontier, run,
			     &(NewUrl){.url = &marker->url, .post = post, .seed = true});
	frontier_settle(&marker->frontier);
}

/* Had the records come in another order, a replaced capture would never have queued its links. */
static void forget_links_of_replaced(Marker *marker, const Run *run)
{
	Db *db = &marker->state->db;
	for (int64_t id = marker->last_request;
	     (id = db_int(db,
			  "SELECT id FROM request WHERE id > ? AND +run = ? AND depth >= ? AND "
			  "state != 'running' AND NOT attempts ORDER BY id LIMIT 1",
			  Int(id), Int(run->id), Int(UNREACHED_DEPTH)));)
		request_forget(marker->state, id);
}

static void find_paths(Marker *marker, Run *run)
{
	Db *db = &marker->state->db;
	SqlValue id = Int(run->id), unreached = Int(UNREACHED_DEPTH);
	db_run(db, "DELETE FROM root WHERE run = ?", id);
	db_run(db, "UPDATE request SET depth = depth + ?2, seed = 0 WHERE run = ?1", id, unreached);
	ARRAY(int64_t) pages = {0};
	sqlite3_stmt *row = db_query(
		db,
		"SELECT r.id FROM request r CROSS JOIN response p ON p.id = r.response WHERE run = ? "
		"ORDER BY p.status >= 400, fetched, length(url), url, data",
		id);
	while (db_row(db, row))
		PUSH(pages, column_int(row, 0));
	for (size_t i = 0; i < pages.n; i++)
		seed_if_unreached(marker, run, pages.at[i]);
	free(pages.at);
	forget_links_of_replaced(marker, run);
	db_run(db, "UPDATE request SET depth = depth - ?2 WHERE run = ?1 AND depth >= ?2", id,
	       unreached);
	db_run(db,
	       "UPDATE request SET rel = iif(parent, NULL, '" REL_ARCHIVE "') WHERE run = ? AND "
	       "(parent IS NULL OR rel = '" REL_ARCHIVE "')",
	       id);
	/* Of the pages that are equally near a seed, the first by URL is the parent. */
	db_run(db,
	       "UPDATE request SET parent = best.source, rel = best.rel FROM (SELECT target, source, "
	       "edge.rel, min(s.url || ' ' || edge.rel) FROM request s CROSS JOIN edge ON source = s.id "
	       "CROSS JOIN request t ON t.id = target WHERE s.run = ? AND t.depth = s.depth + 1 AND "
	       "edge.rel != 'redirect' GROUP BY target) best WHERE id = best.target",
	       id);
}

bool archives_settle(Marker *marker)
{
	State *state = marker->state;
	state_begin(state, true);
	Run *run = run_current(state);
	if (run && !run->judged &&
	    !db_int(&state->db,
		    "SELECT 1 FROM request WHERE run = ? AND seed AND parent IS NULL AND "
		    "rel IS NOT '" REL_ARCHIVE "'",
		    Int(run->id)))
		find_paths(marker, run);
	counts_write(&state->counts, &state->db);
	return state_commit(state);
}
