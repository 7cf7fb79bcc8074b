#include "frontier/sitemaps.h"

#include "record/meta.h"

static void queue(Frontier *frontier, Run *run, const Url *seed, Str text, Str rel)
{
	Url url = {0};
	if (url_parse(&url, text, seed, S("")))
		frontier_add(frontier, run, &(NewUrl){.url = &url, .rel = rel});
	url_free(&url);
}

void sitemaps_queue(Frontier *frontier, Run *run, const Url *seed)
{
	State *state = frontier->state;
	Buf text = {0};
	sqlite3_stmt *row = db_query(&state->db, "SELECT meta FROM robots WHERE origin = ?",
				     Text(url_origin(seed)));
	bool guess = opt_has(&run->settings, OPT_NO_ROBOTS) || opt_has(&run->settings, OPT_LOCAL);
	while (db_row(&state->db, row)) {
		guess = !meta_has(column_str(row, 0), "sitemap");
		for (Str meta = column_str(row, 0), value; meta_next(&meta, "sitemap", &value);)
			queue(frontier, run, seed, meta_decode(value, &text), S("sitemap"));
	}
	if (guess)
		queue(frontier, run, seed, S("/sitemap.xml"), S("sitemap-guess"));
	/* A manual that is published in a folder has no say in robots.txt. */
	if (str_contains(str_from(url_path(seed), 1), S("/")))
		queue(frontier, run, seed, S("sitemap.xml"), S("sitemap-guess"));
	frontier_settle(frontier);
	buf_free(&text);
}
