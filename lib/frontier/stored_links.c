#include "frontier/stored_links.h"

#include "frontier/decision.h"
#include "frontier/link.h"
#include "frontier/sitemaps.h"

/* The page that a link is on. */
typedef struct {
	int64_t id, depth, hops;
	bool seed, checking, only_requisite;
} Source;

typedef struct {
	int64_t target;
	bool redirect, capture;
} StoredLink;

/* Adds a stored request again. `found` says where from; the rest is the request's own. */
static void add_again(Frontier *frontier, Run *run, int64_t request, NewUrl found,
		      bool only_requisite)
{
	enum {
		URL,
		REL,
		HANDLER,
		ARGS,
		META,
		POST,
		DATA,
		TYPE,
		PRIORITY,
		TRIES,
		FOLLOW_IT,
		REQUISITE,
		LOGOUT,
		ACTION
	};
	Db *db = &frontier->state->db;
	sqlite3_stmt *row = db_query(
		db,
		"SELECT url, rel, handler, args, meta, method IS NOT NULL, data, content_type, priority, "
		"max_tries, follow, requisite, logout, action FROM request WHERE id = ?",
		Int(request));
	if (!db_row(db, row))
		return;
	Url url = {.keeps_route = true};
	LinkText text = {0};
	found.url = &url;
	found.rel = buf_set(&text.rel, column_str(row, REL));
	found.handler = buf_set(&text.handler, column_str(row, HANDLER));
	found.args = buf_set(&text.args, column_str(row, ARGS));
	found.meta = buf_set(&text.meta, column_str(row, META));
	found.post = (Post){column_int(row, POST), buf_set(&text.post.data, column_str(row, DATA)),
			    buf_set(&text.post.type, column_str(row, TYPE))};
	found.priority = column_int(row, PRIORITY);
	found.tries = column_int(row, TRIES);
	found.check_only = !column_int(row, FOLLOW_IT);
	found.requisite = column_int(row, REQUISITE);
	found.logout = column_int(row, LOGOUT);
	found.action = column_int(row, ACTION);
	bool valid = url_parse(&url, column_str(row, URL), NULL, S(""));
	db_done(row);
	if (valid && (found.requisite || !only_requisite))
		frontier_add(frontier, run, &found);
	url_free(&url);
	link_text_free(&text);
}

void stored_links_reach_seed(Frontier *frontier, Run *run, int64_t request)
{
	add_again(frontier, run, request, (NewUrl){.seed = true}, false);
}

void stored_links_keep_capture(Frontier *frontier, Run *run, int64_t page, int64_t request)
{
	State *state = frontier->state;
	Db *db = &state->db;
	if (!db_int(db,
		    "SELECT response FROM request r WHERE id = ? AND rel = 'capture' AND " NOT_FOUND,
		    Int(request)))
		return;
	int64_t depth = db_int(db, "SELECT depth FROM request WHERE id = ?", Int(page));
	add_again(frontier, run, request,
		  (NewUrl){.parent = page, .depth = depth, .captured = true}, false);
	request_keep(state, request);
}

static void follow_links_of(Frontier *frontier, Run *run, Source source)
{
	Db *db = &frontier->state->db;
	ARRAY(StoredLink) links = {0};
	sqlite3_stmt *row = db_query(
		db, "SELECT target, rel = 'redirect', rel = 'capture' FROM edge WHERE source = ?",
		Int(source.id));
	while (db_row(db, row))
		PUSH(links,
		     (StoredLink){column_int(row, 0), column_int(row, 1), column_int(row, 2)});
	for (const StoredLink *link = links.at; links.n && link < links.at + links.n; link++) {
		NewUrl found = {.parent = source.id,
				.depth = source.depth + !link->redirect,
				.hops = link->redirect ? source.hops + 1 : 0,
				.seed = source.seed && link->redirect};
		if (link->capture)
			stored_links_keep_capture(frontier, run, source.id, link->target);
		else if (link->redirect || !source.checking)
			add_again(frontier, run, link->target, found,
				  source.only_requisite && !link->redirect);
	}
	free(links.at);
}

void stored_links_follow(Frontier *frontier, Run *run)
{
	State *state = frontier->state;
	Db *db = &state->db;
	Url url = {0};
	for (;;) {
		sqlite3_stmt *row = db_query(
			db,
			"SELECT id, depth, hops, seed, checking, only_requisite, url FROM request WHERE run = ? AND old_page "
			"AND state IN ('done', 'failed') AND unprocessed IS NOT 'drain'",
			Int(run->id));
		if (!db_row(db, row))
			break;
		Source source = {column_int(row, 0), column_int(row, 1), column_int(row, 2),
				 column_int(row, 3), column_int(row, 4), column_int(row, 5)};
		bool seed = source.seed && url_parse(&url, column_str(row, 6), NULL, S(""));
		db_done(row);
		db_run(db, "UPDATE request SET old_page = NULL WHERE id = ?", Int(source.id));
		if (seed && decision_root_waits(run, &url))
			decision_add_answered_root(state, run, source.id, &url);
		if (seed && opt_has(&run->settings, OPT_SITEMAPS))
			sitemaps_queue(frontier, run, &url);
		follow_links_of(frontier, run, source);
		frontier_settle(frontier);
	}
	url_free(&url);
}
