#include "query/redirects.h"

#include "http/headers.h"
#include "http/status.h"
#include "url/url.h"

enum { LONGEST_CHAIN = 50 };

RedirectChain redirects_walk(int64_t id, RedirectStep *step, void *context)
{
	int64_t seen[LONGEST_CHAIN];
	for (uint32_t hops = 0; hops < LONGEST_CHAIN; hops++) {
		seen[hops] = id;
		if (!(id = step(context, id)))
			return (RedirectChain){.end = seen[hops], .hops = hops};
		for (uint32_t i = 0; i <= hops; i++)
			if (seen[i] == id)
				return (RedirectChain){.end = id, .hops = i, .loops = true};
	}
	return (RedirectChain){.end = seen[0], .too_long = true};
}

static const Row *find_request(Rows *rows, Str url, Str data)
{
	return rows_find_request(rows, url, data.p ? S("POST") : S("GET"), data);
}

typedef struct {
	Rows *rows;
	Buf *fragment;
	Url from, to;
	Buf data;
} StoredWalk;

/* As in the crawl, the Location of a 300 counts, and only 307 and 308 repeat a POST. */
static int64_t stored_step(void *context, int64_t id)
{
	StoredWalk *walk = context;
	const Row *row = rows_get(walk->rows, id);
	StoredPage page;
	Str location;
	if (!row || !rows_page(walk->rows, row, &page) ||
	    !(status_redirects(page.status) || page.status == 300) ||
	    !headers_next(&page.headers, S("Location"), &location) ||
	    !url_parse(&walk->from, row->url, NULL, S("")) ||
	    !url_parse_location(&walk->to, location, &walk->from))
		return 0;
	Str fragment = str_from(location, str_find(location, '#'));
	if (fragment.n && walk->fragment)
		buf_set(walk->fragment, fragment);
	bool posts = page.status >= 307 && str_eq(row->method, S("POST"));
	row = find_request(walk->rows, url_text(&walk->to),
			   posts ? buf_set(&walk->data, row->data) : (Str){0});
	return row ? row->id : 0;
}

const Row *redirects_end(Rows *rows, const Row *row, StoredPage *page, Buf *fragment)
{
	StoredWalk walk = {rows, fragment, .from.keeps_route = true, .to.keeps_route = true};
	if (row)
		row = rows_get(rows, redirects_walk(row->id, stored_step, &walk).end);
	if (!row || !rows_page(rows, row, page))
		*page = (StoredPage){0};
	url_free(&walk.from);
	url_free(&walk.to);
	buf_free(&walk.data);
	return row;
}

const Row *redirects_follow(Rows *rows, Str url, Str data, StoredPage *page)
{
	const Row *row = redirects_end(rows, find_request(rows, url, data), page, NULL);
	return page->id && !status_redirects(page->status) ? row : NULL;
}
