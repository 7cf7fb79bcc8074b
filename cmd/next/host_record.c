#include "next/host_record.h"

#include "health/health.h"
#include "http/status.h"
#include "record/keys.h"
#include "record/meta.h"
#include "record/record.h"

/* After so many failures in a row, the fetcher is to hand a site's jobs back for a probe. */
enum { USUAL_TOLERANCE = 8 };

static void add_limits(Buf *meta, const Run *run)
{
	const Options *settings = &run->settings;
	EACH_OPTION_WITH (use, settings, PACES)
		meta_add(meta, option_table[use->id].name, str_of(use->value));
	if (opt_has(settings, OPT_PUBLIC_ONLY) || (run->scope.reach == SCOPE_ANY && !run->private &&
						   !opt_has(settings, OPT_ALLOW_PRIVATE)))
		meta_add_int(meta, "public-only", 1);
}

void host_record_add(State *state, const Run *run, int64_t site, Buf *out)
{
	enum {
		ORIGIN,
		DUE,
		SLOW,
		FAILURES,
		FAILED_AT,
		ROBOTS_META,
		ROBOTS_TEXT,
		EXPIRES,
		AFRESH,
		FAILING
	};
	sqlite3_stmt *row = db_query(
		&state->db,
		"SELECT origin, due, slow, failures, failed_at, meta, text, expires, start_afresh, failed + "
		"(SELECT count(*) FROM request INDEXED BY request_retry WHERE site = ?1 AND status IS NOT NULL "
		"AND state = 'pending' AND tries AND status NOT BETWEEN 200 AND 399) FROM site "
		"JOIN host ON host.id = site.host LEFT JOIN robots USING (origin) "
		"WHERE site.id = ?1",
		Int(site));
	if (!db_row(&state->db, row))
		return;
	Buf meta = {0};
	bool afresh = column_int(row, AFRESH);
	bool fresh = column_int(row, EXPIRES) > state->now &&
		     !(afresh &&
		       status_temporary((int)meta_int(column_str(row, ROBOTS_META), "robots", 0)));
	if (fresh) {
		meta_add_int(&meta, "robots", meta_int(column_str(row, ROBOTS_META), "robots", 0));
		meta_add_time(&meta, "expires", column_int(row, EXPIRES));
	}
	if (column_int(row, DUE) > state->now)
		meta_add_time(&meta, "due", column_int(row, DUE));
	if (column_int(row, SLOW))
		meta_add_time(&meta, "slow", column_int(row, SLOW));
	/* On a site where many URLs have failed while it was up, many more may be broken. */
	if (!opt_int(&run->settings, OPT_GIVE_UP))
		meta_add_int(&meta, "tolerate", INT32_MAX);
	else if (health_load(state, run, site).host.of[THE_SITE].witness)
		meta_add_int(&meta, "tolerate", MAX(column_int(row, FAILING), USUAL_TOLERANCE));
	if (afresh) {
		meta_add_int(&meta, "failures", 0);
	} else if (column_int(row, FAILURES)) {
		meta_add_int(&meta, "failures", column_int(row, FAILURES));
		meta_add_time(&meta, "failed", column_int(row, FAILED_AT));
	}
	add_limits(&meta, run);
	if (state->lease)
		meta_add_time(&meta, "lease", state->lease);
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
		db_run(&state->db, "UPDATE site SET start_afresh = 0 WHERE id = ?", Int(site));
	buf_free(&meta);
}
