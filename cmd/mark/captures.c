#include "mark/captures.h"

#include "frontier/stored_links.h"
#include "http/media_type.h"
#include "record/meta.h"

int64_t capture_add(Marker *marker, const Record *response)
{
	State *state = marker->state;
	const RequestRow *page = &marker->request;
	NewUrl found = {.url = &marker->url,
			.rel = S("capture"),
			.parent = page->id,
			.depth = page->depth,
			.requisite = true,
			.captured = true};
	marker->url.keeps_route = true;
	if (!url_parse(found.url, record_value(response, F_URL, &marker->scratch), NULL, S("")) ||
	    !post_from_meta(&found.post, response->field[F_META], &marker->text.post))
		return 0;
	int64_t known = frontier_find_request(state, page->run, found.url, found.post);
	bool linked = db_int(&state->db,
			     "SELECT rel IS NOT 'capture' AND NOT " NOT_FOUND
			     " FROM request r WHERE id = ?",
			     Int(known));
	if (!linked)
		return frontier_add(&marker->frontier, page->run, &found);
	/* A page that the crawl has found gets rendered itself. */
	return media_type_is_html(response->field[F_TYPE]) ? 0 : known;
}

static void add_edge(Marker *marker, int64_t capture)
{
	stored_links_keep_capture(&marker->frontier, marker->request.run, marker->request.id,
				  capture);
	edges_add(&marker->edges, S("capture"), capture);
}

void capture_link(Marker *marker, const Record *link)
{
	Post post;
	post_from_meta(&post, link->field[F_META], &marker->text.post);
	int64_t capture =
		frontier_find_request(marker->state, marker->request.run, &marker->url, post);
	if (capture)
		add_edge(marker, capture);
}

void capture_keep_links(Marker *marker)
{
	Db *db = &marker->state->db;
	sqlite3_stmt *row = db_query(
		db,
		"SELECT value FROM extraction x, json_each(x.links, '$.capture') WHERE x.id = ?",
		Int(marker->request.page.extraction));
	while (db_row(db, row))
		add_edge(marker, column_int(row, 0));
}

bool capture_shows_outage(Marker *marker, const Group *group, const Record *page)
{
	if (!meta_lists(page->field[F_META], "incomplete", "outage"))
		return false;
	int64_t items = 0, captures = 0;
	for (size_t i = 0; i < group->findings.n; i++) {
		Record record;
		record_parse(&record, group_line(group, i));
		items += record.kind == RECORD_ITEM;
		captures += record.kind == RECORD_LINK &&
			    meta_is(record.field[F_META], "rel", "capture");
	}
	return db_int(&marker->state->db,
		      "SELECT (NOT ?2 AND EXISTS (SELECT 1 FROM item WHERE extraction = ?1)) OR "
		      "json_array_length(links, '$.capture') > ?3 FROM extraction WHERE id = ?1",
		      Int(marker->request.page.extraction), Int(items), Int(captures));
}
