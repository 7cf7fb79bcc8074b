#include "frontier/sitemaps.h"

#include "record/meta.h"

static void queue(Frontier *frontier, Run *run, Str text, Str rel)
{
	Url url = {0};
	if (url_parse(&url, text, NULL, S("")))
		frontier_add(frontier, run, &(NewUrl){.url = &url, .rel = rel});
	url_free(&url);
}

void sitemaps_queue(Frontier *frontier, Run *run, Str origin)
{
	State *state = frontier->state;
	Buf text = {0};
	sqlite3_stmt *row =
		db_query(&state->db, "SELECT meta FROM robots WHERE origin = ?", Text(origin));
	bool guess = opt_has(&run->settings, OPT_NO_ROBOTS) || opt_has(&run->settings, OPT_LOCAL);
	while (db_row(&state->db, row)) {
		guess = !meta_has(column_str(row, 0), "sitemap");
		for (Str meta = column_str(row, 0), value; meta_next(&meta, "sitemap", &value);)
			queue(frontier, run, meta_decode(value, &text), S("sitemap"));
	}
	if (guess) {
		buf_set(&text, origin);
		buf_add(&text, S("/sitemap.xml"));
		queue(frontier, run, buf_str(&text), S("sitemap-guess"));
	}
	frontier_settle(frontier);
	buf_free(&text);
}
