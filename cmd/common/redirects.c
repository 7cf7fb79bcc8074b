#include "common/redirects.h"

#include "common/stored.h"

/* As many as a crawl follows. */
enum { MOST_REDIRECTS = 20 };

const Row *redirects_follow(Rows *rows, Str url, StoredPage *page)
{
	Buf location = {0};
	const Row *row = NULL;
	for (int hops = 0; url.n && hops <= MOST_REDIRECTS; hops++) {
		row = rows_find(rows, url);
		if (!row || !rows_page(rows, row, page))
			break;
		url = stored_location(row, page, &location);
	}
	buf_free(&location);
	return url.n ? NULL : row;
}
