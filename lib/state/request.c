#include "state/request.h"

#include "http/status.h"
#include "state/versions.h"

enum { REVISITS = 20 };

bool request_is_running(State *state, int64_t request)
{
	return db_int(&state->db, "SELECT state = 'running' FROM request WHERE id = ?",
		      Int(request));
}

int64_t request_add(State *state, const Run *run, int64_t site, Str key, const NewUrl *found,
		    Decision decision)
{
	Db *db = &state->db;
	Str first = decision.skip ? S("skipped") : S("pending");
	if (!db_run(db,
		    "INSERT OR IGNORE INTO request (run, site, key, url, state, reason, gate, checking, depth, "
		    "parent, seed, hops, follow, rel, handler, args, meta, priority, max_tries, created, "
		    "updated, method, data, content_type, requisite, only_requisite, logout, action, lastmod, in_pass) "
		    "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?20, ?20, ?, ?, ?, ?, ?, ?, ?, ?, 1)",
		    Int(run->id), Int(site), Text(key), Text(url_text(found->url)), Text(first),
		    Why(decision.skip), Text(decision.gate), Int(decision.checking),
		    Int(found->depth), Id(found->parent), Int(found->seed), Int(found->hops),
		    Int(!found->check_only), Text(found->rel), Text(found->handler),
		    Text(found->args), Text(found->meta), Int(found->priority), Id(found->tries),
		    Int(state->now), Text(found->post.is ? S("POST") : S("")),
		    Text(found->post.data), Text(found->post.type), Id(found->requisite),
		    Id(decision.only_requisite), Id(found->logout), Id(found->action),
		    Id(found->lastmod)))
		return 0;
	counts_note(&state->counts,
		    &(CountedRequest){run->id, site, first, -1, found->priority, state->now}, 1);
	return sqlite3_last_insert_rowid(db->sqlite);
}

void request_decide(State *state, int64_t request, Decision decision)
{
	db_run(&state->db,
	       "UPDATE request SET state = iif(?2 IS NULL, 'pending', 'skipped'), reason = ?2, "
	       "gate = ?3, checking = ?4, only_requisite = ?6, tries = 0, due = 0, awaits_answer = NULL, out_of_tries = NULL, "
	       "pipeline = NULL, updated = ?5, old_page = iif(response IS NULL, NULL, ?7) "
	       "WHERE id = ?1 AND NOT (state = 'skipped' AND ?2 IS NOT NULL AND reason IS ?2 AND gate IS ?3)",
	       Int(request), Why(decision.skip), Text(decision.gate), Int(decision.checking),
	       Int(state->now), Id(decision.only_requisite), Int(OLD_PAGE_TO_CHECK));
}

#define SKIP_NEW                                                                                   \
	"UPDATE request SET state = 'skipped', reason = ?4, gate = ?4, updated = ?3 "              \
	"WHERE state = 'pending' AND status IS NULL AND requisite IS NULL AND "                    \
	"id NOT IN (SELECT request FROM held) AND site IN (SELECT id FROM site WHERE run = ?1 AND "

void request_skip_over_budget(State *state, const Run *run, int64_t host)
{
	db_run(&state->db, host ? SKIP_NEW "host = ?2)" : SKIP_NEW "ready IS NOT NULL)",
	       Int(run->id), Int(host), Int(state->now),
	       Why(host ? WHY_MAX_HOST_PAGES : WHY_MAX_PAGES));
}

void request_unreach_all(State *state, const Run *run)
{
	db_run(&state->db,
	       "UPDATE request AS r SET state = 'skipped', reason = 'unreached', status = NULL, gate = NULL, "
	       "tries = 0, times_lost = 0, revisits = 0, due = 0, awaits_answer = NULL, out_of_tries = NULL, unexpected = NULL, "
	       "unprocessed = NULL, old_page = NULL, pipeline = NULL WHERE" IN_PASS,
	       Int(run->id));
}

void request_reach(State *state, int64_t request, const NewUrl *found, Decision decision,
		   OldPage old_page)
{
	db_run(&state->db,
	       "UPDATE OR FAIL request SET state = iif(?2 IS NULL, 'pending', 'skipped'), reason = ?2, gate = ?, "
	       "checking = ?, only_requisite = ?, url = ?, depth = ?, parent = ?, seed = ?, hops = ?, follow = ?, "
	       "rel = ?, handler = ?, args = ?, meta = ?, priority = ?, max_tries = ?, content_type = ?, "
	       "requisite = ?, logout = ?, action = ?, old_page = ?, updated = ?, in_pass = 1 WHERE id = ?1",
	       Int(request), Why(decision.skip), Text(decision.gate), Int(decision.checking),
	       Id(decision.only_requisite), Text(url_text(found->url)), Int(found->depth),
	       Id(found->parent), Int(found->seed), Int(found->hops), Int(!found->check_only),
	       Text(found->rel), Text(found->handler), Text(found->args), Text(found->meta),
	       Int(found->priority), Id(found->tries), Text(found->post.type), Id(found->requisite),
	       Id(found->logout), Id(found->action), Id(old_page), Int(state->now));
}

void request_unlink_all(State *state, const Run *run)
{
	db_run(&state->db,
	       "UPDATE request AS r SET reason = iif(reason = 'unreached', 'unlinked', reason), response = NULL, "
	       "old_page = NULL, updated = ?2 WHERE" IN_PASS
	       "AND state = 'skipped' AND (reason = 'unreached' OR old_page OR (reason = 'dropped' AND response))",
	       Int(run->id), Int(state->now));
}

void request_unreach_unlinked(State *state, const Run *run)
{
	db_run(&state->db,
	       "WITH RECURSIVE linked (id) AS (SELECT id FROM request r WHERE" IN_PASS
	       "AND parent IS NULL AND NOT " NOT_FOUND " UNION SELECT target FROM linked "
	       "CROSS JOIN request s ON s.id = linked.id CROSS JOIN edge ON source = s.id WHERE s.state != 'skipped') "
	       "UPDATE request AS r SET state = 'skipped', reason = ?2, status = NULL, gate = NULL, "
	       "old_page = NULL, unprocessed = NULL WHERE" IN_PASS "AND NOT " NOT_FOUND
	       " AND id NOT IN linked",
	       Int(run->id), Why(WHY_UNREACHED));
}

void request_drop(State *state, int64_t request)
{
	db_run(&state->db, "UPDATE request SET reason = ?2, updated = ?3 WHERE id = ?1",
	       Int(request), Why(WHY_DROPPED), Int(state->now));
}

void request_withhold(State *state, const Run *run, int64_t request, Reason reason)
{
	versions_restore(state, run, request);
	db_run(&state->db,
	       "UPDATE request SET state = 'failed', reason = ?2, gate = NULL, unprocessed = NULL, "
	       "old_page = iif(response IS NULL, NULL, ?3), updated = ?4 WHERE id = ?1",
	       Int(request), Why(reason), Int(OLD_PAGE_TO_CHECK), Int(state->now));
}

void request_keep(State *state, int64_t request)
{
	db_run(&state->db,
	       "UPDATE OR FAIL request SET (state, status, reason) = (SELECT iif(status < 400, 'done', 'failed'), "
	       "status, iif(status < 400, NULL, 'http-' || status) FROM response WHERE id = request.response), "
	       "times_lost = 0, pipeline = NULL, updated = ?2 WHERE id = ?1",
	       Int(request), Int(state->now));
}

void request_extract_again(State *state, int64_t request)
{
	db_run(&state->db,
	       "UPDATE request SET state = 'pending', old_page = ?2, unprocessed = 'new-handler', "
	       "due = 0, updated = ?3 WHERE id = ?1 AND state = 'done'",
	       Int(request), Int(OLD_PAGE_UNCHANGED), Int(state->now));
}

void request_unlink_unfetched(State *state, const Run *run)
{
	db_run(&state->db,
	       "UPDATE request AS r SET state = 'skipped', reason = ?2, gate = NULL, updated = ?3 WHERE" IN_PASS
	       "AND state IN ('pending', 'skipped') AND response IS NULL AND NOT not_found(reason) "
	       "AND (SELECT unprocessed FROM request WHERE id = r.parent) = 'new-rules'",
	       Int(run->id), Why(WHY_UNLINKED), Int(state->now));
}

void request_note_lastmod(State *state, const Run *run, int64_t request, Millis lastmod)
{
	Db *db = &state->db;
	/* It is outdated if its date has moved, or the first date is later than its page. */
	if (db_run(db,
		   "UPDATE request SET lastmod = ?2, outdated = coalesce(outdated, (SELECT 1 FROM response "
		   "WHERE id = request.response AND max(fetched, coalesce(confirmed, 0)) < iif(lastmod, ?3, min(?2, ?3)))) "
		   "WHERE id = ?1 AND lastmod IS NOT ?2",
		   Int(request), Int(lastmod), Int(run->began)) &&
	    run->recent)
		db_run(db,
		       "UPDATE request SET state = iif(state = 'running', state, 'pending'), old_page = ?2 "
		       "WHERE id = ?1 AND outdated AND state != 'skipped' AND (state != 'failed' OR tries = 0)",
		       Int(request), Int(OLD_PAGE_TO_CHECK));
}

void request_set_priority(State *state, int64_t request, int64_t priority, bool lower)
{
	/* Setting the state to itself fires the trigger. */
	db_run(&state->db,
	       "UPDATE request SET priority = ?2, state = state WHERE id = ?1 AND (priority < ?2 OR ?3)",
	       Int(request), Int(priority), Int(lower));
}

void request_lease(State *state, int64_t request)
{
	db_run(&state->db,
	       "UPDATE OR FAIL request SET state = 'running', pipeline = ?2, updated = ?3 WHERE id = ?1",
	       Int(request), Int(state->pipeline), Int(state->now));
}

void request_hand_back(State *state, int64_t request, Millis due, Str reason)
{
	db_run(&state->db,
	       "UPDATE request SET state = 'pending', pipeline = NULL, due = ?2, "
	       "reason = coalesce(?3, reason), updated = ?4 WHERE id = ?1",
	       Int(request), Int(due), Text(reason), Int(state->now));
}

void request_release(State *state, int64_t pipeline, bool lost)
{
	db_run(&state->db,
	       "UPDATE request SET state = 'pending', pipeline = NULL, times_lost = times_lost + ?2, "
	       "reason = iif(?2, ?4, reason), updated = ?3 WHERE pipeline = ?1",
	       Int(pipeline), Int(lost), Int(state->now), Why(WHY_LOST));
}

void request_conclude(State *state, int64_t request, const Outcome *outcome)
{
	db_run(&state->db,
	       "UPDATE OR FAIL request SET state = ?2, reason = ?3, status = ?4, due = ?5, "
	       "tries = tries + ?6, attempts = attempts + 1, times_lost = 0, pipeline = NULL, "
	       "awaits_answer = ?8, out_of_tries = ?9, updated = ?7, gate = iif(checking OR only_requisite, gate, NULL) WHERE id = ?1",
	       Int(request), Text(str_of(state_names[outcome->state])), Text(outcome->reason),
	       Int(outcome->status), Int(outcome->due), Int(outcome->charged), Int(state->now),
	       Id(outcome->awaits_answer ? state->now : 0), Id(outcome->out_of_tries));
}

void request_await_answer(State *state, int64_t request, const Outcome *outcome)
{
	db_run(&state->db,
	       "UPDATE request SET state = 'pending', pipeline = NULL, reason = ?2, due = ?3, "
	       "out_of_tries = ?4, awaits_answer = ?5, updated = ?5 WHERE id = ?1",
	       Int(request), Text(outcome->reason), Int(outcome->due), Id(outcome->out_of_tries),
	       Int(state->now));
}

void request_fail(State *state, int64_t request, Str reason)
{
	db_run(&state->db,
	       "UPDATE request SET state = 'failed', reason = coalesce(?2, reason), pipeline = NULL, "
	       "awaits_answer = NULL, out_of_tries = NULL, updated = ?3 WHERE id = ?1",
	       Int(request), Text(reason), Int(state->now));
}

bool request_believes(State *state, const Run *run, int64_t request, Str reason)
{
	return run->accepts || !status_turns_away(reason_status(reason)) ||
	       !db_int(&state->db,
		       "SELECT old.status < 400 AND v.failure IS NOT ?3 AND NOT r.checking FROM request r" JOIN_VERSION(
			       "?2") "JOIN response old ON old.id = v.response AND old.settled WHERE r.id = ?1",
		       Int(request), Int(run->previous), Text(reason));
}

void request_fail_as_answered(State *state, const Run *run, int64_t request)
{
	Db *db = &state->db;
	sqlite3_stmt *row = db_query(
		db,
		"SELECT p.id, reason FROM request r JOIN response p ON p.request = r.id AND attempt = attempts "
		"WHERE r.id = ? AND reason IN ('http-401', 'http-403')",
		Int(request));
	int64_t refusal =
		db_row(db, row) && request_believes(state, run, request, column_str(row, 1))
			? column_int(row, 0)
			: 0;
	db_done(row);
	if (refusal) {
		db_run(db, "UPDATE response SET settled = 1 WHERE id = ?", Int(refusal));
		db_run(db,
		       "UPDATE request SET response = ?2, unprocessed = NULL, old_page = NULL WHERE id = ?1",
		       Int(request), Int(refusal));
	}
	request_fail(state, request, S(""));
}

bool request_give_up(State *state, int64_t site, bool all)
{
	Db *db = &state->db;
	/* These are known to be unchanged, and only wait to be extracted. */
	Ids unchanged = db_ids(
		db,
		db_query(
			db,
			"SELECT id FROM request WHERE state = 'pending' AND site = ?1 AND (?2 OR checking) AND old_page = ?3",
			Int(site), Int(all), Int(OLD_PAGE_UNCHANGED)));
	for (size_t i = 0; i < unchanged.n; i++)
		request_keep(state, unchanged.at[i]);
	free(unchanged.at);
	return db_run(db,
		      "UPDATE request SET state = 'failed', reason = ?4, awaits_answer = NULL, out_of_tries = NULL, "
		      "updated = ?3 WHERE state = 'pending' AND site = ?1 AND (?2 OR checking)",
		      Int(site), Int(all), Int(state->now), Why(WHY_HOST_DOWN)) ||
	       unchanged.n;
}

void request_forgive(State *state, int64_t site)
{
	db_run(&state->db,
	       "UPDATE request SET tries = 0, out_of_tries = NULL, due = 0 "
	       "WHERE state = 'pending' AND site = ? AND (tries OR out_of_tries OR due)",
	       Int(site));
}

void request_retry_failed(State *state, const Run *run)
{
	if (counts_of(&state->counts, &state->db, run->id, FAILED))
		db_run(&state->db,
		       "UPDATE request SET state = 'pending', tries = 0, due = 0, updated = ?2 "
		       "WHERE run = ?1 AND state = 'failed' AND (status IN (408, 429) OR status / 100 = 5 "
		       "OR (status = 0 AND of_network(reason)))",
		       Int(run->id), Int(state->now));
}

void request_drop_held(State *state)
{
	db_run(&state->db, "UPDATE request SET awaits_answer = NULL "
			   "WHERE id IN (SELECT request FROM held) AND reason = 'session'");
	db_run(&state->db, "DELETE FROM held");
}

void request_forget(State *state, int64_t request)
{
	Db *db = &state->db;
	sqlite3_stmt *row = db_query(
		db, "SELECT run, site, state, coalesce(status, -1) FROM request WHERE id = ?",
		Int(request));
	while (db_row(db, row))
		counts_note(&state->counts,
			    &(CountedRequest){column_int(row, 0), column_int(row, 1),
					      column_str(row, 2), (int)column_int(row, 3), 0, 0},
			    -1);
	/* Probes need a page that exists, and the one that led here was answered well too. */
	db_run(db,
	       "UPDATE health SET witness = (SELECT up.id FROM request r JOIN request up ON up.id = r.parent "
	       "WHERE r.id = ?1 AND health.site IN (0, up.site)) WHERE witness = ?1",
	       Int(request));
	db_run(db, "DELETE FROM version WHERE request = ?", Int(request));
	db_run(db, "DELETE FROM response WHERE request = ?", Int(request));
	db_run(db, "DELETE FROM request WHERE id = ?", Int(request));
}

void request_revisit(State *state, int64_t request, Str url, bool new_cookie)
{
	db_run(&state->db,
	       "UPDATE request SET state = 'pending', url = ?2, tries = 0, revisits = revisits + 1 "
	       "WHERE id = ?1 AND state = 'done' AND status / 100 = 3 AND revisits < ?4 "
	       "AND (url != ?2 OR ?3)",
	       Int(request), Text(url), Int(new_cookie), Int(REVISITS));
}

bool request_redo(State *state, int64_t request)
{
	return db_run(
		&state->db,
		"UPDATE request SET state = 'pending', reason = 'redo', tries = 0, due = 0, "
		"times_lost = 0, revisits = 0, awaits_answer = NULL, out_of_tries = NULL, unexpected = NULL, pipeline = NULL, "
		"updated = ?2 WHERE id = ?1 AND rel IS NOT 'capture' AND NOT withheld(reason) "
		"AND (state != 'skipped' OR by_fetcher(reason)) "
		"AND (state != 'running' OR pipeline IN (SELECT id FROM pipeline WHERE expires))",
		Int(request), Int(state->now));
}
