#include "state/lease/host_record.h"

#include "http/status.h"
#include "record/keys.h"
#include "record/meta.h"
#include "state/frontier/health.h"
#include "url/address.h"

#include <math.h>

Millis host_default_delay(const Run *run, Str name)
{
	double rate = !opt_has(&run->settings, OPT_RATE) && host_is_loopback(name)
			      ? 0
			      : opt_number(&run->settings, OPT_RATE);
	return rate > 0 ? (Millis)ceil(MIN(SECOND / rate, DAY)) : 0;
}

static void store_robots(Db *db, Str origin, const Record *record)
{
	Buf meta = {0}, text = {0};
	meta_copy_stored(&meta, record->field[F_HOST_META], RECORD_HOST);
	db_run(db, "REPLACE INTO robots VALUES (?, ?, ?)", Text(origin), Text(buf_str(&meta)),
	       Blob(record_value(record, F_HOST_ROBOTS, &text)));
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
		if (meta_has(meta, "tolerate"))
			db_run(db, "UPDATE site SET tolerance = ? WHERE host = ? AND origin = ?",
			       Int(meta_int(meta, "tolerate", USUAL_TOLERANCE)), Int(host),
			       Text(url_origin(&url)));
		if (meta_has(meta, "failures"))
			db_run(db,
			       "UPDATE site SET failures = ?, failed_at = ? WHERE host = ? AND origin = ? AND failures >= 0",
			       Int(meta_int(meta, "failures", 0)),
			       Int(meta_time(meta, "failed", 0)), Int(host),
			       Text(url_origin(&url)));
		if (meta_has(meta, "robots"))
			store_robots(db, url_origin(&url), record);
	}
	url_free(&url);
	return ok;
}

static void add_limits(Buf *meta, const Run *run)
{
	static const OptionId limits[] = {OPT_JOBS, OPT_PER_HOST, OPT_RATE, OPT_TOTAL_RATE};
	const Options *settings = &run->settings;
	for (size_t i = 0; i < COUNT(limits); i++)
		EACH_OPTION (use, settings, limits[i])
			meta_add(meta, option_table[limits[i]].name, str_of(use->value));
	if (opt_has(settings, OPT_PUBLIC_ONLY) || (run->scope.reach == SCOPE_ANY && !run->private &&
						   !opt_has(settings, OPT_ALLOW_PRIVATE)))
		meta_add_int(meta, "public-only", 1);
}

void host_replay(State *state, const Run *run, int64_t site, Buf *out)
{
	enum { ORIGIN, DUE, SLOW, FAILURES, FAILED_AT, ROBOTS_META, ROBOTS_TEXT, TOLERANCE };
	sqlite3_stmt *row = db_query(
		&state->db,
		"SELECT origin, due, slow, failures, failed_at, meta, text, tolerance FROM site "
		"JOIN host ON host.id = site.host LEFT JOIN robots USING (origin) "
		"WHERE site.id = ?",
		Int(site));
	if (!db_row(&state->db, row))
		return;
	Buf meta = {0};
	bool afresh = column_int(row, FAILURES) < 0;
	bool fresh = meta_time(column_str(row, ROBOTS_META), "expires", 0) > state->now &&
		     !(afresh &&
		       status_temporary((int)meta_int(column_str(row, ROBOTS_META), "robots", 0)));
	if (fresh) {
		meta_add_int(&meta, "robots", meta_int(column_str(row, ROBOTS_META), "robots", 0));
		meta_add_time(&meta, "expires",
			      meta_time(column_str(row, ROBOTS_META), "expires", 0));
	}
	if (column_int(row, DUE) > state->now)
		meta_add_time(&meta, "due", column_int(row, DUE));
	if (column_int(row, SLOW))
		meta_add_time(&meta, "slow", column_int(row, SLOW));
	if (!health_matters(run))
		meta_add_int(&meta, "tolerate", INT32_MAX);
	else if (health_load(state, run, site).witness)
		meta_add_int(&meta, "tolerate", MAX(column_int(row, TOLERANCE), USUAL_TOLERANCE));
	if (afresh) {
		meta_add_int(&meta, "failures", 0);
	} else if (column_int(row, FAILURES)) {
		meta_add_int(&meta, "failures", column_int(row, FAILURES));
		meta_add_time(&meta, "failed", column_int(row, FAILED_AT));
	}
	add_limits(&meta, run);
	if (meta.n) {
		record_begin(out, RECORD_HOST);
		record_add(out, S(""));
		record_add(out, column_str(row, ORIGIN));
		record_add_escaped(out, buf_str(&meta));
		record_add(out, fresh ? column_str(row, ROBOTS_TEXT) : S(""));
		record_end(out, RECORD_HOST);
	}
	db_done(row);
	if (afresh)
		db_run(&state->db, "UPDATE site SET failures = 0 WHERE id = ?", Int(site));
	buf_free(&meta);
}
