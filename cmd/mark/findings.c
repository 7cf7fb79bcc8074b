#include "mark/findings.h"

#include "charset/charset.h"
#include "http/status.h"
#include "mark/captures.h"
#include "record/meta.h"
#include "state/request.h"
#include "state/run.h"

/* In the cache, a URL of the page's own origin is just its target, which halves the memory. */
static SeenKey cache_key(const RequestRow *request, Str url, uint64_t hash)
{
	Str origin = url_origin(&request->url);
	if (url.n <= origin.n || url.p[origin.n] != '/' || !str_starts(url, origin))
		return (SeenKey){hash, -request->run->id, url};
	return (SeenKey){hash, request->site, str_from(url, origin.n)};
}

/* The request for a URL that is known at this depth or less. Only parsed URLs are ever cached. */
static int64_t recall(const Marker *marker, Str url, uint64_t hash)
{
	Sighting sighting;
	bool known = seen_find(&marker->seen, cache_key(&marker->request, url, hash), &sighting);
	return known && sighting.depth <= marker->request.depth + 1 ? sighting.request : 0;
}

static int64_t add_and_remember(Marker *marker, const NewUrl *found)
{
	Str url = buf_set(&marker->scratch, url_text(found->url));
	int64_t target = frontier_add(&marker->frontier, marker->request.run, found);
	if (!found->check_only && !found->post.is && !found->action && found->requisite <= 1)
		seen_add(&marker->seen, cache_key(&marker->request, url, str_hash(url)),
			 (Sighting){target, (int32_t)found->depth});
	return target;
}

/* Only a real redirect passes its depth on unchanged. */
static void add_link(Marker *marker, Str rel, int64_t target)
{
	edges_add(&marker->edges, str_eq(rel, S("redirect")) ? S("link") : rel, target);
}

static bool store_known_link(Marker *marker, const Finding *link, Str line)
{
	Str url = {line.p + link->url, link->url_length};
	int64_t target = url.n ? recall(marker, url, link->hash) : 0;
	if (target)
		add_link(marker, str_from(line, line.n - link->rel_length), target);
	return target != 0;
}

/* Like a browser, this passes over a link that is not a valid http or https URL. */
static bool resolve(Marker *marker, Str text)
{
	return url_parse(&marker->url, text, &marker->base, buf_str(&marker->charset));
}

/* Requisites pass most limits, and a site may nest frames for ever. Deeper ones are links. */
enum { DEEPEST_FRAME = 3 };

static void store_link(Marker *marker, const Record *link)
{
	const RequestRow *request = &marker->request;
	Str text = record_value(link, F_URL, &marker->scratch), meta = link->field[F_META];
	bool plain = !link->field[F_HANDLER].n && str_find(meta, '&') == meta.n &&
		     (!meta.n || str_starts(meta, S("rel=")));
	if ((request->only_requisite && !meta_is(meta, "requisite", "1")) || !resolve(marker, text))
		return;
	if (meta_is(meta, "rel", "capture")) {
		capture_link(marker, link);
		return;
	}
	text = url_text(&marker->url);
	int64_t target = plain ? recall(marker, text, str_hash(text)) : 0;

	Str rel = meta_text(meta, "rel", &marker->text.rel);
	if (!target) {
		NewUrl found = {.url = &marker->url,
				.parent = request->id,
				.depth = request->depth + 1,
				.again = marker->again};
		new_url_from_link(&found, link, &marker->text);
		found.requisite += found.requisite ? request->requisite : 0;
		if (found.requisite > DEEPEST_FRAME && str_ends(rel, S("frame")))
			found.requisite = 0;
		Str name = meta_text(meta, "run", &marker->scratch);
		Run *run = name.n ? run_named(marker->state, name, true) : request->run;
		if (run != request->run) {
			found.parent = found.depth = 0;
			found.seed = true;
			if (run)
				frontier_add(&marker->frontier, run, &found);
			return;
		}
		target = add_and_remember(marker, &found);
	}
	add_link(marker, rel, target);
}

static void store_redirect(Marker *marker, const Record *page)
{
	State *state = marker->state;
	const RequestRow *request = &marker->request;
	Str headers = record_value(page, F_HEADERS, &marker->headers), meta = page->field[F_META];
	Str location;
	if (!headers_next(&headers, S("Location"), &location) ||
	    !url_parse_location(&marker->url, location, &request->url))
		return;
	Record link = {.field[F_META] = meta}; /* for the rel, data and x- keys of its job */
	NewUrl found = {.url = &marker->url};
	new_url_from_link(&found, &link, &marker->text);
	found = (NewUrl){.url = &marker->url,
			 .rel = found.rel,
			 .meta = found.meta,
			 .post = page->status >= 307 ? found.post : (Post){0},
			 .requisite = request->requisite,
			 .handler = buf_str(&request->handler),
			 .args = buf_str(&request->args),
			 .parent = request->id,
			 .depth = request->depth,
			 .hops = request->hops + 1,
			 .priority = request->priority,
			 .tries = request->max_tries,
			 .seed = request->seed,
			 .again = marker->again,
			 .check_only = !request->follow};
	Str spelling = buf_set(&marker->scratch, url_text(&marker->url));
	int64_t target = frontier_add(&marker->frontier, request->run, &found);
	edges_add(&marker->edges, S("redirect"), target);

	/* Back to the same page: worth following if spelled otherwise, or with a new cookie. */
	if (target == request->id || (request->hops && target == request->parent))
		request_revisit(state, target, spelling, meta_is(meta, "cookie", "1"));
}

/* The request for the page that has the item's next part, or 0. */
static int64_t detail_of(Marker *marker, Str meta)
{
	return meta_has(meta, "continued") &&
			       resolve(marker, meta_text(meta, "detail", &marker->scratch))
		       ? frontier_find_request(marker->state, marker->request.run, &marker->url,
					       (Post){0})
		       : 0;
}

/* A late item is not stored if it is among those up to `earlier`: it may be marked already. */
static void store_item(Marker *marker, const Record *item, int64_t *extraction, int64_t earlier)
{
	Db *db = &marker->state->db;
	Str meta = item->field[F_ITEM_META];
	int64_t detail = detail_of(marker, meta);
	SqlValue data = Text(item->field[F_ITEM_DATA]),
		 name = Text(record_value(item, F_ITEM_NAME, &marker->scratch));

	if (!*extraction)
		*extraction = db_insert(db, "INSERT INTO extraction DEFAULT VALUES");
	if (!earlier ||
	    !db_int(db,
		    "SELECT 1 FROM item WHERE extraction = ? AND id <= ? AND name IS ? AND data = ?",
		    Int(*extraction), Int(earlier), name, data))
		db_run(db,
		       "INSERT OR FAIL INTO item (extraction, name, meta, data, part, continued, detail) "
		       "VALUES (?, ?, ?, ?, ?, ?, ?)",
		       Int(*extraction), name, Text(meta), data, Id(meta_int(meta, "part", 0)),
		       Id(meta_int(meta, "continued", 0)), Id(detail));
}

static void set_base(Marker *marker, Str meta)
{
	url_copy(&marker->base, &marker->request.url);
	if (meta_text(meta, meta_has(meta, "base") ? "base" : "final", &marker->scratch).n &&
	    url_parse(&marker->url, buf_str(&marker->scratch), &marker->request.url, S("")))
		url_copy(&marker->base, &marker->url);
	Str label = meta_text(meta, "charset", &marker->scratch);
	buf_set(&marker->charset, str_of(label.n ? charset_named(label) : NULL));
}

/* Takes up the request's stored page, for late records to join. Returns the last item's id. */
static int64_t reopen(Marker *marker)
{
	Db *db = &marker->state->db;
	const RequestRow *request = &marker->request;
	sqlite3_stmt *row =
		db_query(db, "SELECT meta FROM response WHERE id = ?", Int(request->page.id));
	while (db_row(db, row))
		set_base(marker, column_str(row, 0));
	row = db_query(db, "SELECT rel, target FROM edge WHERE source = ?", Int(request->id));
	while (db_row(db, row))
		edges_add(&marker->edges, column_str(row, 0), column_int(row, 1));
	return db_int(db, "SELECT max(id) FROM item");
}

int64_t findings_store(Marker *marker, const Group *group, const Record *page)
{
	Db *db = &marker->state->db;
	const RequestRow *request = &marker->request;
	edges_clear(&marker->edges);
	bool stored = page && meta_is(page->field[F_META], "stored", "1");
	marker->again = stored && (!request->old_page || request->new_handler);
	if (stored && meta_has(page->field[F_META], "rendered"))
		capture_keep_links(marker);
	int64_t extraction = page ? 0 : request->page.extraction,
		earlier = page ? 0 : reopen(marker);
	if (page)
		set_base(marker, page->field[F_META]);
	/* RFC 9110, 15.4.1: the Location of a 300 is the choice that the server prefers. */
	if (page && (status_redirects(page->status) || page->status == 300))
		store_redirect(marker, page);

	size_t count = request->checking ? 0 : group->findings.n;
	Record record;
	for (size_t i = 0; i < count; i++) {
		Str line = group_line(group, i);
		if (str_starts(line, S("link")) &&
		    (request->only_requisite ||
		     !store_known_link(marker, &group->findings.at[i], line)) &&
		    record_parse(&record, line))
			store_link(marker, &record);
	}
	/* Items come second, since one may name a link as its detail page. */
	for (size_t i = 0; i < count; i++)
		if (str_starts(group_line(group, i), S("item")) &&
		    record_parse(&record, group_line(group, i)))
			store_item(marker, &record, &extraction, earlier);

	Str links = edges_as_json(&marker->edges, &marker->json);
	if (extraction)
		db_run(db, "UPDATE extraction SET links = ?2 WHERE id = ?1", Int(extraction),
		       Text(links));
	else if (links.n)
		extraction =
			db_insert(db, "INSERT INTO extraction (links) VALUES (?)", Text(links));
	if (!page)
		db_run(db, "UPDATE response SET extraction = ?2 WHERE id = ?1",
		       Int(request->page.id), Id(extraction));
	return extraction;
}
