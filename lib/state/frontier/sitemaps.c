#include "state/frontier/sitemaps.h"

#include "record/meta.h"
#include "state/frontier/frontier.h"

void sitemaps_queue(State *state, Run *run, Str origin)
{
	Url url = {0};
	Buf text = {0};
	sqlite3_stmt *row =
		db_query(&state->db, "SELECT meta FROM robots WHERE origin = ?", Text(origin));
	while (db_row(&state->db, row))
		for (Str meta = column_str(row, 0), value; meta_next(&meta, "sitemap", &value);)
			if (url_parse(&url, meta_decode(value, &text), NULL, S("")))
				frontier_add(state, run,
					     &(NewUrl){.url = &url, .rel = S("sitemap")});
	url_free(&url);
	buf_free(&text);
}
