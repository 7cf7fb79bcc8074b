#include "next/host_record.h"

#include "health/health.h"
#include "http/status.h"
#include "record/keys.h"
#include "record/meta.h"
#include "record/record.h"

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

void host_record_add(State *state, const Run *run, int64_t site, Buf *out)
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
	if (!opt_int(&run->settings, OPT_GIVE_UP))
		meta_add_int(&meta, "tolerate", INT32_MAX);
	else if (health_load(state, run, site).host.of[THE_SITE].witness)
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
