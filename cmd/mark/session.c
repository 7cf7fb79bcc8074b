#include "mark/session.h"

#include "frontier/decision.h"
#include "health/health.h"
#include "html/document.h"
#include "http/media_type.h"
#include "http/status.h"
#include "record/likeness.h"
#include "record/meta.h"
#include "state/request.h"

static Str body_of(Marker *marker, const Group *group)
{
	Str body;
	return body_unpack(&marker->codec, group->body.stored, &body) ? body : S("");
}

bool session_shown(Marker *marker, const Group *group, const Record *page)
{
	if (!marker->request.run->expect.code)
		return true;
	if (!status_ok(page->status))
		return false;
	Document document = {0};
	document_read(&document, page->field[F_TYPE],
		      record_value(page, F_HEADERS, &marker->headers), body_of(marker, group));
	Match match = pattern_find(&marker->request.run->expect, document.text, 0);
	buf_free(&document.decoded);
	return match == MATCH_FOUND;
}

/* Until a page has matched, redirects must be followed in order to reach one. */
static bool may_show_logout(Marker *marker, const Record *page)
{
	if (status_ok(page->status))
		return media_type_is_html(page->field[F_TYPE]) &&
		       !meta_has(page->field[F_META], "body");
	return page->status == 401 ||
	       (!status_temporary(page->status) && page->status != 304 &&
		health_load(marker->state, marker->request.run, 0).host.of[THE_SESSION].witness);
}

bool session_holds(Marker *marker, Group *group, const Record *page)
{
	const RequestRow *request = &marker->request;
	if (!request->run->expect.code || request->checking || !request->open)
		return false;
	if (session_shown(marker, group, page)) {
		SiteHealth health = health_load(marker->state, request->run, 0);
		health_note(&health, (Event){.kind = SESSION_SHOWN,
					     .request = request->id,
					     .leased = request->leased,
					     .good_witness = true});
		marker->confirmed = request->run;
		return false;
	}
	if (!may_show_logout(marker, page))
		return false;
	Buf *lines = &marker->scratch;
	lines->n = 0;
	for (size_t i = 0; !group->spoiled && i < group->findings.n; i++)
		buf_printf(lines, "%.*s\n", FMT(group_line(group, i)));
	db_run(&marker->state->db, "REPLACE INTO held VALUES (?, ?, ?, ?)", Int(request->id),
	       Text(buf_str(&group->closer)), group->spoiled ? Id(0) : Blob(buf_str(lines)),
	       Blob(body_of(marker, group)));
	request_await_answer(marker->state, request->id,
			     &(Outcome){.reason = reason_word(WHY_SESSION)});
	return true;
}

int64_t session_release(Marker *marker, const Run *run, int64_t after, Group *group)
{
	Db *db = &marker->state->db;
	sqlite3_stmt *row = db_query(
		db,
		"SELECT r.id, page, found IS NULL, found, body FROM held CROSS JOIN request r ON r.id = held.request "
		"WHERE held.request > ?2 AND run = ?1 AND reason = 'session' AND awaits_answer <= "
		"(SELECT answered FROM health WHERE run = ?1 AND site = 0 AND subject = 'session') ORDER BY held.request",
		Int(run->id), Int(after));
	if (!db_row(db, row))
		return 0;
	int64_t request = column_int(row, 0);
	*group = (Group){.spoiled = column_int(row, 2)};
	buf_add(&group->closer, column_str(row, 1));
	for (Str all = buf_set(&group->found, column_str(row, 3)), rest = all; rest.n;) {
		Str line = str_cut(&rest, '\n');
		PUSH(group->findings,
		     (Finding){.start = (size_t)(line.p - all.p), .length = line.n});
	}
	body_set(&group->body, &marker->codec, column_str(row, 4), false);
	db_done(row);
	db_run(db, "DELETE FROM held WHERE request = ?", Int(request));
	return request;
}

bool session_accepts(Marker *marker, Group *group, Record *page)
{
	const RequestRow *request = &marker->request;
	group->title = likeness_of(page->field[F_TYPE], body_of(marker, group));
	if (!status_ok(page->status))
		return true;
	if (!request->unexpected) {
		db_run(&marker->state->db,
		       "UPDATE request SET unexpected = 1, awaits_answer = NULL WHERE id = ?",
		       Int(request->id));
		request_hand_back(marker->state, request->id, 0, reason_word(WHY_UNEXPECTED));
		return false;
	}
	Buf meta = {0}, closer = {0};
	meta_copy(&meta, page->field[F_META]);
	meta_add(&meta, "note", S("unexpected"));
	record_rewrite(&closer, page, buf_str(&meta));
	closer.n--;
	buf_free(&meta);
	buf_free(&group->closer);
	group->closer = closer;
	return record_parse(page, buf_str(&closer));
}

/* Takes back the redirects that led to the held pages, and forgets what only those led to. */
static void undo_redirects(State *state, Run *run)
{
	Db *db = &state->db;
	ARRAY(int64_t) ids = {0};
	sqlite3_stmt *row = db_query(
		db,
		"WITH RECURSIVE hop AS (SELECT source, target FROM request r CROSS JOIN edge "
		"ON source = r.id WHERE r.run = ?1 AND r.status / 100 = 3 AND edge.rel = 'redirect'), "
		"way (id) AS (SELECT request FROM held JOIN request r ON r.id = request WHERE run = ?1 "
		"UNION SELECT source FROM way JOIN hop ON target = id) SELECT id FROM way",
		Int(run->id));
	while (db_row(db, row))
		PUSH(ids, column_int(row, 0));
	for (size_t i = 0; i < ids.n; i++) {
		SqlValue id = Int(ids.at[i]);
		if (db_int(db, "SELECT hops FROM request WHERE id = ?", id)) {
			request_forget(state, ids.at[i]);
		} else if (
			db_run(db,
			       "DELETE FROM response WHERE id = (SELECT response FROM request WHERE id = ? AND state = 'done')",
			       id)) {
			db_run(db, "UPDATE request SET response = NULL WHERE id = ?", id);
			request_redo(state, ids.at[i]);
		}
	}
	free(ids.at);
	decision_review_all(state, run, true);
}

void session_end(Marker *marker, const Record *page, bool had_begun)
{
	Run *run = marker->request.run;
	Buf *why = &marker->progress->logged_out;
	buf_printf(why, "%s: %.*s ", had_begun ? "the session has ended" : "not logged in",
		   FMT(page->field[F_URL]));
	if (status_ok(page->status))
		buf_printf(why, "does not show '%s'", opt_text(&run->settings, OPT_EXPECT));
	else
		buf_printf(why, "answers %d", page->status);
	buf_add(why, had_begun ? S("") : S(", and no page has matched --expect"));
	if (!had_begun)
		undo_redirects(marker->state, run);
	request_drop_held(marker->state);
}
