#include "common/link_check/link_check.h"

#include "common/link_check/anchors.h"
#include "common/link_check/written_links.h"
#include "http/status.h"
#include "record/meta.h"

enum { PAGES_PER_TRANSACTION = 1024 };

/* What a fragment can name on the page of some Target. */
typedef struct {
	enum { NOT_LOOKED_AT, ANYTHING, UNKNOWN, ONLY_ANCHORS } kind;
	Anchors anchors;
} LinkPlaces;

typedef struct {
	LinkCheck *check;
	LinkMap *map;
	Rows *rows;
	LinkPlaces *places; /* for each Target, if anchors are checked */
	Map by_url;         /* the Targets of the written links seen so far */
	Document document;

	/* Of the page in hand: */
	Target *source;
	Buf url, meta;
	ARRAY(Target *) faulty; /* what it links to that ends badly */
	WrittenLinks written;
	Map texts; /* of its links, by the bytes of a Target's id or by an invalid href */
} Checker;

static char *url_of(Checker *checker, const Target *target, const char *fragment)
{
	Buf url = {0};
	buf_add(&url, rows_url(checker->rows, target->id));
	if (fragment)
		buf_printf(&url, "#%s", fragment);
	return buf_cstr(&url);
}

static void add_bad(Checker *checker, BadLink bad, const char *text)
{
	bad.page = str_dup(buf_str(&checker->url));
	bad.text = str_dup(str_of(text));
	PUSH(checker->check->bad, bad);
}

static void add_failure(Checker *checker, const Target *target, const char *text)
{
	add_bad(checker,
		(BadLink){.cause = target->end->cause,
			  .target = url_of(checker, target->end, NULL),
			  .link = url_of(checker, target, NULL),
			  .unchecked = target->end->unchecked},
		text);
}

/* The request for a written link's URL, in whatever spelling the crawl first met it; or NULL. */
static Target *target_of(Checker *checker, const WrittenLink *link)
{
	if (!link->valid)
		return NULL;
	Target *target = map_get(&checker->by_url, str_of(link->url));
	if (target)
		return target;
	const Row *row = rows_find_request(checker->rows, str_of(link->url), S("GET"), S(""));
	if (row && (target = link_map_find(checker->map, row->id)))
		map_put(&checker->by_url, str_of(link->url), target);
	return target;
}

static const LinkPlaces *places_of(Checker *checker, const Target *target)
{
	LinkPlaces *places = &checker->places[target - checker->map->at];
	if (places->kind != NOT_LOOKED_AT)
		return places;
	const Row *row = rows_get(checker->rows, target->id);
	StoredPage page;
	places->kind = ANYTHING; /* as in a PDF, or a URL that the crawl was not to fetch */
	if (!row || !rows_page(checker->rows, row, &page) || !status_ok(page.status))
		return places;
	if (!stored_document(&checker->document, checker->rows, &page)) {
		places->kind = stored_is_html(&page) || !page.type.n ? UNKNOWN : ANYTHING;
	} else if (document_is_html(&checker->document)) {
		places->kind = ONLY_ANCHORS;
		anchors_read(&places->anchors, &checker->document);
	}
	return places;
}

/* A redirect passes a fragment on, unless its Location has one (RFC 9110, 10.2.2). */
static void check_fragment(Checker *checker, const WrittenLink *link, const Target *target)
{
	const char *fragment = target->fragment ? target->fragment : link->fragment;
	if (target->end->cause || !fragment_needs_anchor(str_of(fragment)))
		return;
	const LinkPlaces *places = places_of(checker, target->end);
	if (places->kind == ANYTHING || anchors_have(&places->anchors, str_of(fragment)))
		return;
	add_bad(checker,
		(BadLink){.cause = places->kind == UNKNOWN ? "no-body" : "anchor",
			  .target = url_of(checker, target->end, fragment),
			  .link = url_of(checker, target, link->fragment),
			  .unchecked = places->kind == UNKNOWN},
		link->text);
}

static Str key_of(const Target *target)
{
	return (Str){(const char *)&target->id, sizeof target->id};
}

static void check_written_links(Checker *checker)
{
	for (size_t i = 0; i < checker->written.n; i++) {
		WrittenLink *link = &checker->written.at[i];
		const Target *target = target_of(checker, link);
		Str key = target ? key_of(target) : str_of(link->url);
		if (*link->text && (!target || target->end->cause) &&
		    !map_get(&checker->texts, key))
			map_put(&checker->texts, key, link->text);
		if (target && checker->check->anchors)
			check_fragment(checker, link, target);
	}
}

static void note_link(void *context, int64_t id, Str rel)
{
	Checker *checker = context;
	Target *target = str_eq(rel, S("redirect")) ? NULL : link_map_find(checker->map, id);
	if (target && !target->linked_by)
		target->linked_by = checker->source;
	if (target && target->end->cause)
		PUSH(checker->faulty, target);
}

static void read_written_links(Checker *checker, const Row *row, const StoredPage *page)
{
	LinkCheck *check = checker->check;
	bool texts = check->texts && (checker->faulty.n || meta_has(page->meta, "invalid-link"));
	if ((!texts && !check->anchors) || !status_ok(page->status) || row->checking)
		return;
	if (page->type.n && !stored_is_html(page))
		return;
	if (stored_document(&checker->document, checker->rows, page))
		written_links_read(&checker->written, row->url, page, &checker->document,
				   !texts && !checker->map->has_fragments);
	else
		check->unread += check->anchors;
}

static void check_page(Checker *checker, Target *source)
{
	const Row *row = rows_get(checker->rows, source->id);
	StoredPage page;
	if (!row || !rows_page(checker->rows, row, &page))
		return;
	checker->source = source;
	checker->faulty.n = 0;
	buf_set(&checker->url, row->url);
	buf_set(&checker->meta, page.meta);
	rows_link_ids(checker->rows, &page, note_link, checker);
	read_written_links(checker, row, &page);

	/* From here on the Rows move, so `row` and `page` are stale. */
	check_written_links(checker);
	for (size_t i = 0; i < checker->faulty.n; i++)
		add_failure(checker, checker->faulty.at[i],
			    map_get(&checker->texts, key_of(checker->faulty.at[i])));
	Buf scratch = {0};
	for (Str rest = buf_str(&checker->meta), href; meta_next(&rest, "invalid-link", &href);) {
		href = meta_decode(href, &scratch);
		add_bad(checker,
			(BadLink){.cause = "invalid-link",
				  .target = str_dup(href),
				  .link = str_dup(href)},
			map_get(&checker->texts, href));
	}
	buf_free(&scratch);
	map_free(&checker->texts, NULL);
	written_links_free(&checker->written);
}

void link_check_run(LinkCheck *check, LinkMap *map, Rows *rows, Meter *meter)
{
	if (!map->n || (!map->has_faults && !check->anchors && !check->every_page))
		return;
	Checker checker = {.check = check, .map = map, .rows = rows};
	if (check->anchors)
		checker.places = mem_new(map->n * sizeof(LinkPlaces));
	for (size_t i = 0; i < map->n; i++) {
		Target *target = &map->at[i];
		if (i % PAGES_PER_TRANSACTION == 0)
			rows_pause(rows);
		checker.url.n = 0;
		if (target->given && target->end->cause)
			add_failure(&checker, target, NULL);
		if (target->has_findings)
			check_page(&checker, target);
		meter_show(meter, "checking links", i, map->n);
	}
	rows_pause(rows);
	bad_links_sort(&check->bad);

	for (size_t i = 0; checker.places && i < map->n; i++)
		free(checker.places[i].anchors.at);
	free(checker.places);
	free(checker.faulty.at);
	map_free(&checker.by_url, NULL);
	buf_free(&checker.document.decoded);
	buf_free(&checker.url);
	buf_free(&checker.meta);
}
