#include "report/spare_seeds.h"

#include "http/status.h"
#include "link_check/link_map.h"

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

Map spare_seeds_find(Listing *listing)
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

bool spare_seeds_have(const Map *spare, int64_t id)
{
	return map_get(spare, key_of(&id));
}
