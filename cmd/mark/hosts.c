#include "mark/hosts.h"

#include "http/status.h"
#include "record/keys.h"
#include "record/meta.h"

/* An error or a block page in place of robots.txt does not say that the sitemaps are gone. */
static void keep_sitemaps(Db *db, Str origin, int status, Str text, Buf *meta)
{
	if (status_ok(status) ? !str_starts(str_trim(text), S("<"))
			      : !status_turns_away(status) && !status_temporary(status))
		return;
	Buf url = {0};
	sqlite3_stmt *row = db_query(db, "SELECT meta FROM robots WHERE origin = ?", Text(origin));
	while (db_row(db, row))
		for (Str old = column_str(row, 0), value; meta_next(&old, "sitemap", &value);)
			meta_add(meta, "sitemap", meta_decode(value, &url));
	buf_free(&url);
}

static void store_robots(Db *db, int64_t host, Str origin, const Record *record)
{
	Buf meta = {0}, text = {0};
	meta_copy_stored(&meta, record->field[F_HOST_META], RECORD_HOST);
	int status = (int)meta_int(buf_str(&meta), "robots", 0);
	Str body = record_value(record, F_HOST_ROBOTS, &text);
	if (!meta_has(buf_str(&meta), "sitemap"))
		keep_sitemaps(db, origin, status, body, &meta);
	db_run(db, "REPLACE INTO robots (origin, meta, text, expires) VALUES (?, ?, ?, ?)",
	       Text(origin), Text(buf_str(&meta)), Blob(body),
	       Int(meta_time(buf_str(&meta), "expires", 0)));
	if (status_temporary(status))
		db_run(db,
		       "UPDATE site SET trouble = 'robots-' || ?3 WHERE host = ?1 AND origin = ?2",
		       Int(host), Text(origin), Int(status));
	buf_free(&meta);
	buf_free(&text);
}

bool host_store(State *state, const Record *record)
{
	Db *db = &state->db;
	Str meta = record->field[F_HOST_META];
	/* The clock that wrote it may have been ahead of ours. */
	Millis ahead = MAX(meta_time(meta, "time", 0) - state->now, 0);
	Url url = {0};
	bool ok = url_parse(&url, record->field[F_HOST_ORIGIN], NULL, S("")) ||
		  fail("host record's origin: %s", failure());
	int64_t host =
		ok ? db_int(db, "SELECT id FROM host WHERE name = ?", Text(url_host(&url))) : 0;
	if (host) {
		db_run(db,
		       "UPDATE host SET due = max(due, ?2), delay = iif(?3 < 0, delay, ?3), "
		       "slow = iif(?4 < 0, slow, ?4) WHERE id = ?1",
		       Int(host), Int(meta_time(meta, "due", 0) - ahead),
		       Int(meta_time(meta, "delay", -1)), Int(meta_time(meta, "slow", -1)));
		if (meta_has(meta, "failures"))
			db_run(db,
			       "UPDATE site SET failures = ?, failed_at = ? WHERE host = ? AND origin = ? AND NOT start_afresh",
			       Int(meta_int(meta, "failures", 0)),
			       Int(meta_time(meta, "failed", 0)), Int(host),
			       Text(url_origin(&url)));
		if (meta_has(meta, "robots"))
			store_robots(db, host, url_origin(&url), record);
	}
	url_free(&url);
	return ok;
}
