#include "pass/judge.h"

#include "pass/census.h"
#include "state/request.h"
#include "state/versions.h"

enum { CAUSES_NAMED = 2 };

static void add_figures(Buf *out, const char *what, Figures figures)
{
	buf_printf(out, "%s from %lld to %lld", what, (long long)figures.before,
		   (long long)figures.now);
}

static void add_found_text(Buf *out, Db *db, sqlite3_stmt *row)
{
	while (db_row(db, row))
		buf_add(out, column_str(row, 0));
}

static int by_pages(const void *left, const void *right)
{
	const Cause *a = left, *b = right;
	return a->pages != b->pages ? (a->pages < b->pages ? 1 : -1) : strcmp(a->text, b->text);
}

/* The commonest causes, and the site that has lost most. */
static void add_causes(Buf *out, Db *db, Census *census)
{
	if (!census->causes.n) {
		buf_add(out, S("; the pages are there, but the rules find less on them"));
		return;
	}
	qsort(census->causes.at, census->causes.n, sizeof(Cause), by_pages);
	for (size_t i = 0; i < MIN(census->causes.n, CAUSES_NAMED); i++) {
		const Cause *cause = &census->causes.at[i];
		bool is = cause->pages == 1 && str_starts(str_of(cause->text), S("are "));
		buf_printf(out, "%s%lld %s%s", i ? " and " : "; of those pages, ",
			   (long long)cause->pages, is ? "is" : "",
			   cause->text + (is ? S("are").n : 0));
	}
	const SiteFacts *worst = census->facts.sites.at[0];
	for (size_t i = 1; i < census->facts.sites.n; i++) {
		const SiteFacts *site = census->facts.sites.at[i];
		if (site->pages.before - site->pages.now > worst->pages.before - worst->pages.now)
			worst = site;
	}
	buf_add(out, census->facts.sites.n > 1 ? S(", above all on ") : S(", on "));
	add_found_text(out, db,
		       db_query(db, "SELECT origin FROM site WHERE id = ?", Int(worst->id)));
}

static void describe(Buf *out, Db *db, Census *census, Loss loss)
{
	const Facts *facts = &census->facts;
	if (loss.kind == LOST_PAGES || loss.kind == LOST_ITEMS) {
		add_figures(out, "good pages went",
			    loss.kind == LOST_PAGES ? loss.figures : facts->pages);
		if (facts->had_items)
			add_figures(out, ", and items", facts->items);
		add_causes(out, db, census);
		return;
	}
	if (loss.kind == LOST_FIELD)
		buf_printf(out, "the values of the field '%s' of ", loss.of->field);
	buf_printf(out, *loss.of->kind ? "the items '%s'" : "the unnamed items%s", loss.of->kind);
	add_figures(out, " went", loss.figures);
	add_causes(out, db, census);
	if (loss.kind == LOST_FIELD)
		buf_add(out,
			S("; if the site was redesigned, swim-learn --repair finds the field again"));
}

/*
 * Gives each page of the site its last good version. Their links may lead to pages that have none,
 * and a later call withholds those. Returns false if nothing was left to do.
 */
static bool withhold_site(State *state, const Run *run, const SiteFacts *site)
{
	Db *db = &state->db;
	bool first = !db_int(db, "SELECT loss NOT NULL FROM site WHERE id = ?", Int(site->id));
	Ids pages = db_ids(
		db,
		db_query(
			db,
			"SELECT r.id FROM request r" JOIN_VERSION(
				"?2") "LEFT JOIN response old ON old.id = v.response "
				      "WHERE site = ?1 AND iif(?3, old.status BETWEEN 200 AND 399, "
				      "coalesce(old.status, 0) NOT BETWEEN 200 AND 399 AND state = 'done' AND NOT r.checking) AND NOT " NO_LASTING_ANSWER
				      " AND NOT (state = 'skipped' AND (by_rule(reason) OR reason = 'dropped'))",
			Int(site->id), Int(run->previous), Int(first)));
	for (size_t i = 0; i < pages.n; i++)
		request_withhold(state, run, pages.at[i], WHY_SITE_LOST);
	Buf loss = {0};
	add_figures(&loss, "its good pages went", site->pages);
	buf_printf(&loss, ", and the others %s", site->cause ? site->cause : "are gone");
	db_run(db, "UPDATE site SET loss = ?2 WHERE id = ?1 AND loss IS NULL", Int(site->id),
	       Text(buf_str(&loss)));
	buf_free(&loss);
	free(pages.at);
	return first || pages.n;
}

static void note_nofollow(Buf *out, Db *db, const Census *census)
{
	buf_printf(out, "%lld page%s gone, since ", (long long)census->nofollowed,
		   census->nofollowed == 1 ? " is" : "s are");
	add_found_text(
		out, db,
		db_query(db, "SELECT url FROM request WHERE id = ?", Int(census->nofollow_at)));
	buf_add(out,
		S(" or another page now says nofollow; --ignore-nofollow --skip-actions follows such links"));
}

/* Such a loss is too small to fail the pass, as when one of several shops is redesigned. */
static void note_lost_values(Buf *out, const Facts *facts)
{
	for (size_t i = 0; i < facts->kinds.n; i++) {
		const ItemFacts *each = facts->kinds.at[i];
		if (!loss_is_notable(each))
			continue;
		buf_printf(out, "%sthe values of the field '%s' went", out->n ? "; " : "",
			   each->field);
		add_figures(out, "", each->values);
	}
}

/* The command fails for those. Its changes would then go unreported if the pass stood. */
static void note_refused_seeds(Buf *out, Db *db, const Run *run)
{
	long long refused = db_int(db, "SELECT refused_seeds FROM run WHERE id = ?", Int(run->id));
	if (refused)
		buf_printf(out, "%lld of its seeds could not be read; mend the line or the list",
			   refused);
}

bool judge_pass(State *state, const Run *run, Judgement *judgement)
{
	Db *db = &state->db;
	/* A page that proved to be a block page may have led to others. */
	if (db_int(db,
		   "SELECT 1 FROM suspect WHERE run = ?1 UNION ALL SELECT 1 FROM site WHERE run = ?1 AND loss NOT NULL",
		   Int(run->id)))
		request_unreach_unlinked(state, run);
	Census census;
	census_take(&census, state, run);
	for (size_t i = 0; i < census.dropped.n; i++)
		request_drop(state, census.dropped.at[i]);

	Loss loss = loss_decide(&census.facts, false);
	bool withheld = false;
	for (size_t i = 0; loss.kind == LOST_SITES && i < census.facts.sites.n; i++)
		if (census.facts.sites.at[i]->is_lost)
			withheld |= withhold_site(state, run, census.facts.sites.at[i]);
	if (loss.kind == LOST_SITES && !withheld)
		loss = loss_decide(&census.facts, true);
	if (!withheld && loss.kind != NO_LOSS)
		describe(&judgement->loss, db, &census, loss);
	else if (!withheld && !run->accepts)
		note_refused_seeds(&judgement->loss, db, run);
	if (!withheld && census.nofollowed)
		note_nofollow(&judgement->note, db, &census);
	if (!withheld && loss.kind == NO_LOSS && !census.facts.rules_changed)
		note_lost_values(&judgement->note, &census.facts);
	census_free(&census);
	return !withheld;
}

bool judge_can_spare_waiting(State *state, const Run *run)
{
	Census census;
	census_take(&census, state, run);
	Figures pages = {census.facts.pages.before, census.facts.pages.before};
	for (size_t i = 0; i < census.facts.sites.n; i++) {
		const SiteFacts *site = census.facts.sites.at[i];
		int64_t lacking = MAX(site->pages.before - site->pages.now, 0);
		/* Such a site is either stale as a whole, or in the pages that it has not served.
		 */
		if (db_int(&state->db, "SELECT pending FROM site WHERE id = ?", Int(site->id)))
			pages.now -= loss_exceeds(&census.facts, site->pages) ? site->pages.before
									      : lacking;
	}
	bool can = !loss_exceeds(&census.facts, pages);
	census_free(&census);
	return can;
}
