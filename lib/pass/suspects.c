#include "pass/suspects.h"

#include "http/status.h"
#include "record/likeness.h"
#include "state/bodies.h"
#include "state/request.h"
#include "state/versions.h"

enum { FEWEST_ALIKE = 3, LONGEST_CHAIN = 20 };

/* What an extraction lists: 2 for the URLs of a sitemap or a feed, 1 for items, 0 for neither. */
#define ENTRIES_OF(of)                                                                             \
	"max(EXISTS (SELECT 1 FROM item WHERE extraction = " of "), 2 * EXISTS "                   \
	"(SELECT 1 FROM extraction e, json_each(e.links) WHERE e.id = " of                         \
	" AND key IN ('loc', 'sitemap')))"
#define ENTRIES_NOW ENTRIES_OF("p.extraction")
#define ENTRIES_BEFORE ENTRIES_OF("v.extraction")
#define ENTRIES_AT_FIRST ENTRIES_OF("first.extraction")

static int64_t place_of(Str url)
{
	return (int64_t)str_hash(str_cut(&url, '?'));
}

Landing suspects_landing(State *state, int64_t request)
{
	enum { URL, SITE, ITS_STATUS, HASH, TITLE, TARGET, ENTRIES };
	Db *db = &state->db;
	Landing landing = {0};
	for (int hops = 0; request && hops <= LONGEST_CHAIN; hops++) {
		sqlite3_stmt *row = db_query(
			db,
			"SELECT url, site, iif(state = 'skipped', 0, p.status), hash, title, "
			"json_extract(links, '$.redirect[0]'), " ENTRIES_NOW
			" FROM request r LEFT JOIN response p ON p.id = r.response "
			"LEFT JOIN extraction x ON x.id = p.extraction WHERE r.id = ?",
			Int(request));
		if (!db_row(db, row))
			break;
		Str url = column_str(row, URL);
		landing = (Landing){(int)column_int(row, ITS_STATUS),
				    column_int(row, SITE),
				    column_int(row, HASH),
				    column_int(row, TITLE),
				    place_of(url),
				    hops ? landing.start : place_of(url),
				    str_find(url, '?') < url.n,
				    (int)column_int(row, ENTRIES)};
		request = landing.status ? column_int(row, TARGET) : 0;
		db_done(row);
	}
	return landing;
}

/* A page that a release before format 4 stored has no title yet. */
static int64_t title_of_body(State *state, Codec *codec, int64_t body, Str type)
{
	Str bytes;
	return body && bodies_read(state, codec, body, &bytes, NULL) ? likeness_of(type, bytes) : 0;
}

static void add_change(Db *db, int64_t request, int64_t likeness, int64_t before, bool had_page)
{
	if (likeness && likeness != before)
		db_run(db, "INSERT INTO change VALUES (?, ?, ?, ?, 0)", Int(likeness), Int(request),
		       Int(before ? before : request), Int(had_page));
}

/* Such changes are alike if they are on one site and have one status. */
static void add_ordinary_change(Db *db, int64_t request, const Landing *now)
{
	int64_t key[] = {now->site, now->status};
	db_run(db, "INSERT INTO change VALUES (?1, ?2, ?2, 0, 1)",
	       Int((int64_t)str_hash((Str){(const char *)key, sizeof key})), Int(request));
}

enum {
	ID,
	OLD_STATUS,
	OLD_HASH,
	OLD_TITLE,
	OLD_BODY,
	OLD_TYPE,
	OLD_SIZE,
	NEW_STATUS,
	NEW_SIZE,
	OLD_ENTRIES
};

/* Notes what a page that has changed is now like, and what it was like. */
static void note_change(State *state, Codec *codec, sqlite3_stmt *row)
{
	Db *db = &state->db;
	int64_t id = column_int(row, ID), old_size = column_int(row, OLD_SIZE),
		size = column_int(row, NEW_SIZE);
	int old_status = (int)column_int(row, OLD_STATUS);
	bool had_page = old_status >= 200 && old_status < 400, had_text = status_ok(old_status);
	int64_t title = had_text ? column_int(row, OLD_TITLE) : 0;
	if (had_text && !title)
		title = title_of_body(state, codec, column_int(row, OLD_BODY),
				      column_str(row, OLD_TYPE));
	Landing now = suspects_landing(state, id);
	int status = (int)column_int(row, NEW_STATUS);
	bool retitled = now.title != title && (title || !had_text);
	bool emptied = status_ok(now.status) && now.entries < column_int(row, OLD_ENTRIES);
	bool diverted =
		column_int(row, OLD_ENTRIES) && (status == 302 || status == 303 || status == 307);
	if (retitled && (emptied || diverted)) {
		add_change(db, id, id, 0, false);
		db_run(db, "INSERT OR IGNORE INTO alike VALUES (?)", Int(id));
	} else if (emptied || status >= 400) {
		add_ordinary_change(db, id, &now);
	}
	/* A page has only moved if it keeps its title, or if it is told apart by its query as
	 * before. */
	if (now.place != now.start && !((title & HAS_TITLE) && title == now.title))
		add_change(db, id, now.place, now.has_query ? now.start : 0, had_page);
	if (!status_ok(now.status))
		return;
	add_change(db, id, now.hash, had_text ? column_int(row, OLD_HASH) : 0, had_page);
	if (!retitled)
		return;
	/* Pages that had one title, or the same words, may have differed in other ways. */
	bool differed = (title ^ now.title) & HAS_TITLE ||
			((title & HAS_TITLE) && llabs(size - old_size) > old_size / 4);
	add_change(db, id, now.title, differed ? 0 : title, had_page);
	if (!(now.title & HAS_TITLE) && size)
		add_change(db, id, (int64_t)((uint64_t)now.title + (uint64_t)size), old_size,
			   had_page);
}

/* Fills the table `change` with the pages that have become like others. */
static void list_changes(State *state, const Run *run)
{
	Db *db = &state->db;
	Codec codec = {0};
	db_script(
		db,
		"CREATE TEMP TABLE IF NOT EXISTS change (likeness, request, before, had_page, ordinary);"
		"CREATE TEMP TABLE IF NOT EXISTS alike (likeness INTEGER PRIMARY KEY)");
	/* The new target of a redirect is left to the pages that lead to it. */
	sqlite3_stmt *row = db_query(
		db,
		"SELECT r.id, old.status, old.hash, old.title, old.body, old.type, "
		"(SELECT size FROM body WHERE id = old.body), p.status, (SELECT size FROM body WHERE id = p.body), " ENTRIES_BEFORE
		" FROM request r CROSS JOIN response p ON p.id = r.response" JOIN_VERSION(
			"?2") "LEFT JOIN response old ON old.id = v.response WHERE" IN_PASS
			      "AND state != 'skipped' AND NOT r.checking AND rel IS NOT 'capture' "
			      "AND iif(p.status < 400, p.status >= 200, p.settled AND old.status < 300) "
			      "AND (old.id OR NOT hops) AND (p.status IS NOT old.status OR "
			      "iif(p.status < 300, p.hash IS NOT old.hash, p.extraction IS NOT v.extraction))",
		Int(run->id), Int(run->previous));
	while (db_row(db, row))
		note_change(state, &codec, row);
	codec_free(&codec);
	db_run(db,
	       "INSERT OR IGNORE INTO alike SELECT likeness FROM change GROUP BY likeness "
	       "HAVING count(*) >= ?2 AND min(before) != max(before) "
	       "UNION SELECT likeness FROM suspect WHERE run = ?1 AND likeness NOT NULL",
	       Int(run->id), Int(FEWEST_ALIKE));
	db_run(db, "DELETE FROM change WHERE likeness NOT IN alike");
}

/* Queues those that are at one step, and moves them to another. Returns whether there were any. */
static bool ask(State *state, const Run *run, Str step, Str next)
{
	Db *db = &state->db;
	Ids ids = db_ids(
		db,
		db_query(
			db,
			"UPDATE suspect SET step = ?3 WHERE run = ?1 AND step = ?2 RETURNING request",
			Int(run->id), Text(step), Text(next)));
	for (size_t i = 0; i < ids.n; i++)
		request_redo(state, ids.at[i]);
	free(ids.at);
	return ids.n;
}

#define SITE_OF_SUSPECT "(SELECT site FROM request WHERE id = suspect.request)"
#define BELIEVED_OR_CLEARED                                                                        \
	"iif(request IN (SELECT request FROM change WHERE NOT ordinary), 'believed', 'cleared')"
#define SITES_OF_OLD_SUSPECTS                                                                      \
	"(SELECT site FROM change JOIN request ON id = request WHERE had_page)"

/*
 * The deepest and latest page with items is the most like the suspects, which a site may guard
 * more. Where all the suspects are new, a new page may be the witness. If there is none, nothing
 * can tell more than a first crawl would know.
 */
static void choose_witnesses(State *state, const Run *run)
{
	db_run(&state->db,
	       "INSERT INTO suspect (request, run, step, response) SELECT id, ?1, 'witness', response FROM request "
	       "WHERE id IN (SELECT (SELECT r.id FROM request r CROSS JOIN response p ON p.id = r.response" JOIN_VERSION(
		       "?2") "LEFT JOIN response old ON old.id = v.response WHERE r.site = sites.site AND state = 'done' "
			     "AND NOT r.checking AND rel IS NOT 'capture' AND p.status / 100 = 2 AND iif(old.id, " LOOK_THE_SAME(
				     "p",
				     "old") ", NOT hops AND r.site NOT IN " SITES_OF_OLD_SUSPECTS
					    ") "
					    "AND r.id NOT IN (SELECT request FROM suspect) "
					    "ORDER BY old.id IS NULL, requisite IS NOT NULL, "
					    "NOT EXISTS (SELECT 1 FROM item WHERE extraction = p.extraction), depth DESC, r.id DESC) "
					    "FROM (SELECT DISTINCT " SITE_OF_SUSPECT
					    " AS site FROM suspect WHERE run = ?1 AND step = 'waiting') sites)",
	       Int(run->id), Int(run->previous));
	db_run(&state->db,
	       "UPDATE suspect SET step = " BELIEVED_OR_CLEARED
	       " WHERE run = ?1 AND step = 'waiting' AND "
	       "likeness NOT IN (SELECT likeness FROM change WHERE had_page) AND " SITE_OF_SUSPECT
	       " NOT IN (SELECT " SITE_OF_SUSPECT
	       " FROM suspect WHERE run = ?1 AND step = 'witness')",
	       Int(run->id));
}

/* A witness that has not been served as before gets back the page that this pass first got. */
static void judge_witnesses(State *state, const Run *run)
{
	Db *db = &state->db;
	Ids refused = db_ids(
		db,
		db_query(
			db,
			"SELECT r.id FROM suspect s CROSS JOIN request r ON r.id = s.request "
			"LEFT JOIN response p ON p.id = r.response JOIN response first ON first.id = s.response "
			"WHERE s.run = ?1 AND step = 'witness' AND NOT (state = 'done' AND " LOOK_THE_SAME(
				"p",
				"first") " AND " ENTRIES_NOW " >= " ENTRIES_AT_FIRST
					 " AND (p.hash IS first.hash OR NOT EXISTS (SELECT 1 FROM suspect WHERE run = ?1 AND "
					 "likeness IN (p.hash, iif(p.title = first.title, NULL, p.title), "
					 "iif(p.title = first.title, NULL, p.title + (SELECT size FROM body WHERE id = p.body))))))",
			Int(run->id)));
	for (size_t i = 0; i < refused.n; i++) {
		SqlValue id = Int(refused.at[i]);
		db_run(db,
		       "UPDATE request SET response = (SELECT response FROM suspect WHERE request = ?1), "
		       "unprocessed = NULL WHERE id = ?1",
		       id);
		request_keep(state, refused.at[i]);
		db_run(db, "DELETE FROM suspect WHERE request = ?", id);
	}
	free(refused.at);
}

/* A suspect that was good in pass ?2, and alone led to entries, or as a sitemap to any page. */
#define CUTS_OFF_ITEMS                                                                                                  \
	"EXISTS (SELECT 1 FROM version own JOIN extraction x ON x.id = own.extraction, "                                \
	"json_each(x.links) rel, json_each(rel.value) target CROSS JOIN request r ON r.id = target.value" JOIN_VERSION( \
		"?2") "WHERE own.request = suspect.request AND own.failure IS NULL AND own.pass = "                     \
		      "(SELECT max(pass) FROM version WHERE request = own.request AND pass <= ?2) AND " NOT_FOUND       \
		      " AND iif(rel.key = 'loc', v.response, " ENTRIES_BEFORE "))"

static void judge_asked(State *state, const Run *run)
{
	Db *db = &state->db;
	SqlValue id = Int(run->id);
	db_run(db,
	       "UPDATE suspect SET step = 'cleared' WHERE run = ? AND step = 'asked' "
	       "AND request NOT IN (SELECT request FROM change) "
	       "AND (SELECT NOT " NO_LASTING_ANSWER " FROM request r WHERE id = suspect.request)",
	       id);
	db_run(db,
	       "UPDATE suspect SET step = " BELIEVED_OR_CLEARED
	       " WHERE run = ?1 AND step = 'asked' AND "
	       "(SELECT site FROM request r WHERE id = suspect.request AND state != 'skipped' AND NOT " NO_LASTING_ANSWER
	       ") IN "
	       "(SELECT " SITE_OF_SUSPECT
	       " FROM suspect WHERE run = ?1 AND step = 'witness' EXCEPT "
	       "SELECT " SITE_OF_SUSPECT " FROM suspect WHERE run = ?1 AND step = 'stale') AND "
	       "(request NOT IN (SELECT request FROM change WHERE NOT ordinary) OR NOT " CUTS_OFF_ITEMS
	       ")",
	       id, Int(run->previous));
	Ids doubtful = db_ids(
		db,
		db_query(
			db,
			"UPDATE suspect SET step = 'stale' WHERE run = ? AND step = 'asked' RETURNING request",
			id));
	for (size_t i = 0; i < doubtful.n; i++)
		request_withhold(state, run, doubtful.at[i], WHY_ALIKE);
	free(doubtful.at);
	db_run(db, "DELETE FROM suspect WHERE run = ? AND step = 'witness'", id);
}

bool suspects_advance(State *state, const Run *run)
{
	Db *db = &state->db;
	SqlValue id = Int(run->id);
	if (db_int(db, "SELECT 1 FROM suspect WHERE run = ? AND step = 'waiting'", id)) {
		judge_witnesses(state, run);
		return ask(state, run, S("waiting"), S("asked"));
	}
	list_changes(state, run);
	bool busy = db_int(db, "SELECT 1 FROM suspect WHERE run = ? AND step = 'asked'", id);
	if (busy) {
		judge_asked(state, run);
	} else if (
		(busy = db_run(
			 db,
			 "INSERT OR IGNORE INTO suspect (request, run, step, likeness) "
			 "SELECT request, ?, 'waiting', likeness FROM change ORDER BY had_page DESC, ordinary",
			 id))) {
		choose_witnesses(state, run);
		ask(state, run, S("witness"), S("witness"));
	}
	db_script(db, "DELETE FROM change; DELETE FROM alike");
	return busy;
}
