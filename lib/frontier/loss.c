#include "frontier/loss.h"

#include "state/run.h"

enum { CAUSES_NAMED = 2, SITES_NAMED = 3, ENOUGH_PAGES = 20 };

#define PATH "substr(r.url, 1, instr(r.url || '?', '?') - 1)"

/*
 * `judged` has each URL of the pass: whether it was a good page in the last one, and the cause if
 * it is none now. Requisites and links that are only checked are not the site's pages.
 *
 * `merged` has the bodies that different pages now share. A block page may differ by a request's
 * id, so `resized` has a length that most pages have come to, from many others. A login page's
 * query may name the page that was asked for, so `funnels` has the paths that pages of different
 * paths now lead to.
 */
#define JUDGED                                                                                                                           \
	"WITH RECURSIVE pair AS (SELECT r.id, r.site, r.state, r.reason, p.status, b.status / 100 = 2 AS was_good, "                     \
	"iif(r.hops AND instr(r.url, '?'), " PATH ", NULL) AS path, "                                                                    \
	"coalesce(b.hash, (SELECT hash FROM body WHERE id = b.body)) AS old, "                                                           \
	"coalesce(p.hash, (SELECT hash FROM body WHERE id = p.body)) AS new, "                                                           \
	"(SELECT size FROM body WHERE id = b.body AND b.id != p.id) AS old_size, "                                                       \
	"(SELECT size FROM body WHERE id = p.body AND b.id != p.id) AS size "                                                            \
	"FROM request r LEFT JOIN response b ON b.id = r.previous LEFT JOIN response p ON p.id = r.response "                            \
	"WHERE r.run = ?1 AND r.in_pass AND NOT r.checking AND r.requisite IS NULL), "                                                   \
	"merged AS (SELECT new FROM pair WHERE was_good AND status / 100 = 2 AND old != new "                                            \
	"GROUP BY new HAVING min(old) != max(old)), "                                                                                    \
	"resized AS (SELECT site, size FROM (SELECT site, size, count(*) AS n FROM pair WHERE was_good AND status / 100 = 2 "            \
	"AND size != old_size GROUP BY site, size, old_size) "                                                                           \
	"JOIN (SELECT site, count(*) AS good FROM pair WHERE was_good GROUP BY site) USING (site) "                                      \
	"GROUP BY site, size HAVING sum(n) >= 4 * max(n) AND 2 * sum(n) > good), "                                                       \
	"chain (target, id) AS (SELECT path, id FROM pair WHERE path NOT NULL AND was_good IS NOT 1 AND status / 100 = 2 "               \
	"UNION SELECT target, parent FROM chain JOIN request USING (id) WHERE hops), "                                                   \
	"funnels AS (SELECT target FROM chain JOIN request r USING (id) JOIN response b ON b.id = r.previous "                           \
	"WHERE b.status / 100 = 2 GROUP BY target HAVING count(DISTINCT " PATH ") > 1), "                                                \
	"judged AS (SELECT site, was_good, CASE "                                                                                        \
	"WHEN status / 100 = 3 OR (was_good IS NOT 1 AND path IN funnels) THEN 'now redirect' "                                          \
	"WHEN reason = 'unlinked' THEN 'are no longer linked' "                                                                          \
	"WHEN state = 'skipped' THEN 'are skipped as ' || reason "                                                                       \
	"WHEN status IS NULL OR status / 100 != 2 OR reason = 'host-down' THEN 'failed with ' || coalesce(reason, status, 'no answer') " \
	"WHEN was_good AND old != new AND NOT size THEN 'are now empty' "                                                                \
	"WHEN old IS NOT new AND new IN merged THEN 'now share one body' "                                                               \
	"WHEN size != old_size AND site || ' ' || size IN (SELECT site || ' ' || size FROM resized) THEN 'now have one length' "         \
	"END AS cause FROM pair) "

/* How many good pages of the last pass met each cause. The good ones come last, as NULL. */
static const char losses[] = JUDGED
	"SELECT cause, total(was_good), count(*) FROM judged GROUP BY cause ORDER BY cause IS NULL, 2 DESC";

static const char sites[] = JUDGED
	"SELECT total(was_good), total(cause IS NULL), origin FROM judged JOIN site ON site.id = site "
	"GROUP BY site HAVING total(was_good) >= ?2 ORDER BY 1 DESC";

static const char items[] =
	"SELECT total((SELECT count(*) FROM item WHERE extraction = r.previous_extraction)), "
	"total((SELECT count(*) FROM item WHERE extraction = (SELECT extraction FROM response WHERE id = r.response))) "
	"FROM request r WHERE r.run = ? AND r.in_pass AND EXISTS (SELECT 1 FROM item)";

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

bool loss_describe_sites(State *state, Buf *out)
{
	Db *db = &state->db;
	state_begin(state, false);
	const Run *run = run_current(state);
	if (!run || !run->began || !run->ended ||
	    db_int(db, "SELECT count(*) FROM health WHERE run = ? AND site", Int(run->id)) < 2)
		return state_commit(state);
	Buf named = {0};
	int64_t lost = 0;
	sqlite3_stmt *row = db_query(db, sites, Int(run->id), Int(ENOUGH_PAGES));
	while (db_row(db, row)) {
		Figures pages = {column_int(row, 0), column_int(row, 1)};
		if (lost_too_much(run, pages) && lost++ < SITES_NAMED)
			buf_printf(&named, "%s of %.*s went from %lld to %lld",
				   named.n ? ", and those" : "the good pages",
				   FMT(column_str(row, 2)), (long long)pages.before,
				   (long long)pages.now);
	}
	if (lost)
		buf_printf(out, "%lld site%s lost too much, though the pass did not: %s",
			   (long long)lost, lost == 1 ? "" : "s", buf_cstr(&named));
	buf_free(&named);
	return state_commit(state);
}
