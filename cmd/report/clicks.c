#include "report/clicks.h"

#include "common/progress_line.h"

enum { PAGES_PER_TRANSACTION = 1024, MOST_CLICKS = 7, NO_PATH = MOST_CLICKS + 1 };

typedef struct {
	Audit *audit;
	LinkMap *map;
	Rows *rows;
	uint8_t *clicks;          /* for each Target that is visited */
	ARRAY(Target *) to_visit; /* nearest first */
	size_t walked;
	uint8_t next_clicks; /* for what the page in hand links to */
	int64_t sitemap;     /* the one in hand */
	Buf url, page;
} SiteWalk;

/* A redirect costs no click. */
static void reach(SiteWalk *walk, Target *target, uint8_t clicks)
{
	for (; target && !target->visited; target = target_next(target)) {
		target->visited = true;
		walk->clicks[target - walk->map->at] = clicks;
		PUSH(walk->to_visit, target);
	}
}

static void follow_link(void *context, int64_t id, Str rel)
{
	SiteWalk *walk = context;
	if (!str_listed(S("sitemap loc canonical meta icon"), ' ', rel))
		reach(walk, link_map_find(walk->map, id), walk->next_clicks);
}

static void visit_links(SiteWalk *walk, const Target *target, size_t count, LinkIdVisitor *visit)
{
	if (count % PAGES_PER_TRANSACTION == 0)
		rows_pause(walk->rows);
	const Row *row = rows_get(walk->rows, target->id);
	StoredPage page;
	if (row && rows_page(walk->rows, row, &page))
		rows_link_ids(walk->rows, &page, visit, walk);
}

static void walk_on(SiteWalk *walk)
{
	for (; walk->walked < walk->to_visit.n; walk->walked++) {
		const Target *target = walk->to_visit.at[walk->walked];
		uint8_t clicks = walk->clicks[target - walk->map->at];
		walk->next_clicks = (uint8_t)(clicks + (clicks < MOST_CLICKS));
		visit_links(walk, target, walk->walked, follow_link);
		progress_line_show("counting clicks", walk->walked, walk->map->n);
	}
}

static void chart_clicks(const SiteWalk *walk, Bars *bars)
{
	int64_t pages[NO_PATH + 1] = {0};
	size_t most = 0;
	for (size_t i = 0; i < walk->map->n; i++) {
		const Target *target = &walk->map->at[i];
		size_t clicks = target->visited ? walk->clicks[i] : NO_PATH;
		pages[clicks] += target->is_page;
		most = target->is_page && clicks < NO_PATH ? MAX(most, clicks + 1) : most;
	}
	for (size_t i = 0; i < most; i++) {
		Buf label = {0};
		buf_printf(&label, "%zu%s", i, i == MOST_CLICKS ? " or more" : i ? "" : " (start)");
		PUSH(*bars, (Bar){buf_cstr(&label), pages[i]});
	}
	if (pages[NO_PATH])
		PUSH(*bars, (Bar){str_dup(S("no path")), pages[NO_PATH]});
}

static void add_found(SiteWalk *walk, FindingKind kind, int64_t id, int64_t found_in)
{
	audit_add(walk->audit, kind,
		  (FindingText){.url = buf_set(&walk->url, rows_url(walk->rows, id)),
				.page = buf_set(&walk->page, rows_url(walk->rows, found_in))});
}

static void check_listed(void *context, int64_t id, Str rel)
{
	SiteWalk *walk = context;
	Target *target = str_eq(rel, S("loc")) ? link_map_find(walk->map, id) : NULL;
	if (target && target->noindex && !target->in_sitemap)
		add_found(walk, FOUND_NOINDEX, id, walk->sitemap);
	if (target)
		target->in_sitemap = true;
}

static void check_sitemaps(SiteWalk *walk)
{
	LinkMap *map = walk->map;
	for (size_t i = 0, count = 0; i < map->n; i++) {
		walk->sitemap = map->at[i].id;
		if (map->at[i].has_findings && !map->at[i].is_page)
			visit_links(walk, &map->at[i], count++, check_listed);
	}
	for (const Target *page = map->at; page < map->at + map->n; page++) {
		const Row *row =
			page->is_page && !page->visited ? rows_get(walk->rows, page->id) : NULL;
		if (row &&
		    (page->in_sitemap || !str_listed(S(REL_FILE " canonical meta"), ' ', row->rel)))
			add_found(walk, FOUND_SITEMAP_ONLY, page->id, row->parent);
	}
}

void clicks_count(Audit *audit, LinkMap *map, Rows *rows)
{
	if (!map->n)
		return;
	SiteWalk walk = {audit, map, rows, .clicks = mem_new(map->n)};
	for (size_t i = 0; i < map->n; i++)
		if (map->at[i].is_start)
			reach(&walk, &map->at[i], 0);
	walk_on(&walk);
	/* A visitor can also start at a home page that no seed leads to. */
	for (size_t i = 0; i < map->n; i++)
		if (map->at[i].is_home)
			reach(&walk, &map->at[i], NO_PATH);
	walk_on(&walk);
	chart_clicks(&walk, &audit->depths);
	if (audit->has_sitemap)
		check_sitemaps(&walk);
	free(walk.clicks);
	free(walk.to_visit.at);
	buf_free(&walk.url);
	buf_free(&walk.page);
}
