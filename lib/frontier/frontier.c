#include "frontier/frontier.h"

#include "frontier/decision.h"
#include "record/meta.h"
#include "state/run.h"
#include "url/address.h"
#include "url/normal.h"

/* Caches a site's row id for the length of one transaction. */
typedef struct {
	int64_t id;
	bool rooted; /* the run is known to have its root, where that does not depend on the path */
} SiteCache;

static int64_t find_site(Db *db, const Run *run, const Url *url, bool create)
{
	SqlValue name = Text(url_host(url)), origin = Text(url_origin(url));
	int64_t host = db_int(db, "SELECT id FROM host WHERE name = ?", name), site = 0;
	if (host)
		site = db_int(db, "SELECT id FROM site WHERE host = ? AND origin = ? AND run = ?",
			      Int(host), origin, Int(run->id));
	if (site || !create)
		return site;
	if (!host)
		host = db_insert(db, "INSERT OR FAIL INTO host (name) VALUES (?)", name);
	return db_insert(db, "INSERT OR FAIL INTO site (host, origin, run) VALUES (?, ?, ?)",
			 Int(host), origin, Int(run->id));
}

static SiteCache *enter_site(Frontier *frontier, const Run *run, const Url *url)
{
	State *state = frontier->state;
	if (frontier->transaction != state->transaction)
		map_free(&frontier->sites, free);
	frontier->transaction = state->transaction;
	buf_set(&state->key, (Str){(const char *)&run->id, sizeof run->id});
	buf_add(&state->key, url_origin(url));
	SiteCache *site = map_get(&frontier->sites, buf_str(&state->key));
	if (!site) {
		site = mem_new(sizeof *site);
		*site = (SiteCache){.id = find_site(&state->db, run, url, true)};
		map_put(&frontier->sites, buf_str(&state->key), site);
	}
	return site;
}

static void strip(const Run *run, Url *url)
{
	if (url->route_length && !opt_has(&run->settings, OPT_HASH_ROUTES))
		url_drop_route(url);
	EACH_OPTION (use, &run->settings, OPT_STRIP_PARAM)
		url_strip_param(url, str_of(use->value));
}

static Str key_of(State *state, const Url *url, Post post)
{
	state->key.n = 0;
	url_key(&state->key, url);
	if (post.is) {
		buf_addc(&state->key, '\n');
		buf_add(&state->key, post.data);
	}
	return buf_str(&state->key);
}

static int64_t find_request(State *state, int64_t site, const NewUrl *found)
{
	return db_int(&state->db, "SELECT id FROM request WHERE site = ? AND key = ?", Int(site),
		      Text(key_of(state, found->url, found->post)));
}

int64_t frontier_find_request(State *state, Run *run, Url *url, Post post)
{
	strip(run, url);
	return find_request(state, find_site(&state->db, run, url, false),
			    &(NewUrl){.url = url, .post = post});
}

int64_t frontier_find(State *state, Run *run, Url *url, int64_t after)
{
	strip(run, url);
	return db_int(
		&state->db,
		"SELECT min(id) FROM request WHERE site = ?1 AND key >= ?2 AND key < ?2 || char(11) AND +id > ?3",
		Int(find_site(&state->db, run, url, false)), Text(key_of(state, url, (Post){0})),
		Int(after));
}

typedef struct {
	int64_t request, parent, depth;
	bool seed;
} Path;

static void add_root_of(State *state, Run *run, int64_t request)
{
	Url url = {0};
	sqlite3_stmt *row = db_query(
		&state->db,
		"SELECT url, status IS NOT NULL AND old_page IS NULL FROM request WHERE id = ?",
		Int(request));
	bool valid = db_row(&state->db, row) && url_parse(&url, column_str(row, 0), NULL, S(""));
	valid = valid && (column_int(row, 1) || !decision_root_waits(run, &url));
	db_done(row);
	if (valid)
		decision_add_root(state, run, &url);
	url_free(&url);
}

/* Gives a request a shorter path. frontier_settle passes that on to its links. */
static void shorten(Frontier *frontier, Run *run, Path path)
{
	State *state = frontier->state;
	if (!db_run(&state->db,
		    "UPDATE request SET parent = iif(depth > ?3 OR ?2 IS NULL, ?2, parent), "
		    "depth = ?3, seed = ?4 WHERE id = ?1 AND (depth > ?3 OR seed < ?4)",
		    Int(path.request), Id(path.parent), Int(path.depth), Int(path.seed)))
		return;
	if (path.seed)
		add_root_of(state, run, path.request);
	decision_review(state, run, path.request);
	PUSH(frontier->shortened, path.request);
}

void frontier_settle(Frontier *frontier)
{
	State *state = frontier->state;
	enum { TOKEN, TARGET, REDIRECT, DEPTH, SEED_PAGE };
	Db *db = &state->db;
	for (size_t i = 0; i < frontier->shortened.n; i++) {
		int64_t source = frontier->shortened.at[i];
		ARRAY(Path) paths = {0};
		Run *run = NULL;
		sqlite3_stmt *link = db_query(
			db,
			"SELECT token, target, edge.rel = 'redirect', depth, seed FROM request r "
			"CROSS JOIN run ON run.id = r.run CROSS JOIN edge WHERE r.id = ?1 AND source = ?1 AND old_page IS NULL",
			Int(source));
		while (db_row(db, link)) {
			bool redirect = column_int(link, REDIRECT);
			run = run_of_token(state, column_str(link, TOKEN));
			PUSH(paths, (Path){column_int(link, TARGET), source,
					   column_int(link, DEPTH) + !redirect,
					   column_int(link, SEED_PAGE) && redirect});
		}
		for (size_t each = 0; run && each < paths.n; each++)
			shorten(frontier, run, paths.at[each]);
		free(paths.at);
	}
	frontier->shortened.n = 0;
}

static void name_handler(Frontier *frontier, int64_t request, const NewUrl *found)
{
	State *state = frontier->state;
	Db *db = &state->db;
	if (db_run(db,
		   "UPDATE request SET handler = ?2, args = ?3 WHERE id = ?1 AND handler IS NULL "
		   "AND (state != 'done' OR unprocessed IS NOT NULL)",
		   Int(request), Text(found->handler), Text(found->args)))
		return;
	/* New rules may name a handler for a page that the old ones fetched without. */
	if (found->again &&
	    db_run(db,
		   "UPDATE request SET handler = ?2, args = ?3 WHERE id = ?1 "
		   "AND handler IS NULL AND NOT seed AND NOT checking AND response IS NOT NULL",
		   Int(request), Text(found->handler), Text(found->args))) {
		request_extract_again(state, request);
		return;
	}
	Str key = {(const char *)&request, sizeof request};
	sqlite3_stmt *row = db_query(db,
				     "SELECT coalesce('the handler ' || handler, 'no handler') "
				     "FROM request WHERE id = ? AND handler IS NOT ?",
				     Int(request), Text(found->handler));
	if (db_row(db, row) && !map_get(&frontier->warned, key)) {
		report("%.*s came first with %.*s, so it does not go to %.*s",
		       FMT(url_text(found->url)), FMT(column_str(row, 0)), FMT(found->handler));
		map_put(&frontier->warned, key, state);
	}
	db_done(row);
}

/* Whether --older-than lets the pass take the request's page from the store. */
static bool is_recent(State *state, const Run *run, int64_t request, const NewUrl *found,
		      Decision decision)
{
	Millis external = decision.checking ? run->recent_external : 0;
	/* A sitemap is always requested, since it says what has changed. */
	if (!(run->recent || external) || str_starts(found->rel, S("sitemap")))
		return false;
	Db *db = &state->db;
	sqlite3_stmt *row = db_query(
		db,
		"SELECT max(fetched, coalesce(confirmed, 0)), p.status, p.meta FROM request r "
		"JOIN response p ON p.id = r.response LEFT JOIN extraction x ON x.id = extraction "
		"WHERE r.id = ? AND settled AND failing_since IS NULL AND outdated IS NULL AND fetched >= ? "
		"AND json_type(links, '$.loc') IS NULL AND json_type(links, '$.sitemap') IS NULL",
		Int(request), Int(run->headers_changed));
	if (!db_row(db, row))
		return false;
	Millis fetched = column_int(row, 0), since = run->recent ? run->recent : INT64_MAX;
	Str meta = column_str(row, 2);
	bool recent = fetched > (external && column_int(row, 1) < 400 ? external : since) &&
		      fetched <= state->now + MINUTE && !meta_lists(meta, "note", "unexpected") &&
		      (decision.checking || !meta_is(meta, "body", "omitted"));
	db_done(row);
	return recent;
}

/* The first finding of this pass decides everything, as it does for a URL that is new. */
static void reach(State *state, Run *run, int64_t request, const NewUrl *found, bool has_page)
{
	if (found->lastmod)
		request_note_lastmod(state, run, request, found->lastmod);
	Decision decision = decide(state, run, found);
	bool recent = has_page && !decision.skip && is_recent(state, run, request, found, decision);
	request_reach(state, request, found, decision,
		      recent     ? OLD_PAGE_UNCHANGED
		      : has_page ? OLD_PAGE_TO_CHECK
				 : NO_OLD_PAGE);
}

/* Takes what a further finding adds to a request's own. */
static void merge(Frontier *frontier, const Run *run, int64_t request, const NewUrl *found)
{
	State *state = frontier->state;
	Db *db = &state->db;
	/* A seed that is typed again takes its new handler and arguments. */
	if (found->seed && !found->parent && (found->handler.n || found->args.n))
		db_run(db,
		       "UPDATE request SET handler = coalesce(?2, handler), args = ?3 WHERE id = ?1",
		       Int(request), Text(found->handler), Text(found->args));
	else if (found->handler.n)
		name_handler(frontier, request, found);
	if (found->has_priority)
		request_set_priority(state, request, found->priority, !found->parent);
	if (found->tries)
		db_run(db,
		       "UPDATE request SET max_tries = max(coalesce(max_tries, 0), ?2) WHERE id = ?1",
		       Int(request), Int(found->tries));
	if (found->logout)
		db_run(db, "UPDATE request SET logout = 1 WHERE id = ? AND logout IS NULL",
		       Int(request));
	if (found->lastmod)
		request_note_lastmod(state, run, request, found->lastmod);
	/* Where a seed redirected to may now be given as a seed, and passes start from those. */
	if (found->seed && !found->parent)
		db_run(db, "UPDATE request SET parent = NULL WHERE id = ? AND seed AND parent",
		       Int(request));
}

static void update(Frontier *frontier, Run *run, int64_t request, const NewUrl *found)
{
	State *state = frontier->state;
	Db *db = &state->db;
	sqlite3_stmt *row = db_query(
		db,
		"SELECT depth > ?2 OR seed < ?3, hops > ?4 OR follow < ?5 OR (?6 AND ?6 < coalesce(requisite, ?6 + 1)) OR action > ?7, " NOT_FOUND
		", response FROM request r WHERE id = ?1",
		Int(request), Int(found->depth), Int(found->seed), Int(found->hops),
		Int(!found->check_only), Int(found->requisite), Int(found->action));
	if (!db_row(db, row))
		return;
	bool shorter = column_int(row, 0), freer = column_int(row, 1),
	     unreached = column_int(row, 2), has_page = column_int(row, 3);
	db_done(row);
	if (unreached) {
		reach(state, run, request, found, has_page);
		return;
	}
	merge(frontier, run, request, found);
	if (freer) {
		db_run(db,
		       "UPDATE request SET hops = min(hops, ?2), follow = max(follow, ?3), "
		       "requisite = coalesce(min(requisite, ?4), requisite, ?4), action = iif(?5, action, NULL) WHERE id = ?1",
		       Int(request), Int(found->hops), Int(!found->check_only),
		       Id(found->requisite), Int(found->action));
		decision_review(state, run, request);
	}
	if (shorter)
		shorten(frontier, run, (Path){request, found->parent, found->depth, found->seed});
}

int64_t frontier_add(Frontier *frontier, Run *run, const NewUrl *found)
{
	State *state = frontier->state;
	strip(run, found->url);
	SiteCache *site = enter_site(frontier, run, found->url);
	if (found->seed && !site->rooted && !decision_root_waits(run, found->url)) {
		decision_add_root(state, run, found->url);
		site->rooted = run->scope.reach != SCOPE_PREFIX;
	}
	if (found->seed && !found->parent && !run->private && host_is_private(url_host(found->url)))
		run->private =
			db_run(&state->db, "UPDATE run SET private = 1 WHERE id = ?", Int(run->id));

	/* A seed is likely to be new, and a link is not. */
	int64_t request = found->seed ? 0 : find_request(state, site->id, found);
	if (!request &&
	    (request = request_add(state, run, site->id, key_of(state, found->url, found->post),
				   found, decide(state, run, found))))
		return request;
	if (!request)
		request = find_request(state, site->id, found);
	update(frontier, run, request, found);
	return request;
}

void frontier_free(Frontier *frontier)
{
	map_free(&frontier->sites, free);
	map_free(&frontier->warned, NULL);
	free(frontier->shortened.at);
}
