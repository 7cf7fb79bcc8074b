#include "pass/census.h"

#include "frontier/settings.h"
#include "http/status.h"
#include "pass/item_census.h"
#include "pass/suspects.h"
#include "record/meta.h"
#include "state/request.h"
#include "state/versions.h"

enum { MOST_CAUSES = 20 };

/* Why this pass has not fetched a page: the first thing on the way back to its seed that says. */
typedef struct {
	int64_t request, site; /* where the way ends now; 0 if at a seed that was dropped */
	bool by_job;           /* a change of the job has left the page out */
	bool nofollow;
} Break;

typedef struct {
	Census *census;
	State *state;
	const Run *run;
	ItemCensus items;
	bool bounds_changed, links_changed;
	Map breaks; /* by request */
	Buf text;
} Counter;

/* Reads the settings that a pass ended with, and how many seeds had been dropped by then. */
static Options job_of(State *state, const Run *run, int64_t pass, int64_t *seeds_dropped)
{
	Db *db = &state->db;
	Options job = {0};
	*seeds_dropped = db_int(db, "SELECT seeds_dropped FROM pass WHERE run = ? AND number = ?",
				Int(run->id), Int(pass));
	sqlite3_stmt *row = db_query(
		db,
		"SELECT json_extract(value, '$[0]'), json_extract(value, '$[1]') FROM pass, "
		"json_each(job) WHERE run = ? AND number = ?",
		Int(run->id), Int(pass));
	while (db_row(db, row)) {
		OptionId id = option_named(column_str(row, 0), SWIM);
		if (id != OPTION_COUNT)
			options_add(&job, id, column_str(row, 1));
	}
	return job;
}

static SiteFacts *site_of(Census *census, int64_t id)
{
	Str key = {(const char *)&id, sizeof id};
	SiteFacts *site = map_get(&census->sites, key);
	if (!site) {
		map_put(&census->sites, key, site = mem_new(sizeof *site));
		site->id = id;
		PUSH(census->facts.sites, site);
	}
	return site;
}

/* Looks at one request on the way. Returns its parent if this pass has not found it either. */
static int64_t step_back(Counter *counter, int64_t request, Break *found)
{
	enum { PARENT, SITE, REASON, IS_SKIPPED, REL, META, LOOKS_SAME };
	Db *db = &counter->state->db;
	sqlite3_stmt *row = db_query(
		db,
		"SELECT parent, site, reason, state = 'skipped', rel, p.meta, " LOOK_THE_SAME(
			"p",
			"old") " FROM request r "
			       "LEFT JOIN response p ON p.id = r.response" JOIN_VERSION(
				       "?2") "LEFT JOIN response old ON old.id = v.response WHERE r.id = ?1",
		Int(request), Int(counter->run->previous));
	*found = (Break){0};
	if (!db_row(db, row))
		return 0;
	Str reason = column_str(row, REASON);
	bool skipped = column_int(row, IS_SKIPPED),
	     unfound = skipped && reason_has(reason, NOT_FOUND_NOW);
	int64_t parent = unfound ? column_int(row, PARENT) : 0;
	*found = (Break){.request = request, .site = column_int(row, SITE)};
	if (unfound && !str_starts(column_str(row, REL), S("sitemap"))) {
		*found = (Break){.by_job = true};
	} else if (unfound) {
		found->by_job = counter->links_changed;
	} else if (skipped) {
		found->by_job =
			reason_is(reason, WHY_ACTION) ||
			(counter->bounds_changed && reason_has(reason, BY_RULE | BY_FETCHER));
	} else {
		found->by_job = counter->links_changed && column_int(row, LOOKS_SAME);
		found->nofollow = meta_lists(column_str(row, META), "note", "nofollow");
	}
	db_done(row);
	return parent;
}

static Break find_break(Counter *counter, int64_t request)
{
	Break found = {0}, *known = NULL;
	ARRAY(Break *) way = {0};
	/* Parents that were noted in different passes may form a circle. */
	while (request && !(known = map_get(&counter->breaks,
					    (Str){(const char *)&request, sizeof request}))) {
		PUSH(way, mem_new(sizeof(Break)));
		map_put(&counter->breaks, (Str){(const char *)&request, sizeof request},
			way.at[way.n - 1]);
		request = step_back(counter, request, &found);
	}
	Break result = known ? *known : found;
	for (size_t i = 0; i < way.n; i++)
		*way.at[i] = result;
	free(way.at);
	return result;
}

/* A page that is no longer linked is seldom the first cause, so any other names a site's loss. */
static void add_cause(Census *census, SiteFacts *site, const char *text, bool follows)
{
	size_t i = 0;
	while (i < census->causes.n && strcmp(census->causes.at[i].text, text) != 0)
		i++;
	if (i == census->causes.n && i < MOST_CAUSES)
		PUSH(census->causes, (Cause){str_dup(str_of(text)), 0});
	if (i < census->causes.n)
		census->causes.at[i].pages++;
	if (!site->cause || !follows) {
		free(site->cause);
		site->cause = str_dup(str_of(text));
	}
}

enum {
	ID,
	SITE,
	STATE,
	REASON,
	IS_OWN,
	ITS_STATUS,
	IS_EMPTY,
	EXTRACTION,
	HAD_GOOD_PAGE,
	OLD_EXTRACTION,
	IS_ALIKE,
	IS_OTHER_BODY,
	OLD_TITLE
};

static const char *cause_of(Counter *counter, sqlite3_stmt *row, const Break *lack)
{
	Buf *text = &counter->text;
	Str reason = column_str(row, REASON);
	text->n = 0;
	if (reason_has(reason, NOT_FOUND_NOW))
		return lack->nofollow ? "are no longer linked, since a page says nofollow"
				      : "are no longer linked";
	if (column_int(row, IS_ALIKE) || reason_is(reason, WHY_ALIKE))
		return "now have one title, body or redirect, as behind a block page or a login";
	if (str_eq(column_str(row, STATE), S("skipped")))
		buf_printf(text, "are skipped as %.*s", FMT(reason));
	else if (reason.n)
		buf_printf(text, "failed with %.*s", FMT(reason));
	else
		return column_int(row, IS_EMPTY) ? "are now empty" : "now redirect";
	return buf_cstr(text);
}

/* Counts a page that was good, and is not now. Returns false if the job has left it out. */
static bool count_lost(Counter *counter, sqlite3_stmt *row)
{
	Census *census = counter->census;
	SiteFacts *site = site_of(census, column_int(row, SITE));
	bool skipped = str_eq(column_str(row, STATE), S("skipped"));
	Break lack = skipped ? find_break(counter, column_int(row, ID)) : (Break){.site = site->id};
	if (lack.by_job)
		return false;
	census->facts.pages.before++;
	/* A site has not lost the pages that another no longer links to. */
	site->pages.before += lack.site == site->id;
	if (lack.nofollow) {
		census->nofollowed++;
		census->nofollow_at = lack.request;
	}
	if (!skipped && status_redirects((int)column_int(row, ITS_STATUS)) &&
	    !column_int(row, IS_ALIKE)) {
		Landing landing = suspects_landing(counter->state, column_int(row, ID));
		bool moved = status_ok(landing.status) && landing.site != site->id;
		site->moved += moved;
		if (moved && landing.title == column_int(row, OLD_TITLE))
			site->heir = site_of(census, landing.site);
	}
	add_cause(census, site, cause_of(counter, row, &lack), skipped);
	return true;
}

static void count_request(Counter *counter, sqlite3_stmt *row)
{
	Census *census = counter->census;
	Db *db = &counter->state->db;
	Str state = column_str(row, STATE);
	bool own = column_int(row, IS_OWN), skipped = str_eq(state, S("skipped"));
	bool was_good = own && column_int(row, HAD_GOOD_PAGE), counted = true;
	bool is_good = own && str_eq(state, S("done")) &&
		       status_ok((int)column_int(row, ITS_STATUS)) && !column_int(row, IS_ALIKE) &&
		       !(was_good && column_int(row, IS_EMPTY) && column_int(row, IS_OTHER_BODY));
	if (is_good) {
		SiteFacts *site = site_of(census, column_int(row, SITE));
		site->pages.now++;
		site->pages.before += was_good;
		census->facts.pages.now++;
		census->facts.pages.before += was_good;
	} else if (was_good) {
		counted = count_lost(counter, row);
	}
	if (reason_has(column_str(row, REASON), NOT_FOUND_NOW) &&
	    !find_break(counter, column_int(row, ID)).request)
		PUSH(census->dropped, column_int(row, ID));

	int64_t before = column_int(row, OLD_EXTRACTION),
		now = skipped ? 0 : column_int(row, EXTRACTION);
	if (before && !census->facts.had_items)
		census->facts.had_items =
			db_int(db, "SELECT 1 FROM item WHERE extraction = ?", Int(before));
	item_census_count(&counter->items, db, before, counted, now == before);
	item_census_count(&counter->items, db, now, false, now != before);
}

static void census_requests(Counter *counter)
{
	Db *db = &counter->state->db;
	sqlite3_stmt *row = db_query(
		db,
		"SELECT r.id, site, state, reason, NOT r.checking AND requisite IS NULL, p.status, p.hash = ?3 AND p.status < 300, "
		"iif(?4, p.extraction, 0), old.status / 100 = 2 AND NOT v.checking, iif(?4, v.extraction, 0), "
		"(SELECT step = 'believed' AND (likeness != request OR p.status < 300) FROM suspect WHERE request = r.id), "
		"p.hash != old.hash, old.title "
		"FROM request r LEFT JOIN response p ON p.id = r.response" JOIN_VERSION(
			"?2") "LEFT JOIN response old ON old.id = v.response WHERE" IN_PASS,
		Int(counter->run->id), Int(counter->run->previous), Int((int64_t)str_hash(S(""))),
		Int(db_int(db, "SELECT 1 FROM item")));
	while (db_row(db, row))
		count_request(counter, row);
}

/* A field has no say in which links are followed. */
static bool finds_other_links(const Options *before, const Options *now)
{
	const Options *jobs[] = {before, now};
	Options fieldless[2] = {0};
	for (int i = 0; i < 2; i++)
		for (size_t n = 0; n < jobs[i]->given.n; n++)
			if (!is_field_rule(&jobs[i]->given.at[n]))
				options_copy(&fieldless[i], &jobs[i]->given.at[n]);
	bool differ = settings_change_findings(&fieldless[0], &fieldless[1]);
	options_free(&fieldless[0]);
	options_free(&fieldless[1]);
	return differ;
}

void census_take(Census *census, State *state, const Run *run)
{
	*census = (Census){.facts.max_loss =
				   run->accepts ? 100 : opt_number(&run->settings, OPT_MAX_LOSS)};
	int64_t dropped_before, dropped_now;
	Options before = job_of(state, run, run->previous, &dropped_before);
	Options ended = job_of(state, run, run->pass, &dropped_now);
	const Options *now =
		db_int(&state->db, "SELECT job NOT NULL FROM pass WHERE run = ? AND number = ?",
		       Int(run->id), Int(run->pass))
			? &ended
			: &run->settings;
	Counter counter = {census, state, run, .items.facts = &census->facts};
	counter.links_changed =
		finds_other_links(&before, now) || opt_differs(&before, now, OPT_SITEMAPS) ||
		opt_differs(&before, now, OPT_STRIP_PARAM) ||
		opt_differs(&before, now, OPT_RENDER) || opt_differ_in(&before, now, RENDERS);
	counter.bounds_changed = dropped_before != dropped_now ||
				 opt_differ_in(&before, now, BOUNDS) ||
				 opt_differs(&before, now, OPT_NO_ROBOTS);
	census_requests(&counter);
	item_census_finish(&counter.items, &before, now);
	options_free(&before);
	options_free(&ended);
	map_free(&counter.breaks, free);
	buf_free(&counter.text);
}

void census_free(Census *census)
{
	Facts *facts = &census->facts;
	for (size_t i = 0; i < facts->sites.n; i++)
		free(facts->sites.at[i]->cause);
	for (size_t i = 0; i < facts->kinds.n; i++) {
		free(facts->kinds.at[i]->kind);
		free(facts->kinds.at[i]->field);
		free(facts->kinds.at[i]);
	}
	for (size_t i = 0; i < census->causes.n; i++)
		free(census->causes.at[i].text);
	map_free(&census->sites, free);
	free(facts->sites.at);
	free(facts->kinds.at);
	free(census->causes.at);
	free(census->dropped.at);
}
