#include "frontier/decision.h"

#include "url/normal.h"

/* Requisites pass every other limit, and each style sheet or module may import a new one. */
enum { HOP_LIMIT = 20, NESTING_LIMIT = 16 };

static bool within_reach(State *state, const Run *run, Str root)
{
	if (run->scope.reach == SCOPE_ANY)
		return true;
	for (size_t n = 1; n <= root.n; n++)
		if (root.p[n - 1] == '/' &&
		    db_int(&state->db, "SELECT 1 FROM root WHERE run = ? AND root = ?",
			   Int(run->id), Text(str_upto(root, n))))
			return true;
	return false;
}

static Decision decide_by_scope(State *state, Run *run, const NewUrl *found)
{
	const Url *url = found->url;
	Decision decision = {.checking = found->check_only};
	if (found->depth == 0) /* a seed, a sitemap of one, or where those redirect to */
		return decision;
	Str root = scope_root(&run->scope, url, &state->root);
	if (!within_reach(state, run, root)) {
		decision.gate = root;
		decision.checking |= opt_has(&run->settings, OPT_CHECK_EXTERNAL);
		if (!decision.checking)
			return (Decision){.skip = WHY_SCOPE, .gate = root};
	} else if (!scope_includes(&run->scope, url)) {
		return (Decision){.skip = WHY_NOT_INCLUDED};
	}
	return found->depth > run->scope.depth ? (Decision){.skip = WHY_DEPTH} : decision;
}

Decision decide(State *state, Run *run, const NewUrl *found)
{
	const Url *url = found->url;
	if (found->captured)
		return (Decision){0};
	if (url_text(url).n > URL_LIMIT)
		return (Decision){.skip = WHY_TOO_LONG};
	if (found->parent && url_repeats(url))
		return (Decision){.skip = WHY_REPEATS};
	if (found->hops > HOP_LIMIT)
		return (Decision){.skip = WHY_REDIRECTS};
	if (found->requisite > NESTING_LIMIT)
		return (Decision){.skip = WHY_NESTED};
	if (found->action && found->depth)
		return (Decision){.skip = WHY_ACTION};
	if (scope_excludes(&run->scope, url))
		return (Decision){.skip = WHY_EXCLUDED};

	Decision decision = decide_by_scope(state, run, found);
	if (found->requisite && (decision.skip || decision.checking))
		return (Decision){.gate = decision.gate, .only_requisite = true};
	return decision;
}

/* A page that was only checked, or only a requisite, must be fetched again to be followed. */
static void apply(State *state, int64_t request, UrlState was, Decision before, Decision decision)
{
	bool freed = !decision.skip && !decision.checking &&
		     (before.checking || (before.only_requisite && !decision.only_requisite));
	if ((was == DONE || was == FAILED) && !freed)
		return;
	if (decision.skip || freed || was == SKIPPED)
		request_decide(state, request, decision);
	else if (decision.checking != before.checking ||
		 decision.only_requisite != before.only_requisite)
		db_run(&state->db,
		       "UPDATE request SET gate = ?2, checking = ?3, only_requisite = ?4 WHERE id = ?1",
		       Int(request), Text(decision.gate), Int(decision.checking),
		       Id(decision.only_requisite));
}

void decision_review(State *state, Run *run, int64_t request)
{
	enum {
		URL,
		DEPTH,
		PARENT,
		HOPS,
		FOLLOW,
		REQUISITE,
		CHECKING,
		ONLY_REQUISITE,
		STATE,
		ACTION
	};
	/* What the fetcher refused stays skipped until it is asked for again. */
	sqlite3_stmt *row = db_query(
		&state->db,
		"SELECT url, depth, parent, hops, follow, requisite, checking, only_requisite, state, action FROM request "
		"WHERE id = ? AND NOT (state = 'skipped' AND (by_fetcher(reason) OR not_found(reason)))",
		Int(request));
	if (!db_row(&state->db, row))
		return;
	Url url = {.keeps_route = true};
	NewUrl found = {.url = &url,
			.depth = column_int(row, DEPTH),
			.parent = column_int(row, PARENT),
			.hops = column_int(row, HOPS),
			.check_only = !column_int(row, FOLLOW),
			.requisite = column_int(row, REQUISITE),
			.action = column_int(row, ACTION)};
	Decision before = {.checking = column_int(row, CHECKING),
			   .only_requisite = column_int(row, ONLY_REQUISITE)};
	UrlState was = state_named(column_str(row, STATE));
	bool valid = url_parse(&url, column_str(row, URL), NULL, S(""));
	db_done(row);
	if (valid)
		apply(state, request, was, before, decide(state, run, &found));
	url_free(&url);
}

static void review_all_of(State *state, Run *run, sqlite3_stmt *requests)
{
	Ids ids = db_ids(&state->db, requests);
	for (size_t i = 0; i < ids.n; i++)
		decision_review(state, run, ids.at[i]);
	free(ids.at);
}

void decision_open_gate(State *state, Run *run, Str gate, int64_t most)
{
	review_all_of(state, run,
		      db_query(&state->db,
			       "SELECT id FROM request "
			       "WHERE run = ?1 AND gate >= ?2 AND gate < ?2 || char(127) LIMIT ?3",
			       Int(run->id), Text(gate), Int(most)));
}

void decision_review_refused(State *state, Run *run, Reason reason)
{
	review_all_of(state, run,
		      db_query(&state->db,
			       "UPDATE request SET reason = NULL "
			       "WHERE run = ? AND state = 'skipped' AND reason = ? RETURNING id",
			       Int(run->id), Why(reason)));
}

static void add_root(State *state, Run *run, Str root)
{
	if (db_run(&state->db, "INSERT OR IGNORE INTO root VALUES (?, ?)", Int(run->id),
		   Text(root)))
		decision_open_gate(state, run, root, INT64_MAX);
}

void decision_add_root(State *state, Run *run, const Url *seed)
{
	Buf text = {0};
	add_root(state, run, scope_root(&run->scope, seed, &text));
	buf_free(&text);
}

bool decision_root_waits(const Run *run, const Url *seed)
{
	return run->scope.reach == SCOPE_PREFIX && !str_ends(url_path(seed), S("/"));
}

/* Appends the path of the URL's key. */
static Str add_path(Buf *out, const Url *url)
{
	url_key(out, url);
	out->n = MIN(str_find(buf_str(out), '?'), str_find(buf_str(out), '#'));
	return buf_str(out);
}

/*
 * The root of /docs is /docs/ if it has redirected to anything in that folder. It is empty if it
 * has redirected to /docs again, as from http to https, since the answer to that one will decide.
 */
static Str root_as_answered(State *state, const Run *run, int64_t request, const Url *seed,
			    Buf *out)
{
	Str root = scope_root(&run->scope, seed, out);
	if (!decision_root_waits(run, seed))
		return root;
	sqlite3_stmt *row = db_query(
		&state->db,
		"SELECT url FROM edge JOIN request ON id = target WHERE source = ? AND edge.rel = 'redirect'",
		Int(request));
	if (!db_row(&state->db, row))
		return root;
	Url target = {0};
	Buf from = {0}, to = {0};
	if (url_parse(&target, column_str(row, 0), NULL, S(""))) {
		bool same_path = str_eq(add_path(&from, seed), add_path(&to, &target));
		buf_addc(&from, '/');
		if (str_starts(buf_str(&to), buf_str(&from))) {
			out->n = str_find(root, '/');
			buf_add(out, buf_str(&from));
		} else if (same_path && str_eq(root, scope_root(&run->scope, &target, &to))) {
			out->n = 0;
		}
	}
	db_done(row);
	url_free(&target);
	buf_free(&from);
	buf_free(&to);
	return buf_str(out);
}

void decision_add_answered_root(State *state, Run *run, int64_t request, const Url *seed)
{
	Buf text = {0};
	if (root_as_answered(state, run, request, seed, &text).n)
		add_root(state, run, buf_str(&text));
	buf_free(&text);
}

static void rebuild_roots(State *state, const Run *run)
{
	Db *db = &state->db;
	Url url = {0};
	db_run(db, "DELETE FROM root WHERE run = ?", Int(run->id));
	sqlite3_stmt *row = db_query(
		db, "SELECT url, id FROM request r WHERE" IN_PASS "AND seed AND NOT " NOT_FOUND,
		Int(run->id));
	while (db_row(db, row))
		if (url_parse(&url, column_str(row, 0), NULL, S("")) &&
		    root_as_answered(state, run, column_int(row, 1), &url, &state->root).n)
			db_run(db, "INSERT OR IGNORE INTO root VALUES (?, ?)", Int(run->id),
			       Text(buf_str(&state->root)));
	url_free(&url);
}

void decision_review_all(State *state, Run *run, bool new_reach)
{
	if (new_reach)
		rebuild_roots(state, run);
	for (int64_t id = 0;
	     (id = db_int(
		      &state->db,
		      "SELECT id FROM request r WHERE" IN_PASS
		      "AND id > ?2 AND (checking OR only_requisite OR state NOT IN ('done', 'failed')) ORDER BY id LIMIT 1",
		      Int(run->id), Int(id)));)
		decision_review(state, run, id);
}
