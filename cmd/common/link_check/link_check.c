#include "common/link_check/link_check.h"

#include "common/link_check/anchors.h"
#include "common/link_check/written_links.h"
#include "http/media_type.h"
#include "http/status.h"
#include "record/meta.h"

enum { PAGES_PER_TRANSACTION = 1024 };

/* What a fragment can name on the page of some Target. */
typedef struct {
	enum { NOT_LOOKED_AT, ANYTHING, UNKNOWN, ONLY_ANCHORS } kind;
	Anchors anchors;
} PageAnchors;

typedef struct {
	LinkCheck *check;
	LinkMap *map;
	Rows *rows;
	PageAnchors *pages; /* for each Target, if anchors are checked */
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

static const PageAnchors *anchors_of(Checker *checker, const Target *target)
{
	PageAnchors *found = &checker->pages[target - checker->map->at];
	if (found->kind != NOT_LOOKED_AT)
		return found;
	const Row *row = rows_get(checker->rows, target->id);
	StoredPage page;
	found->kind = ANYTHING; /* as in a PDF, or a URL that the crawl was not to fetch */
	if (!row || !rows_page(checker->rows, row, &page) || !status_ok(page.status))
		return found;
	if (!stored_document(&checker->document, checker->rows, &page)) {
		found->kind = media_type_is_html(page.type) || !page.type.n ? UNKNOWN : ANYTHING;
	} else if (document_is_html(&checker->document)) {
		found->kind = ONLY_ANCHORS;
		anchors_read(&found->anchors, &checker->document);
	}
	return found;
}

/* A redirect passes a fragment on, unless its Location has one (RFC 9110, 10.2.2). */
static void check_fragment(Checker *checker, const WrittenLink *link, const Target *target)
{
	const char *fragment = target->fragment ? target->fragment : link->fragment;
	if (target->end->cause || !fragment_needs_anchor(str_of(fragment)))
		return;
	const PageAnchors *found = anchors_of(checker, target->end);
	if (found->kind == ANYTHING || anchors_have(&found->anchors, str_of(fragment)))
		return;
	add_bad(checker,
		(BadLink){.cause = found->kind == UNKNOWN ? "no-body" : "anchor",
			  .target = url_of(checker, target->end, fragment),
			  .link = url_of(checker, target, link->fragment),
			  .unchecked = found->kind == UNKNOWN},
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
	if (page->type.n && !media_type_is_html(page->type))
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

static int by_urls(const BadLink *a, const BadLink *b)
{
	int order = strcmp(a->target, b->target);
	order = order ? order : strcmp(a->page, b->page);
	order = order ? order : strcmp(a->link, b->link);
	return order ? order : strcmp(a->cause, b->cause);
}

/* Of several links from one page to one place, one that has a text comes first. */
static int by_urls_then_text(const void *left, const void *right)
{
	const BadLink *a = left, *b = right;
	int order = by_urls(a, b);
	order = order ? order : !*a->text - !*b->text;
	return order ? order : strcmp(a->text, b->text);
}

static void free_bad(BadLink *bad)
{
	free(bad->target);
	free(bad->page);
	free(bad->link);
	free(bad->text);
}

/* Keeps one of the links that differ only in their text. */
static void sort_bad_links(BadLinks *links)
{
	BadLink *bad = links->at;
	size_t kept = 0;
	if (bad)
		qsort(bad, links->n, sizeof *bad, by_urls_then_text);
	for (size_t i = 0; bad && i < links->n; i++) {
		if (kept && by_urls(&bad[kept - 1], &bad[i]) == 0)
			free_bad(&bad[i]);
		else
			bad[kept++] = bad[i];
	}
	links->n = kept;
}

void bad_links_free(BadLinks *links)
{
	for (size_t i = 0; i < links->n; i++)
		free_bad(&links->at[i]);
	free(links->at);
}

void link_check_run(LinkCheck *check, LinkMap *map, Rows *rows, ProgressLine *progress)
{
	if (!map->n || (!map->has_faults && !check->anchors && !check->every_page))
		return;
	Checker checker = {.check = check, .map = map, .rows = rows};
	if (check->anchors)
		checker.pages = mem_new(map->n * sizeof(PageAnchors));
	for (size_t i = 0; i < map->n; i++) {
		Target *target = &map->at[i];
		if (i % PAGES_PER_TRANSACTION == 0)
			rows_pause(rows);
		checker.url.n = 0;
		if (target->given && target->end->cause)
			add_failure(&checker, target, NULL);
		if (target->has_findings)
			check_page(&checker, target);
		progress_line_show(progress, "checking links", i, map->n);
	}
	rows_pause(rows);
	sort_bad_links(&check->bad);

	for (size_t i = 0; checker.pages && i < map->n; i++)
		free(checker.pages[i].anchors.at);
	free(checker.pages);
	free(checker.faulty.at);
	map_free(&checker.by_url, NULL);
	buf_free(&checker.document.decoded);
	buf_free(&checker.url);
	buf_free(&checker.meta);
}
