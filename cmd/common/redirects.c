#include "common/redirects.h"

#include "common/stored.h"

/* As many as a crawl follows. */
enum { MOST_REDIRECTS = 20 };

static const Row *find_request(Rows *rows, Str url, Str data)
{
	const Row *row = rows_find(rows, url);
	while (row &&
	       !(str_eq(row->method, data.p ? S("POST") : S("GET")) && str_eq(row->data, data)))
		row = rows_find_next(rows);
	return row;
}

const Row *redirects_follow(Rows *rows, Str url, Str data, StoredPage *page)
{
	Buf location = {0};
	const Row *row = NULL;
	for (int hops = 0; url.n && hops <= MOST_REDIRECTS; hops++) {
		row = find_request(rows, url, data);
		if (!row || !rows_page(rows, row, page))
			break;
		url = stored_location(row, page, &location);
		data = page->status >= 307 ? data : (Str){0};
	}
	buf_free(&location);
	return url.n ? NULL : row;
}
