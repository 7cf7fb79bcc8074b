#include "link_check/link_map.h"

#include "fetch/transfer/local_markdown.h"
#include "http/headers.h"
#include "http/status.h"
#include "query/redirects.h"
#include "record/meta.h"
#include "url/url.h"

static const char *keep_text(LinkMap *map, Str text)
{
	char *kept = map_get(&map->texts, text);
	if (!kept)
		map_put(&map->texts, text, kept = str_dup(text));
	return kept;
}

/* Whether the site turned a program away, and might well serve a person. 999 is LinkedIn's way. */
static bool is_turned_away(const Row *row, const StoredPage *page)
{
	if (row->status == 429 || row->status == 999 || str_eq(row->reason, S("challenge")))
		return true;
	return (row->status == 403 || row->status == 503) && page->status == row->status &&
	       str_case_eq(headers_get(page->headers, S("cf-mitigated")), S("challenge"));
}

/* A browser fetches an intermediate certificate that the server leaves out (RFC 5280, 4.2.2.1). */
static bool lacks_issuer(Rows *rows, const Row *row)
{
	Buf detail = {0};
	bool lacks =
		str_contains(rows_last_detail(rows, row, &detail), S("unable to get local issuer"));
	buf_free(&detail);
	return lacks;
}

static void judge_failure(LinkMap *map, Rows *rows, Target *target, const Row *row,
			  const StoredPage *page)
{
	bool unreached = str_listed(
		S("robots private too-large host-down repeats too-long bad-header old-tls"), ' ',
		row->reason);
	bool no_issuer = str_eq(row->reason, S("certificate")) && lacks_issuer(rows, row);
	map->lacks_issuer |= no_issuer;
	Buf cause = {0};
	if (row->status > 0 && !unreached && str_eq(row->state, S("failed")))
		buf_add_int(&cause, row->status);
	else
		buf_add(&cause, row->reason);
	target->cause = keep_text(map, buf_str(&cause));
	target->unchecked = unreached || no_issuer || is_turned_away(row, page);
	buf_free(&cause);
}

/* A Location with another scheme, such as mailto:, is valid although the crawl cannot follow it. */
static bool is_valid_location(const Row *row, Str location)
{
	Url base = {0}, url = {0};
	Str scheme = url_scheme_of(location);
	bool other =
		scheme.n && !str_case_eq(scheme, S("http")) && !str_case_eq(scheme, S("https"));
	bool valid = other || (location.n && url_parse(&base, row->url, NULL, S("")) &&
			       url_parse(&url, location, &base, S("")));
	url_free(&base);
	url_free(&url);
	return valid;
}

static void note_next(void *context, int64_t id, Str rel)
{
	Redirect *redirect = context;
	if (!redirect->next_id && str_eq(rel, redirect->refreshes ? S("refresh") : S("redirect")))
		redirect->next_id = id;
}

static void read_redirect(LinkMap *map, Rows *rows, Target *target, const Row *row,
			  const StoredPage *page)
{
	Redirect *redirect = target->redirect = mem_new(sizeof *redirect);
	redirect->refreshes = status_ok(page->status);
	redirect->permanent = redirect->refreshes || page->status == 301 || page->status == 308;
	rows_link_ids(rows, page, note_next, redirect);
	Buf text = {0};
	Str location = redirect->refreshes ? meta_text(page->meta, "refresh", &text)
					   : headers_get(page->headers, S("Location"));
	Str fragment = str_from(location, str_find(location, '#'));
	if (fragment.n)
		redirect->fragment = keep_text(map, str_from(fragment, 1));
	map->has_fragments |= fragment.n > 0;
	redirect->wants_cookie =
		headers_get(page->headers, S("Set-Cookie")).n && !meta_has(page->meta, "cookie");
	if (!redirect->next_id && status_redirects(page->status) &&
	    !is_valid_location(row, location))
		target->cause = "bad-redirect";
	buf_free(&text);
}

Target *link_map_add(LinkMap *map, Rows *rows, const Row *row, const StoredPage *page)
{
	Target target = {
		.id = row->id,
		.given = !row->parent && !str_listed(S("sitemap-guess archive"), ' ', row->rel),
		.external = row->checking,
		.answered = str_eq(row->state, S("done")),
		.has_findings = page->extraction || (status_ok(page->status) && !row->checking)};
	if (str_eq(row->state, S("failed")) ||
	    (str_eq(row->state, S("skipped")) &&
	     str_listed(S("robots private redirects repeats too-long"), ' ', row->reason))) {
		judge_failure(map, rows, &target, row, page);
	} else if ((row->status / 100 == 3 && page->status / 100 == 3) ||
		   (status_ok(page->status) && meta_has(page->meta, "refresh"))) {
		read_redirect(map, rows, &target, row, page);
	}
	/* A file may be gone since the last pass, or a rule may stand in its place. */
	if (str_eq(row->rel, S(REL_FILE)) &&
	    (target.redirect || row->status == 404 || row->status == 410))
		target.given = false;
	map->has_faults |= target.cause || meta_has(page->meta, "invalid-link");
	PUSH(*map, target);
	return &map->at[map->n - 1];
}

static int by_id(const void *id, const void *target)
{
	int64_t a = *(const int64_t *)id, b = ((const Target *)target)->id;
	return (a > b) - (a < b);
}

Target *link_map_find(const LinkMap *map, int64_t id)
{
	/* With one run in the database, the ids have no gaps. */
	size_t guess = map->n ? (size_t)(id - map->at->id) : 0;
	if (guess < map->n && map->at[guess].id == id)
		return &map->at[guess];
	return map->n ? bsearch(&id, map->at, map->n, sizeof(Target), by_id) : NULL;
}

/* What the redirects of one chain say. */
typedef struct {
	const LinkMap *map;
	const char *fragment;
	bool wants_cookie;
} Walk;

static int64_t step(void *context, int64_t id)
{
	Walk *walk = context;
	const Redirect *redirect = link_map_find(walk->map, id)->redirect;
	if (!redirect)
		return 0;
	walk->fragment = redirect->fragment ? redirect->fragment : walk->fragment;
	walk->wants_cookie |= redirect->wants_cookie;
	return redirect->next ? redirect->next_id : 0;
}

static void find_end(LinkMap *map, Target *start)
{
	Walk walk = {.map = map};
	RedirectChain chain = redirects_walk(start->id, step, &walk);
	Redirect *redirect = start->redirect;
	Target *end = link_map_find(map, chain.end);
	/* Redirects to an ever longer URL are a loop too, though the crawl stops for another cause.
	 */
	if (!end || (chain.hops > 1 && str_listed(S("repeats too-long"), ' ', str_of(end->cause))))
		end = start;
	redirect->end = end;
	redirect->hops = chain.hops;
	redirect->fragment = walk.fragment;
	if (end == start) {
		redirect->loops = chain.loops;
		start->cause = "redirects";
		map->has_faults = true;
	}
	/* A site may loop, or redirect to ever new URLs, until its cookie comes back. */
	if (walk.wants_cookie && (end == start || !chain.loops) &&
	    str_eq(str_of(end->cause), S("redirects"))) {
		end->cause = CAUSE_COOKIES;
		end->unchecked = map->wants_cookies = true;
	}
}

void link_map_finish(LinkMap *map)
{
	for (size_t i = 0; i < map->n; i++)
		if (map->at[i].redirect)
			map->at[i].redirect->next =
				link_map_find(map, map->at[i].redirect->next_id);
	for (size_t i = 0; i < map->n; i++)
		if (target_next(&map->at[i]))
			find_end(map, &map->at[i]);
}

bool page_is_markdown(const StoredPage *page)
{
	return headers_get(page->headers, S(MARKDOWN_HEADER)).n;
}

void link_map_free(LinkMap *map)
{
	for (size_t i = 0; i < map->n; i++)
		free(map->at[i].redirect);
	free(map->at);
	map_free(&map->texts, free);
}
