#include "query/freshness.h"

#include "state/request.h"
#include "state/run.h"

enum { REASONS_NAMED = 3, SAMPLE_SIZE = 500 };

static void read_pass(State *state, const Run *run, Freshness *freshness)
{
	Db *db = &state->db;
	SqlValue id = Int(run->id);
	*freshness = (Freshness){
		.pass = run->pass, .unfinished = run->began && !run->ended, .ended = run->ended};
	sqlite3_stmt *row = db_query(db, "SELECT baseline, loss FROM run WHERE id = ?", id);
	while (db_row(db, row)) {
		freshness->has_previous = column_int(row, 0);
		buf_add(&freshness->loss, column_str(row, 1));
	}
	freshness->unprocessed = db_int(
		db, "SELECT count(*) FROM request WHERE run = ? AND unprocessed IS NOT NULL", id);
	if (counts_of(&state->counts, db, run->id, FAILED))
		freshness->stale = db_int(
			db,
			OF_PASS(run,
				"SELECT count(*) FROM request r CROSS JOIN response p ON p.id = r.response WHERE",
				"AND state = 'failed' AND NOT checking AND settled AND p.status < 400"),
			id);
}

bool freshness_read(State *state, Freshness *freshness)
{
	*freshness = (Freshness){0};
	state_begin(state, false);
	const Run *run = run_current(state);
	if (run)
		read_pass(state, run, freshness);
	return state_commit(state);
}

/* Finishes a query for a count and a URL. */
static int64_t read_count(Db *db, sqlite3_stmt *row, Buf *url)
{
	int64_t count = 0;
	while (db_row(db, row)) {
		count = column_int(row, 0);
		buf_set(url, column_str(row, 1));
	}
	return count;
}

#define OWN_PAGES "FROM request r CROSS JOIN response p ON p.id = r.response "
#define ARE_DONE "AND r.state = 'done' AND NOT r.checking AND r.requisite IS NULL "

/* Of every so many requests: how many pages share the commonest body. */
static int64_t count_same_body(Db *db, const Run *run, int64_t step, Buf *example)
{
	return read_count(
		db,
		db_query(
			db,
			OF_PASS(run,
				"SELECT n, url FROM (SELECT count(*) AS n, min(r.id) AS first " OWN_PAGES
				"WHERE",
				"AND r.id % ?2 = 0 " ARE_DONE
				"AND p.status / 100 = 2 AND hash GROUP BY hash "
				"ORDER BY n DESC LIMIT 1) JOIN request ON id = first"),
			Int(run->id), Int(step)),
		example);
}

static void read_sameness(State *state, const Run *run, Sameness *sameness)
{
	Db *db = &state->db;
	SqlValue id = Int(run->id);
	int64_t done = counts_of(&state->counts, db, run->id, DONE);
	/* A sample rules most crawls out quickly. Its step is odd, so as not to follow a site's
	 * pattern. */
	int64_t step = done / SAMPLE_SIZE | 1;
	sameness->same_body = count_same_body(db, run, step, &sameness->body_example);
	if (step > 1)
		sameness->same_body = sameness->same_body > 1
					      ? count_same_body(db, run, 1, &sameness->body_example)
					      : 0;
	/* A login page's query often names the page that was asked for. */
	if (db_int(db, "SELECT total(n) FROM tally WHERE run = ? AND status / 100 = 3", id) > 1)
		sameness->same_target = read_count(
			db,
			db_query(
				db,
				OF_PASS(run,
					"SELECT count(*), substr(t.url, 1, instr(t.url || '?', '?') - 1) " OWN_PAGES
					"CROSS JOIN extraction x ON x.id = p.extraction CROSS JOIN request t "
					"ON t.id = json_extract(x.links, '$.redirect[0]') WHERE",
					"AND r.status / 100 = 3 " ARE_DONE
					"GROUP BY 2 ORDER BY 1 DESC LIMIT 1"),
				id),
			&sameness->target);
	if (sameness->same_target > 1)
		sameness->target_pages =
			db_int(db,
			       OF_PASS(run, "SELECT count(*) FROM request r WHERE",
				       ARE_DONE "AND hops AND instr(url, ?2 || '?') = 1"),
			       id, Text(buf_str(&sameness->target)));
	if (sameness->same_body > 1 || sameness->same_target > 1)
		sameness->pages = db_int(
			db, OF_PASS(run, "SELECT count(*) FROM request r WHERE", ARE_DONE), id);
}

bool freshness_find_sameness(State *state, Sameness *sameness)
{
	*sameness = (Sameness){0};
	state_begin(state, false);
	const Run *run = run_current(state);
	if (run)
		read_sameness(state, run, sameness);
	return state_commit(state);
}

bool freshness_add_reasons(State *state, UrlState of, Buf *out)
{
	Db *db = &state->db;
	state_begin(state, false);
	const Run *run = run_current(state);
	sqlite3_stmt *row =
		!run ? NULL
		     : db_query(
			       db,
			       OF_PASS(run, "SELECT count(*), reason FROM request r WHERE",
				       "AND state = ?2 GROUP BY reason ORDER BY 1 DESC, 2 LIMIT ?3"),
			       Int(run->id), Text(str_of(state_names[of])), Int(REASONS_NAMED));
	for (const char *comma = ""; row && db_row(db, row); comma = ", ")
		buf_printf(out, "%s%lld %.*s", comma, (long long)column_int(row, 0),
			   FMT(column_str(row, 1)));
	return state_commit(state);
}

bool freshness_any_extracted(State *state, bool *any)
{
	state_begin(state, false);
	const Run *run = run_current(state);
	*any = run &&
	       db_int(&state->db,
		      OF_PASS(run, "SELECT 1 " OWN_PAGES "WHERE",
			      "AND state != 'skipped' AND NOT checking AND p.status / 100 = 2 AND unprocessed IS NULL"),
		      Int(run->id));
	return state_commit(state);
}
