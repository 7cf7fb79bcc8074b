#include "diff/pairs.h"

#include "base/map.h"
#include "common/cli.h"
#include "http/status.h"
#include "state/reasons.h"

static void load(Version *version, Rows *rows, const Row *row,
		 bool (*read)(Rows *rows, const Row *row, StoredPage *page))
{
	version->rows = rows;
	version->row = row;
	version->failing = row && row->failing;
	if (!row || !read(rows, row, &version->page))
		version->page = (StoredPage){0};
}

void pairs_of_passes(Pairs *pairs, Listing *run)
{
	Versions *versions = pairs->versions;
	versions->listing = run;
	listing_rewind(run);
	for (const Row *row; (row = listing_next(run));) {
		load(&versions->earlier, run->rows, row, rows_earlier_page);
		load(&versions->later, run->rows, row, rows_page);
		versions->earlier.failing = row->was_failing;
		versions->absent = row->gone;
		pairs->visit(pairs->context, row);
	}
}

static bool is_left_behind(const Row *row)
{
	return reason_is(row->reason, WHY_UNLINKED) || reason_is(row->reason, WHY_DROPPED);
}

/*
 * The same request in the other run. One that nothing there links to any more counts as none. With
 * --map its twin is meant, unless the URL itself has a page there.
 */
static const Row *find_in(const UrlMap *map, Rows *rows, const Row *like)
{
	const Row *row = rows_find_request(rows, like->url, like->method, like->data);
	Buf twin = {0};
	for (size_t i = 0; i < map->n && (!row || !row->response || row->checking); i++)
		if (url_map_twin(map, i, like->url, &twin))
			row = rows_find_request(rows, buf_str(&twin), like->method, like->data);
	buf_free(&twin);
	return row && !is_left_behind(row) ? row : NULL;
}

/* A set of the first run's requests, in the order added. */
typedef struct {
	ARRAY(int64_t) list;
	Map members;
} RequestSet;

static bool set_has(const RequestSet *set, int64_t id)
{
	return map_get(&set->members, (Str){(const char *)&id, sizeof id});
}

static void set_add(void *context, int64_t id, Str rel)
{
	(void)rel;
	RequestSet *set = context;
	if (set_has(set, id))
		return;
	map_put(&set->members, (Str){(const char *)&id, sizeof id}, set);
	PUSH(set->list, id);
}

/* Whether the run does not know the page's links: it gave no lasting answer, or was not read. */
static bool hides_links(const Row *row)
{
	return row->failing || row->unprocessed.n;
}

/* Finds what the first run reached through such pages of the second, selected or not. */
static void find_unreached(RequestSet *set, const UrlMap *map, Rows *first, const Listing *run)
{
	Rows *second = rows_open_like(run->state, run->rows);
	must(second);
	for (const Row *row; (row = rows_next(second));)
		if (hides_links(row) && (row = find_in(map, first, row)))
			set_add(set, row->id, S(""));
	for (size_t i = 0, failures = set->list.n; i < set->list.n; i++) {
		const Row *row = rows_get(first, set->list.at[i]);
		StoredPage page;
		if (row && (i < failures || !find_in(map, second, row)) &&
		    rows_page(first, row, &page))
			rows_link_ids(first, &page, set_add, set);
	}
	rows_pause(first);
	must(rows_close(second));
}

static bool first_twin(const void *context, Str url, Buf *out)
{
	const UrlMap *map = context;
	for (size_t i = 0; i < map->n; i++)
		if (url_map_twin(map, i, url, out))
			return true;
	return false;
}

/* One run's Rows pause at each step, since listing_next may block on the other's output. */
void pairs_of_runs(Pairs *pairs, Listing *first, Listing *second, bool finished)
{
	Versions *versions = pairs->versions;
	const UrlMap *map = &versions->map;
	versions->listing = second;
	versions->absent = false;
	pairs->unreached = 0;
	rows_match_alias(first->rows, first_twin, map);
	rows_match_alias(second->rows, first_twin, map);
	listing_rewind(first);
	listing_rewind(second);
	for (const Row *row; (row = listing_next(second)); rows_pause(first->rows)) {
		if (is_left_behind(row))
			continue;
		load(&versions->earlier, first->rows, find_in(map, first->rows, row), rows_page);
		load(&versions->later, second->rows, row, rows_page);
		pairs->visit(pairs->context, row);
	}
	listing_flush(second);

	RequestSet unreached = {0};
	find_unreached(&unreached, map, first->rows, second);
	versions->listing = first;
	load(&versions->later, second->rows, NULL, rows_page);
	for (const Row *row; (row = listing_next(first)); rows_pause(second->rows)) {
		load(&versions->earlier, first->rows, row, rows_page);
		if (!version_exists(&versions->earlier) || find_in(map, second->rows, row))
			continue;
		pairs->unreached += finished && set_has(&unreached, row->id);
		versions->absent = finished && !set_has(&unreached, row->id);
		pairs->visit(pairs->context, row);
	}
	free(unreached.list.at);
	map_free(&unreached.members, NULL);
}
