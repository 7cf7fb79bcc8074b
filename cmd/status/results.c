#include "status/results.h"

#include "common/diagnosis.h"
#include "state/reasons.h"

enum { NAMES_SHOWN = 12, REASONS_SHOWN = 3, ENOUGH_PAGES = 20, ENOUGH_REDIRECTS = 3 };

#define PAGES "FROM request r CROSS JOIN response p ON p.id = r.response "
#define OWN_PAGE IN_PASS "AND r.state = 'done' AND NOT r.checking AND r.requisite IS NULL "

/* Finishes a query for counts and names, and lists the first `most` as "26 max-pages, 2 scope". */
static int64_t list_counts(Db *db, sqlite3_stmt *row, int most, Buf *out)
{
	int64_t others = 0;
	for (int shown = 0; db_row(db, row); shown++) {
		if (shown < most)
			buf_printf(out, "%s%lld %.*s", shown ? ", " : "",
				   (long long)column_int(row, 0), FMT(column_str(row, 1)));
		else
			others += column_int(row, 0);
	}
	return others;
}

static void say_items(Db *db, const Run *run)
{
	Buf list = {0};
	int64_t others = list_counts(
		db,
		db_query(
			db,
			"SELECT count(*), coalesce(name, 'unnamed') " PAGES
			"CROSS JOIN item ON item.extraction = p.extraction WHERE" IN_PASS
			"AND part IS NULL AND EXISTS (SELECT 1 FROM item) GROUP BY 2 ORDER BY min(item.id)",
			Int(run->id)),
		NAMES_SHOWN, &list);
	if (others)
		buf_printf(&list, ", %lld of other names", (long long)others);
	if (list.n)
		report("items: %s; swim-export items prints them", buf_cstr(&list));
	buf_free(&list);
}

static void say_notes(Db *db, const Run *run, const Counts *counts, bool quiet)
{
	Diagnosis diagnosis = diagnosis_start(&run->settings);
	sqlite3_stmt *row = db_query(db, "SELECT p.meta " PAGES "WHERE" IN_PASS, Int(run->id));
	while (db_row(db, row))
		diagnosis_add_page(&diagnosis, column_str(row, 0));
	/* A nightly job would otherwise mail this each night, from the day that a sale ends. */
	bool same_job =
		run->judged && db_int(db,
				      "SELECT a.job = b.job FROM pass a JOIN pass b USING (run) "
				      "WHERE run = ? AND a.number = ? AND b.number = a.previous",
				      Int(run->id), Int(run->pass));
	if (!quiet || !same_job)
		diagnosis_say_unmatched(&diagnosis, !counts_left(counts));
	diagnosis_say_incomplete(&diagnosis);
	if (!quiet || diagnosis.nofollow == counts->ok || diagnosis.script_shells == counts->ok)
		diagnosis_say_notes(&diagnosis, &run->settings);
	diagnosis_free(&diagnosis);
}

static void say_reasons(Db *db, const Run *run, UrlState state)
{
	const char *name = state_names[state];
	Buf list = {0};
	list_counts(db,
		    db_query(db,
			     "SELECT count(*), reason FROM request r WHERE" IN_PASS
			     "AND state = ?2 GROUP BY reason ORDER BY 1 DESC, 2",
			     Int(run->id), Text(str_of(name))),
		    REASONS_SHOWN, &list);
	if (list.n)
		report("%s: %s; swim-ls --state %s -o url,reason lists them", name, buf_cstr(&list),
		       name);
	buf_free(&list);
}

static bool looks_like_login(Str url)
{
	static const char *const words[] = {"login",  "log-in",  "log_in",  "logon",
					    "signin", "sign-in", "sign_in", "auth"};
	for (size_t at = 0; at < url.n; at++)
		for (size_t i = 0; i < COUNT(words); i++)
			if (str_case_starts(str_from(url, at), str_of(words[i])) &&
			    !str_case_starts(str_from(url, at), S("author")))
				return true;
	return false;
}

static void say_same_body(Db *db, const Run *run, int64_t pages)
{
	sqlite3_stmt *row =
		db_query(db,
			 "SELECT count(*), url, min(r.id) " PAGES "WHERE" OWN_PAGE
			 "AND p.status / 100 = 2 AND hash GROUP BY hash HAVING 2 * count(*) > ?2",
			 Int(run->id), Int(pages));
	while (db_row(db, row))
		report("%lld of %lld pages have one and the same body, which may be a block page; swim-cat --body %.*s shows it",
		       (long long)column_int(row, 0), (long long)pages, FMT(column_str(row, 1)));
}

/* A login page's query often names the page that was asked for, so queries do not count. */
static void say_same_target(Db *db, const Run *run, int64_t pages)
{
	sqlite3_stmt *row = db_query(
		db,
		"SELECT count(*), substr(t.url, 1, instr(t.url || '?', '?') - 1), count(DISTINCT t.id) " PAGES
		"CROSS JOIN extraction x ON x.id = p.extraction CROSS JOIN request t "
		"ON t.id = json_extract(x.links, '$.redirect[0]') WHERE" OWN_PAGE
		"AND r.status / 100 = 3 GROUP BY 2 ORDER BY 1 DESC LIMIT 1",
		Int(run->id));
	while (db_row(db, row)) {
		int64_t count = column_int(row, 0), targets = column_int(row, 2);
		bool login = looks_like_login(column_str(row, 1));
		bool logged_out =
			login && count >= ENOUGH_REDIRECTS && opt_with(&run->settings, COOKIES);
		int64_t asked = pages - (login && targets > 1 ? targets : 0);
		if (logged_out || (pages >= ENOUGH_PAGES && 2 * count > asked))
			report("%lld of %lld pages redirect to %.*s%s", (long long)count,
			       (long long)asked, FMT(column_str(row, 1)),
			       logged_out
				       ? ", so the session may have ended; --expect stops a crawl when it does"
				       : "");
	}
}

/* A first crawl has no earlier pass to be judged by, but pages that are all alike are suspect. */
static void say_sameness(Db *db, const Run *run, const Counts *counts)
{
	int64_t pages = db_int(db, "SELECT count(*) FROM request r WHERE" OWN_PAGE, Int(run->id));
	if (pages >= ENOUGH_PAGES)
		say_same_body(db, run, pages);
	if (counts->urls[DONE] > counts->ok)
		say_same_target(db, run, pages);
}

void results_say(State *state, const Run *run, const Counts *counts, bool quiet)
{
	Db *db = &state->db;
	if (!quiet)
		say_items(db, run);
	say_notes(db, run, counts, quiet);
	if (!quiet && !counts_left(counts) && counts->urls[FAILED])
		say_reasons(db, run, FAILED);
	if (!quiet && !counts_left(counts) && counts->urls[SKIPPED])
		say_reasons(db, run, SKIPPED);
	int64_t nested =
		opt_has(&run->settings, OPT_PAGE_REQUISITES)
			? db_int(db,
				 "SELECT count(*) FROM request WHERE run = ? AND requisite AND reason = ?",
				 Int(run->id), Why(WHY_NESTED))
			: 0;
	if (nested)
		report("%lld requisite%s skipped as nested: a chain of imports goes on and on",
		       (long long)nested, nested == 1 ? " is" : "s are");
	if (!run->judged || !run->previous)
		say_sameness(db, run, counts);
}
