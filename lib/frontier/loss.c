#include "frontier/loss.h"

enum { CAUSES_NAMED = 2 };

/*
 * For each way in which a page can be no good now, how many good pages of the last pass met it. A
 * good page comes last, as NULL. Requisites and links that are only checked are not the site's
 * pages.
 */
static const char losses[] =
	"WITH pair AS (SELECT r.state, r.reason, p.status, b.status / 100 = 2 AS was_good, "
	"coalesce(b.hash, (SELECT hash FROM body WHERE id = b.body)) AS old, "
	"coalesce(p.hash, (SELECT hash FROM body WHERE id = p.body)) AS new, p.body "
	"FROM request r LEFT JOIN response b ON b.id = r.previous LEFT JOIN response p ON p.id = r.response "
	"WHERE r.run = ? AND r.live AND NOT r.checking AND r.requisite IS NULL), "
	"merged AS (SELECT new FROM pair WHERE was_good AND status / 100 = 2 AND old != new "
	"GROUP BY new HAVING min(old) != max(old)) "
	"SELECT CASE WHEN status / 100 = 3 THEN 'now redirect' "
	"WHEN reason = 'unlinked' THEN 'are no longer linked' "
	"WHEN state = 'skipped' THEN 'are skipped as ' || reason "
	"WHEN status IS NULL OR status / 100 != 2 OR reason = 'host-down' THEN 'failed with ' || coalesce(reason, status, 'no answer') "
	"WHEN was_good AND old != new AND NOT (SELECT size FROM body WHERE id = pair.body) THEN 'are now empty' "
	"WHEN old IS NOT new AND new IN merged THEN 'now share one body' END AS cause, "
	"total(was_good), count(*) FROM pair GROUP BY cause ORDER BY cause IS NULL, 2 DESC";

static const char items[] =
	"SELECT total((SELECT count(*) FROM item WHERE extraction = r.previous_extraction)), "
	"total((SELECT count(*) FROM item WHERE extraction = (SELECT extraction FROM response WHERE id = r.response))) "
	"FROM request r WHERE r.run = ? AND r.live AND EXISTS (SELECT 1 FROM item)";

typedef struct {
	int64_t before, now;
} Figures;

static bool lost_too_much(const Run *run, Figures figures)
{
	return (double)(figures.before - figures.now) * 100 >
	       opt_number(&run->settings, OPT_MAX_LOSS) * (double)figures.before;
}

void loss_describe(State *state, const Run *run, Buf *out)
{
	Db *db = &state->db;
	Figures pages = {0}, found = {0};
	Buf causes = {0};
	sqlite3_stmt *row = db_query(db, losses, Int(run->id));
	for (int named = 0; db_row(db, row);) {
		pages.before += column_int(row, 1);
		if (!column_str(row, 0).n)
			pages.now = column_int(row, 2);
		else if (column_int(row, 1) && named++ < CAUSES_NAMED)
			buf_printf(&causes, "%s%lld %.*s",
				   causes.n ? " and " : "; of those pages, ",
				   (long long)column_int(row, 1), FMT(column_str(row, 0)));
	}
	row = db_query(db, items, Int(run->id));
	while (db_row(db, row))
		found = (Figures){column_int(row, 0), column_int(row, 1)};

	if (lost_too_much(run, pages) || lost_too_much(run, found)) {
		buf_printf(out, "good pages went from %lld to %lld", (long long)pages.before,
			   (long long)pages.now);
		if (found.before)
			buf_printf(out, ", and items from %lld to %lld", (long long)found.before,
				   (long long)found.now);
		buf_add(out, causes.n
				     ? buf_str(&causes)
				     : S("; the pages are there, but the rules find less on them"));
	}
	buf_free(&causes);
}
