#include "report/inspect.h"

#include "common/cli.h"
#include "common/progress_line.h"
#include "http/media_type.h"
#include "http/status.h"
#include "link_check/link_check.h"
#include "report/clicks.h"
#include "report/page_checks.h"
#include "report/statistics.h"

enum { LONGEST_PATH = 20 }; /* of redirects, as far as it is spelled out */

typedef struct {
	Audit *audit;
	Listing *listing;
	LinkMap map;
	Map spare_seeds;
	PageChecks *pages;
	Buf url, other, scratch;
} Inspector;

typedef struct {
	Map linked; /* the ids that other pages link to */
	int64_t page;
} Links;

static Str key_of(const int64_t *id)
{
	return (Str){(const char *)id, sizeof *id};
}

static void note_link(void *context, int64_t id, Str rel)
{
	(void)rel;
	Links *links = context;
	if (id != links->page)
		map_put(&links->linked, key_of(&id), links);
}

static bool is_fetched_by_other_name(Rows *rows, int64_t id, Buf *other)
{
	Str url = buf_set(other, rows_url(rows, id));
	if (str_ends(url, S("/")))
		buf_add(other, S("index.html"));
	else if (str_ends(url, S(".html")))
		other->n -= S(".html").n;
	else
		return false;
	StoredPage page, twin;
	const Row *row = rows_get(rows, id);
	return row && rows_page(rows, row, &page) &&
	       (row = rows_find_request(rows, buf_str(other), S("GET"), S(""))) &&
	       rows_page(rows, row, &twin) && status_ok(twin.status) && twin.body == page.body;
}

/*
 * swim-check makes a seed of each file of a folder, as /a.html or /b/. If the site's links say /a
 * or /b/index.html instead, no visitor sees the seed's URL, and it must not count as a second page.
 * This finds the ids of those seeds, and rewinds the listing.
 */
static Map find_spare_seeds(Listing *listing)
{
	Links links = {0};
	ARRAY(int64_t) seeds = {0};
	const Row *row = listing_next(listing);
	bool is_folder = row && str_eq(row->rel, S(REL_FILE));
	for (; is_folder && row; row = listing_next(listing)) {
		StoredPage page;
		links.page = row->id;
		if (str_eq(row->rel, S(REL_FILE)))
			PUSH(seeds, row->id);
		if (rows_page(listing->rows, row, &page))
			rows_link_ids(listing->rows, &page, note_link, &links);
	}
	Map spare = {0};
	Buf other = {0};
	/* The first is the top of the site, where visitors start. */
	for (size_t i = 1; i < seeds.n; i++)
		if (!map_get(&links.linked, key_of(&seeds.at[i])) &&
		    is_fetched_by_other_name(listing->rows, seeds.at[i], &other))
			map_put(&spare, key_of(&seeds.at[i]), listing);
	listing_rewind(listing);
	buf_free(&other);
	free(seeds.at);
	map_free(&links.linked, NULL);
	return spare;
}

static void read_settings(Audit *audit, State *state)
{
	Options settings = {0};
	must(state_settings(state, &settings));
	audit->has_assets =
		opt_has(&settings, OPT_ASSETS) || opt_has(&settings, OPT_PAGE_REQUISITES);
	const char *local = opt_text(&settings, OPT_LOCAL);
	if (str_starts(str_of(local), S(NO_HOST "/")))
		audit->folder = str_dup(str_of(strrchr(local, '/') + 1));
	options_free(&settings);
}

static Str url_of(Inspector *inspector, int64_t id, Buf *out)
{
	return buf_set(out, rows_url(inspector->listing->rows, id));
}

static bool is_home_page(Str url)
{
	for (int slashes = 0; slashes < 3; slashes++)
		str_cut(&url, '/');
	return !url.n;
}

static void inspect_row(Inspector *inspector, const Row *row, const StoredPage *page)
{
	Audit *audit = inspector->audit;
	if (row->seed && !audit->seed)
		audit->seed = str_dup(row->url);
	if (page->id) {
		audit->began = audit->began ? MIN(audit->began, page->fetched) : page->fetched;
		audit->ended = MAX(audit->ended, page->fetched);
	}
	audit->has_sitemap |= str_starts(row->rel, S("sitemap")) && status_ok(page->status);
	audit->has_sitemap |= str_eq(row->rel, S("loc"));
	Target *target = &inspector->map.at[inspector->map.n - 1];
	/* swim-check makes a seed of every file, but a visitor starts at the first. */
	target->is_start = row->seed && (inspector->map.n == 1 || !str_eq(row->rel, S(REL_FILE)));
	target->is_home = is_home_page(row->url) && !row->checking;
	if (str_eq(row->state, S("skipped")) &&
	    !str_listed(S("no-sitemap unlinked"), ' ', row->reason))
		audit_add(audit, FOUND_SKIPPED,
			  (FindingText){.url = row->url,
					.detail = row->reason,
					.page = url_of(inspector, row->parent, &inspector->url)});
	audit->outside += str_eq(row->state, S("skipped")) && str_eq(row->reason, S("scope"));
	if (row->unprocessed.n)
		audit_add(audit, FOUND_UNCHECKED,
			  (FindingText){.url = row->url, .detail = S("unprocessed")});
	bool spare = map_get(&inspector->spare_seeds, key_of(&target->id));
	target->has_findings &= !spare;
	/* A page that only refreshes is a redirect, and needs no title. */
	if (!status_ok(page->status) || row->checking || spare || target->redirect)
		return;
	target->is_page = media_type_is_html(page->type);
	audit->pages += target->is_page;
	if (!page_is_markdown(page))
		page_checks_add(inspector->pages, row, page, target);
}

static void add_bad_link(void *audit, const BadLink *link)
{
	FindingKind kind = link->unchecked                      ? FOUND_UNCHECKED
			   : strcmp(link->cause, "anchor") == 0 ? FOUND_ANCHOR
								: FOUND_BROKEN;
	bool redirected = strcmp(link->link, link->target) != 0;
	audit_add(audit, kind,
		  (FindingText){.url = str_of(link->link),
				.detail = str_of(link->cause),
				.page = str_of(link->page),
				.text = str_of(link->text),
				.target = redirected ? str_of(link->target) : S("")});
}

static void check_links(Inspector *inspector)
{
	LinkCheck check = {.anchors = true,
			   .texts = true,
			   .every_page = true,
			   .take_link = add_bad_link,
			   .context = inspector->audit,
			   .show_progress = progress_line_show};
	must(link_check_run(&check, &inspector->map, inspector->listing->rows));
}

static void check_redirect(Inspector *inspector, const Target *start)
{
	const Redirect *redirect = start->redirect;
	const Target *end = redirect->end;
	bool loops = end->redirect && end->redirect->loops && !end->unchecked;
	if ((!redirect->linked_by && !start->given) || (!loops && redirect->hops < 2))
		return;
	Buf *path = &inspector->scratch, hops = {0};
	path->n = 0;
	const Target *step = start;
	size_t length = 0;
	for (bool ended = false; !ended && length < LONGEST_PATH; length++) {
		step = target_next(step);
		buf_add(path, length ? S(" ") : S(""));
		buf_add(path, rows_url(inspector->listing->rows, step->id));
		ended = step == end && (!loops || length >= redirect->hops);
	}
	if (!loops)
		buf_add_int(&hops, redirect->hops);
	audit_add(inspector->audit, loops ? FOUND_LOOP : FOUND_CHAIN,
		  (FindingText){.url = url_of(inspector, start->id, &inspector->url),
				.detail = buf_str(&hops),
				.page = url_of(inspector,
					       redirect->linked_by ? redirect->linked_by->id : 0,
					       &inspector->other),
				.target = buf_str(path)});
	buf_free(&hops);
}

static void inspector_free(Inspector *inspector)
{
	link_map_free(&inspector->map);
	map_free(&inspector->spare_seeds, NULL);
	buf_free(&inspector->url);
	buf_free(&inspector->other);
	buf_free(&inspector->scratch);
}

void inspect_run(Audit *audit, Listing *listing)
{
	Inspector inspector = {
		.audit = audit, .listing = listing, .pages = page_checks_new(audit, listing)};
	must(state_summary(listing->state, 0, &audit->summary));
	must(freshness_read(listing->state, &audit->freshness));
	read_settings(audit, listing->state);
	size_t total = 0;
	for (size_t i = 0; i < STATE_COUNT; i++)
		total += (size_t)audit->summary.counts.urls[i];

	inspector.spare_seeds = find_spare_seeds(listing);
	Statistics *statistics = statistics_new();
	for (const Row *row; (row = listing_next(listing));) {
		StoredPage page = {0};
		rows_page(listing->rows, row, &page);
		link_map_add(&inspector.map, listing->rows, row, &page);
		statistics_add(statistics, row, &page);
		inspect_row(&inspector, row, &page);
		progress_line_show("reading pages", inspector.map.n, total);
	}
	statistics_finish(statistics, listing->rows, audit);
	link_map_finish(&inspector.map);
	check_links(&inspector);
	for (size_t i = 0; i < inspector.map.n; i++)
		if (target_next(&inspector.map.at[i]))
			check_redirect(&inspector, &inspector.map.at[i]);
	page_checks_finish(inspector.pages, &inspector.map);
	clicks_count(audit, &inspector.map, listing->rows);
	progress_line_clear();
	inspector_free(&inspector);
}
