#include "status/stale.h"

#include "common/figures.h"
#include "http/status.h"
#include "state/request.h"

enum { SITES_SHOWN = 5 };

/* The pages of one site that have one reason. */
enum { SITE, ORIGIN, REASON, STALE, FAILING, SINCE, TROUBLE, LOSS };

typedef struct {
	int64_t id, stale, failing;
	Millis since;
	Buf origin, why; /* the commonest reason, with its cure */
} SiteLine;

static void add_why(Buf *out, sqlite3_stmt *row)
{
	static const char accept[] =
		"If the site has really changed so, run once with --max-loss 100";
	Str reason = column_str(row, REASON);
	if (reason_is(reason, WHY_ALIKE)) {
		buf_printf(
			out,
			"the site now answers as if with a block page or a login, with one title, body, error or redirect, or with no items. %s",
			accept);
	} else if (reason_is(reason, WHY_SITE_LOST)) {
		buf_printf(out, "%.*s. %s", FMT(column_str(row, LOSS)), accept);
	} else if (reason_is(reason, WHY_HOST_DOWN)) {
		figures_add_trouble(out, column_str(row, TROUBLE));
		buf_add(out,
			S(". Each pass asks again; if the site is gone for good, take its URLs out of the job"));
	} else {
		figures_add_trouble(out, reason);
		buf_add(out, status_turns_away(reason_status(reason))
				     ? S(". That is believed if the next pass gets the same")
				     : S(". Each pass asks again"));
	}
}

static void say_site(const SiteLine *site)
{
	Buf line = {0};
	if (site->stale)
		buf_printf(&line, "%lld page%s stale%s", (long long)site->stale,
			   site->stale == 1 ? " is" : "s are", site->failing ? " and " : "");
	if (site->failing)
		buf_printf(&line, "%lld URL%s failing, with no page stored,",
			   (long long)site->failing, site->failing == 1 ? " is" : "s are");
	buf_printf(&line, " on %.*s since ", FMT(buf_str(&site->origin)));
	clock_format(&line, site->since);
	report("%s: %.*s; swim-ls --state failed -o url,reason lists them", buf_cstr(&line),
	       FMT(buf_str(&site->why)));
	buf_free(&line);
}

/* A URL that never had a page is named only in a nightly job, if it is a seed, holds
 * fields of an item, or is its site's fault.
 */
void stale_say(State *state, const Run *run)
{
	Db *db = &state->db;
	sqlite3_stmt *row = db_query(
		db,
		"SELECT site, origin, reason, total(kept), total(NOT kept), min(coalesce(failing_since, ?2)), trouble, loss "
		"FROM (SELECT site, reason, failing_since, seed, rel, coalesce((SELECT settled AND status < 400 "
		"FROM response WHERE id = r.response), 0) AS kept FROM request r WHERE" IN_PASS
		"AND NOT checking AND " NO_LASTING_ANSWER ") JOIN site ON site.id = site "
		"WHERE kept OR (?3 AND (seed OR rel GLOB 'detail*' OR reason = 'host-down' OR withheld(reason))) "
		"GROUP BY site, reason ORDER BY site, count(*) DESC",
		Int(run->id), Int(run->began), Int(run->judged));
	ARRAY(SiteLine) sites = {0};
	while (db_row(db, row)) {
		if (!sites.n || sites.at[sites.n - 1].id != column_int(row, SITE)) {
			PUSH(sites, (SiteLine){.id = column_int(row, SITE), .since = INT64_MAX});
			buf_add(&sites.at[sites.n - 1].origin, column_str(row, ORIGIN));
			add_why(&sites.at[sites.n - 1].why, row);
		}
		SiteLine *site = &sites.at[sites.n - 1];
		site->stale += column_int(row, STALE);
		site->failing += column_int(row, FAILING);
		site->since = MIN(site->since, column_int(row, SINCE));
	}
	int64_t stale = 0, failing = 0;
	for (size_t i = 0; i < sites.n; i++) {
		if (i < SITES_SHOWN)
			say_site(&sites.at[i]);
		stale += i < SITES_SHOWN ? 0 : sites.at[i].stale;
		failing += i < SITES_SHOWN ? 0 : sites.at[i].failing;
		buf_free(&sites.at[i].origin);
		buf_free(&sites.at[i].why);
	}
	if (sites.n > SITES_SHOWN)
		report("on %zu more sites, %lld pages are stale and %lld URLs are failing",
		       sites.n - SITES_SHOWN, (long long)stale, (long long)failing);
	free(sites.at);
}
