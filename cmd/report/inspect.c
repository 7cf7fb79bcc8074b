#include "report/inspect.h"

#include "common/cli.h"
#include "common/link_check/link_check.h"
#include "common/link_check/written_links.h"
#include "common/reading.h"
#include "http/media_type.h"
#include "http/status.h"
#include "report/statistics.h"

enum { LONGEST_PATH = 20 }; /* of redirects, as far as it is spelled out */

/* The first page that had some title or body. */
typedef struct {
	int64_t id;
	bool reported;
} FirstCopy;

typedef struct {
	Audit *audit;
	Listing *listing;
	LinkMap map;
	Map titles, bodies;      /* of FirstCopy */
	ARRAY(int64_t) pages;    /* the ids of the HTML pages */
	ARRAY(int64_t) to_visit; /* of what a walk along the links has yet to visit */
	PageText text;
	Buf url, other, scratch;
} Inspector;

static Str url_of(Inspector *inspector, int64_t id, Buf *out)
{
	return buf_set(out, rows_url(inspector->listing->rows, id));
}

/* Pages that are alike have the same detail: their title, or else the first one's URL. */
static void check_alike(Inspector *inspector, FindingKind kind, Str key, const Row *row)
{
	Map *seen = kind == FOUND_DUPLICATE_TITLE ? &inspector->titles : &inspector->bodies;
	FirstCopy *original = map_get(seen, key);
	if (!original) {
		map_put(seen, key, original = mem_new(sizeof *original));
		original->id = row->id;
		return;
	}
	Str first = url_of(inspector, original->id, &inspector->url);
	Str detail = kind == FOUND_DUPLICATE_TITLE ? key : first;
	if (!original->reported)
		audit_add(inspector->audit, kind, (FindingText){.url = first, .detail = detail});
	audit_add(inspector->audit, kind, (FindingText){.url = row->url, .detail = detail});
	original->reported = true;
}

static void inspect_page(Inspector *inspector, const Row *row, const StoredPage *page)
{
	Audit *audit = inspector->audit;
	TextSource source = text_source(row, page, S(""));
	if (!status_ok(page->status) || row->checking || !media_type_is_html(page->type))
		return;
	audit->pages++;
	PUSH(inspector->pages, row->id);
	if (!page->body || !rows_body(inspector->listing->rows, page, &source.body)) {
		if (page->body)
			listing_fault(inspector->listing, row);
		audit->unread++;
		return;
	}
	/* Neither the answer to a POST nor a 204 is a page that a search could show. */
	if (str_eq(row->method, S("POST")) || page->status == 204)
		return;
	page_text_read_title(&inspector->text, &source);
	Str title = buf_str(&inspector->text.title);
	if (title.n)
		check_alike(inspector, FOUND_DUPLICATE_TITLE, title, row);
	else
		audit_add(audit, FOUND_MISSING_TITLE,
			  (FindingText){.url = row->url,
					.page = url_of(inspector, row->parent, &inspector->url)});
	/* Equal bodies are stored once. */
	check_alike(inspector, FOUND_DUPLICATE_CONTENT,
		    (Str){(const char *)&page->body, sizeof page->body}, row);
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
	if (row->seed || (is_home_page(row->url) && !row->checking))
		PUSH(inspector->to_visit, row->id);
	if (str_eq(row->state, S("skipped")) && !str_eq(row->reason, S("no-sitemap")))
		audit_add(audit, FOUND_SKIPPED,
			  (FindingText){.url = row->url,
					.detail = row->reason,
					.page = url_of(inspector, row->parent, &inspector->url)});
	audit->outside += str_eq(row->state, S("skipped")) && str_eq(row->reason, S("scope"));
	if (row->unprocessed.n)
		audit_add(audit, FOUND_UNCHECKED,
			  (FindingText){.url = row->url, .detail = S("unprocessed")});
	inspect_page(inspector, row, page);
}

static void check_links(Inspector *inspector, ProgressLine *progress)
{
	LinkCheck check = {.anchors = true, .texts = true, .every_page = true};
	link_check_run(&check, &inspector->map, inspector->listing->rows, progress);
	for (size_t i = 0; i < check.bad.n; i++) {
		const BadLink *link = &check.bad.at[i];
		FindingKind kind = link->unchecked                      ? FOUND_UNCHECKED
				   : strcmp(link->cause, "anchor") == 0 ? FOUND_ANCHOR
									: FOUND_BROKEN;
		bool redirected = strcmp(link->link, link->target) != 0;
		audit_add(inspector->audit, kind,
			  (FindingText){.url = str_of(link->link),
					.detail = str_of(link->cause),
					.page = str_of(link->page),
					.text = str_of(link->text),
					.target = redirected ? str_of(link->target) : S("")});
	}
	bad_links_free(&check.bad);
}

static void check_redirect(Inspector *inspector, const Target *start)
{
	bool loops = start->end->loops && !start->end->unchecked;
	if ((!start->linked_by && !start->given) || (!loops && start->hops < 2))
		return;
	Buf *path = &inspector->scratch, hops = {0};
	path->n = 0;
	const Target *step = start;
	size_t length = 0;
	for (bool ended = false; !ended && length < LONGEST_PATH; length++) {
		step = step->next;
		buf_add(path, length ? S(" ") : S(""));
		buf_add(path, rows_url(inspector->listing->rows, step->id));
		ended = step == start->end && (!loops || length >= start->hops);
	}
	if (!loops)
		buf_add_int(&hops, start->hops);
	audit_add(
		inspector->audit, loops ? FOUND_LOOP : FOUND_CHAIN,
		(FindingText){.url = url_of(inspector, start->id, &inspector->url),
			      .detail = buf_str(&hops),
			      .page = url_of(inspector, start->linked_by ? start->linked_by->id : 0,
					     &inspector->other),
			      .target = buf_str(path)});
	buf_free(&hops);
}

static void walk_link(void *context, int64_t id, Str rel)
{
	Inspector *inspector = context;
	Target *target = link_map_find(&inspector->map, id);
	if (target && !target->visited && !str_listed(S("sitemap loc"), ' ', rel)) {
		target->visited = true;
		PUSH(inspector->to_visit, id);
	}
}

/* Walks from the seeds and home pages as a visitor could, and reports what it never reaches. */
static void check_sitemap(Inspector *inspector, ProgressLine *progress)
{
	enum { PAGES_PER_TRANSACTION = 1024 };
	Rows *rows = inspector->listing->rows;
	for (size_t i = 0; i < inspector->to_visit.n; i++) {
		const Row *row = rows_get(rows, inspector->to_visit.at[i]);
		StoredPage page;
		link_map_find(&inspector->map, inspector->to_visit.at[i])->visited = true;
		if (row && rows_page(rows, row, &page))
			rows_link_ids(rows, &page, walk_link, inspector);
		if (i % PAGES_PER_TRANSACTION == 0)
			rows_pause(rows);
		progress_line_show(progress, "comparing with the sitemap", i, inspector->map.n);
	}
	for (size_t i = 0; i < inspector->pages.n; i++) {
		const Target *page = link_map_find(&inspector->map, inspector->pages.at[i]);
		const Row *row = page->visited ? NULL : rows_get(rows, page->id);
		if (row)
			audit_add(inspector->audit, FOUND_SITEMAP_ONLY,
				  (FindingText){
					  .url = row->url,
					  .page = url_of(inspector, row->parent, &inspector->url)});
	}
}

static void inspector_free(Inspector *inspector)
{
	link_map_free(&inspector->map);
	map_free(&inspector->titles, free);
	map_free(&inspector->bodies, free);
	free(inspector->pages.at);
	free(inspector->to_visit.at);
	page_text_free(&inspector->text);
	buf_free(&inspector->url);
	buf_free(&inspector->other);
	buf_free(&inspector->scratch);
}

void inspect_run(Audit *audit, Listing *listing)
{
	Inspector inspector = {.audit = audit, .listing = listing};
	must(state_summary(listing->state, 0, &audit->summary));
	size_t total = 0;
	for (size_t i = 0; i < STATE_COUNT; i++)
		total += (size_t)audit->summary.counts.urls[i];

	ProgressLine progress = progress_line_start();
	Statistics *statistics = statistics_new();
	for (const Row *row; (row = listing_next(listing));) {
		StoredPage page = {0};
		rows_page(listing->rows, row, &page);
		link_map_add(&inspector.map, listing->rows, row, &page);
		statistics_add(statistics, row, &page);
		inspect_row(&inspector, row, &page);
		progress_line_show(&progress, "reading pages", inspector.map.n, total);
	}
	statistics_finish(statistics, listing->rows, audit);
	link_map_finish(&inspector.map);
	check_links(&inspector, &progress);
	for (size_t i = 0; i < inspector.map.n; i++)
		check_redirect(&inspector, &inspector.map.at[i]);
	if (audit->has_sitemap)
		check_sitemap(&inspector, &progress);
	progress_line_clear(&progress);
	inspector_free(&inspector);
}
