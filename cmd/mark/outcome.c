#include "mark/outcome.h"

#include "frontier/claims.h"
#include "frontier/decision.h"
#include "frontier/sitemaps.h"
#include "http/status.h"
#include "mark/blame.h"
#include "mark/findings.h"
#include "record/keys.h"
#include "record/meta.h"
#include "state/bodies.h"
#include "state/request.h"

/* The reader packs by a guess at what the run wants, which is seldom wrong. */
static int64_t store_body(Marker *marker, Body *body, const Record *page, Bodies bodies)
{
	Str bytes, headers, coding;
	bool fits = body->stored.sent ? bodies == BODIES_WIRE
				      : (body->stored.packing == RAW) == (bodies == BODIES_RAW);
	if (!fits && body_unpack(&marker->codec, body->stored, &bytes))
		body_set(body, &marker->codec, buf_set(&marker->scratch, bytes),
			 bodies != BODIES_RAW);
	if (bodies == BODIES_WIRE && !body->stored.sent &&
	    !meta_has(page->field[F_META], "rendered")) {
		headers = record_value(page, F_HEADERS, &marker->headers);
		body->stored.sent = headers_next(&headers, S("Content-Encoding"), &coding)
					    ? SENT_UNKNOWN
					    : SENT_UNPACKED;
	}
	return bodies_store(marker->state, marker->request.run, body);
}

/* Why the page's links and items cannot be taken now; empty if they can. */
static Str why_unprocessed(Marker *marker, const Group *group, const Record *page, Buf *scratch)
{
	Str meta = page->field[F_META];
	bool whole = status_ok(page->status) && !meta_has(meta, "body");
	if (meta_has(meta, "unprocessed"))
		return meta_text(meta, "unprocessed", scratch).n ? buf_str(scratch) : S("unknown");
	if (group->spoiled)
		return S("bad-output");
	if (opt_has(marker->options, OPT_DRAIN) && (whole || status_redirects(page->status)))
		return S("drain");
	/* A link named its handler while it was being fetched. */
	if (whole && marker->request.handler.n && !page->field[F_HANDLER].n)
		return S("new-handler");
	return S("");
}

/* The extraction that the page now has: what came with it, or else what it had. */
static int64_t extract(Marker *marker, const Group *group, const Record *page, Str unprocessed)
{
	RequestRow *request = &marker->request;
	Str meta = page->field[F_META];
	if (unprocessed.n || opt_has(marker->options, OPT_DRAIN))
		return status_ok(page->status) ? request->page.extraction : 0;
	if (request->seed && opt_has(&request->run->settings, OPT_SITEMAPS))
		sitemaps_queue(&marker->frontier, request->run, &request->url);
	/* A page that swim-spool took the body from was extracted before that. */
	if (status_ok(page->status) && meta_has(meta, "body") && !meta_has(meta, "warc-file") &&
	    !group->found.n &&
	    (!request->old_page || (meta_has(meta, "stored") && !request->checking)))
		return request->page.extraction;
	if (request->old_page)
		db_run(&marker->state->db, "UPDATE request SET old_page = NULL WHERE id = ?",
		       Int(request->id));
	return findings_store(marker, group, page);
}

#define FINDINGS(id)                                                                               \
	"(SELECT links, (SELECT json_group_array(json_array(name, meta, data)) FROM item "         \
	"WHERE extraction = " id ") FROM extraction WHERE id = " id ")"

/* Whether two extractions have the same links, and the same items in the same order. */
static bool same_findings(Db *db, int64_t a, int64_t b)
{
	return a && b && db_int(db, "SELECT " FINDINGS("?1") " IS " FINDINGS("?2"), Int(a), Int(b));
}

static void delete_extraction(Db *db, int64_t extraction)
{
	db_run(db, "DELETE FROM item WHERE extraction = ?", Int(extraction));
	db_run(db, "DELETE FROM extraction WHERE id = ?", Int(extraction));
}

/* Where a page has what it had, it shares its old extraction, so that it costs no more room. */
static int64_t share_if_same(Marker *marker, int64_t fresh)
{
	Db *db = &marker->state->db;
	int64_t old = marker->request.page.extraction;
	if (fresh == old || !same_findings(db, old, fresh))
		return fresh;
	delete_extraction(db, fresh);
	return old;
}

/* A hash that the page brings in hexadecimal, since its body is elsewhere; or else `own`. */
static int64_t hash_of(Marker *marker, Str meta, const char *key, int64_t own)
{
	if (!meta_has(meta, "body"))
		return own;
	marker->scratch.n = MIN(meta_text(meta, key, &marker->scratch).n, 2 * sizeof own);
	return (int64_t)strtoull(buf_cstr(&marker->scratch), NULL, 16);
}

static int64_t store_response(Marker *marker, Group *group, const Record *page, Str unprocessed,
			      bool settled, bool current)
{
	const RequestRow *request = &marker->request;
	Db *db = &marker->state->db;
	Str meta = page->field[F_META];
	Bodies bodies = bodies_named(opt_str(
		opt_has(marker->options, OPT_BODIES) ? marker->options : &request->run->settings,
		OPT_BODIES));
	marker->progress->bodies = bodies;
	/* Even under --bodies none, a page that could not be extracted keeps its body. */
	bool keep = page->status && !meta_has(meta, "body") &&
		    ((bodies != BODIES_NONE && !meta_is(meta, "unwanted", "1")) || unprocessed.n);
	int64_t body = keep ? store_body(marker, &group->body, page, bodies) : 0;
	int64_t hash = hash_of(marker, meta, meta_has(meta, "file") ? "sha256" : "body-hash",
			       page->status ? (int64_t)group->body.hash : 0);
	int64_t title = hash_of(marker, meta, "title-hash", page->status ? group->title : 0);
	int64_t extraction =
		current ? share_if_same(marker, extract(marker, group, page, unprocessed)) : 0;
	if (settled && request->page.settled && hash != request->page.hash && !request->dating)
		db_run(db, "UPDATE request SET dating = ?2 WHERE id = ?1", Int(request->id),
		       Int(HAS_CHANGED));

	if (meta_has(meta, "file"))
		claim_add(meta_text(meta, "file", &marker->scratch), request->run->token);
	marker->meta.n = 0;
	meta_copy_stored(&marker->meta, meta, RECORD_PAGE);
	int64_t size = meta_has(meta, "file") ? MAX(meta_int(meta, "size", 0), 0)
					      : (int64_t)group->body.stored.size;
	db_run(db, "UPDATE run SET attempts = attempts + 1, bytes = bytes + ?2 WHERE id = ?1",
	       Int(request->run->id), Int(size));
	return db_insert(
		db,
		"INSERT OR FAIL INTO response (request, attempt, fetched, status, settled, body, "
		"extraction, type, meta, headers, hash, title) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
		Int(request->id), Int(request->attempts + 1),
		Int(meta_time(meta, "time", marker->state->now)), Int(page->status), Int(settled),
		Id(body), Id(extraction), Text(record_value(page, F_TYPE, &marker->scratch)),
		Text(buf_str(&marker->meta)), Text(record_value(page, F_HEADERS, &marker->headers)),
		Id(hash), Id(title));
}

/* The host record says this too, but a filter may have dropped that. */
static void rest_host(Marker *marker, Str meta)
{
	Millis wait = meta_time(meta, "retry-after", 0);
	Millis now = marker->state->now;
	Millis answered = MIN(meta_time(meta, "time", now) + meta_time(meta, "elapsed", 0), now);
	if (wait)
		db_run(&marker->state->db, "UPDATE host SET due = max(due, ?2) WHERE name = ?1",
		       Text(url_host(&marker->request.url)), Int(answered + wait));
}

/* RFC 9111, 3.2: a 304 updates the stored headers, but for those that describe the stored bytes. */
static bool is_renewed(Str name)
{
	static const char *const kept[] = {"Content-Length", "Content-Encoding", "Content-Type",
					   "Content-Range", "Transfer-Encoding", "Connection",
					   "Keep-Alive",
					   /* These would only have the row rewritten each night. */
					   "Date", "Age", "Expires", "Set-Cookie"};
	for (size_t i = 0; i < COUNT(kept); i++)
		if (str_case_eq(name, str_of(kept[i])))
			return false;
	return name.n;
}

static Str name_in(Str line)
{
	return str_find(line, ':') < line.n ? str_cut(&line, ':') : S("");
}

/* Appends the lines of `headers` that have this name. */
static void add_lines_named(Buf *out, Str headers, Str name)
{
	while (headers.n) {
		Str line = str_cut(&headers, '\n');
		if (str_case_eq(name_in(line), name))
			buf_printf(out, "%s%.*s", out->n ? "\n" : "", FMT(line));
	}
}

static void renew_headers(Marker *marker, Str fresh)
{
	Db *db = &marker->state->db;
	SqlValue id = Int(marker->request.page.id);
	sqlite3_stmt *row = db_query(db, "SELECT headers FROM response WHERE id = ?", id);
	if (!db_row(db, row))
		return;
	Buf *renewed = &marker->scratch;
	renewed->n = 0;
	Str old = column_str(row, 0);
	for (Str rest = old; rest.n;) {
		Str line = str_cut(&rest, '\n'), name = name_in(line);
		if (!is_renewed(name) || !headers_get(fresh, name).n)
			buf_printf(renewed, "%s%.*s", renewed->n ? "\n" : "", FMT(line));
		else if (!headers_get(buf_str(renewed), name).n)
			add_lines_named(renewed, fresh, name);
	}
	for (Str rest = fresh; rest.n;) {
		Str name = name_in(str_cut(&rest, '\n'));
		if (is_renewed(name) && !headers_get(buf_str(renewed), name).n)
			add_lines_named(renewed, fresh, name);
	}
	bool differs = !str_eq(old, buf_str(renewed));
	db_done(row);
	if (differs)
		db_run(db, "UPDATE response SET headers = ?2 WHERE id = ?1", id,
		       Text(buf_str(renewed)));
}

/* A server that compares only dates takes an older file that is put back for unchanged. */
static bool may_hide_rollback(Marker *marker, const Record *page)
{
	Str headers = record_value(page, F_HEADERS, &marker->headers), meta = page->field[F_META];
	return marker->request.dating == HAS_CHANGED && meta_has(meta, "modified") &&
	       !meta_has(meta, "etag") && !headers_get(headers, S("Last-Modified")).n;
}

static void add_root(Marker *marker)
{
	const RequestRow *request = &marker->request;
	if (request->seed && decision_root_waits(request->run, &request->url))
		decision_add_answered_root(marker->state, request->run, request->id, &request->url);
}

void outcome_store(Marker *marker, Group *group, const Record *page)
{
	State *state = marker->state;
	const RequestRow *request = &marker->request;
	Str meta = page->field[F_META];
	Buf reason = {0}, why = {0};
	Outcome outcome = blame_page(marker, group, page, &reason);

	/* Neither a 304 nor a passing fault takes the place of a settled page. */
	bool settled = outcome.state == DONE ||
		       (outcome.state == FAILED && !status_temporary(page->status) &&
			reason_status(outcome.reason) &&
			request_believes(state, request->run, request->id, outcome.reason));
	bool unchanged = page->status == 304 && request->page.settled && outcome.state == DONE;
	bool current = !unchanged && (settled || !request->page.settled ||
				      (request->old_page && outcome.state == SKIPPED));
	Str unprocessed = current ? why_unprocessed(marker, group, page, &why) : S("");

	outcome.status = unchanged ? request->page.status : page->status;
	/* In a new pass an unchanged page goes round once more, to be extracted. */
	if (unchanged && request->old_page)
		outcome = (Outcome){PENDING, reason_word(WHY_UNCHANGED), outcome.status,
				    .charged = true};
	bool doubtful = unchanged && may_hide_rollback(marker, page);
	if (doubtful) {
		outcome =
			(Outcome){PENDING, reason_word(WHY_REDO), outcome.status, .charged = false};
		db_run(&state->db, "UPDATE request SET dating = ?2 WHERE id = ?1", Int(request->id),
		       Int(DATES_USELESS));
	}
	request_conclude(state, request->id, &outcome);
	int64_t response =
		store_response(marker, group, page, unprocessed, settled && !unchanged, current);
	if (current)
		db_run(&state->db,
		       "UPDATE request SET response = ?2, unprocessed = ?3, outdated = NULL WHERE id = ?1",
		       Int(request->id), Int(response), Text(unprocessed));
	if (str_eq(unprocessed, S("new-handler")))
		request_extract_again(state, request->id);
	if (unchanged && !doubtful) {
		db_run(&state->db,
		       "UPDATE request SET confirmed = ?2, old_page = ?3, outdated = NULL WHERE id = ?1",
		       Int(request->id), Int(state->now),
		       Id(request->old_page ? OLD_PAGE_UNCHANGED : 0));
		renew_headers(marker, record_value(page, F_HEADERS, &marker->headers));
	}
	if (outcome.state != PENDING)
		add_root(marker);
	rest_host(marker, meta);
	buf_free(&reason);
	buf_free(&why);
}

/* Gives the stored page its new extraction, and deletes the old one unless something needs it. */
static void replace_extraction(Marker *marker, int64_t fresh)
{
	Db *db = &marker->state->db;
	const RequestRow *request = &marker->request;
	int64_t old = request->page.extraction;
	if ((fresh = share_if_same(marker, fresh)) == old)
		return;
	db_run(db, "UPDATE response SET extraction = ?2 WHERE id = ?1", Int(request->page.id),
	       Id(fresh));
	if (!db_int(db,
		    "SELECT 1 FROM version WHERE request = ?1 AND extraction = ?2 UNION ALL "
		    "SELECT 1 FROM response WHERE request = ?1 AND extraction = ?2",
		    Int(request->id), Int(old)))
		delete_extraction(db, old);
}

void outcome_store_again(Marker *marker, const Group *group, const Record *page)
{
	State *state = marker->state;
	Db *db = &state->db;
	const RequestRow *request = &marker->request;
	bool due = request->open && request->old_page == OLD_PAGE_UNCHANGED;
	/* Its server is yet to be asked, so this page's links may be out of date. */
	if (request->old_page && !due && (request->open || request->skipped)) {
		if (request_is_running(state, request->id) && !request->tries)
			request_hand_back(state, request->id, 0, S(""));
		return;
	}
	if (opt_has(marker->options, OPT_DRAIN) && !due)
		return;
	if (due)
		request_keep(state, request->id);
	Buf why = {0};
	Str unprocessed = why_unprocessed(marker, group, page, &why);
	replace_extraction(marker, extract(marker, group, page, unprocessed));
	marker->meta.n = 0;
	meta_copy_stored(&marker->meta, page->field[F_META], RECORD_PAGE);
	if (!unprocessed.n)
		db_run(db, "UPDATE response SET meta = ?2 WHERE id = ?1 AND meta IS NOT ?2",
		       Int(request->page.id), Text(buf_str(&marker->meta)));
	db_run(db, "UPDATE request SET unprocessed = ?2 WHERE id = ?1 AND unprocessed IS NOT ?2",
	       Int(request->id), Text(unprocessed));
	if (str_eq(unprocessed, S("new-handler")))
		request_extract_again(state, request->id);
	if (request->old_page)
		add_root(marker);
	buf_free(&why);
}
