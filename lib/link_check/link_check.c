#include "link_check/link_check.h"

#include "base/error.h"
#include "http/media_type.h"
#include "http/status.h"
#include "link_check/anchors.h"
#include "record/meta.h"
#include "scan/scan.h"

enum { PAGES_PER_TRANSACTION = 1024, MOST_KNOWN_URLS = 1 << 20 };
/* As much of an invalid link as swim-extract notes. */
enum { LONGEST_INVALID_LINK = 200 };

/* What a fragment can name on the page of some Target. */
typedef struct {
	enum { NOT_LOOKED_AT, ANYTHING, UNKNOWN, ELSEWHERE, ONLY_ANCHORS } kind;
	bool has_other_fragments; /* some link gives it one that cannot be checked */
	Anchors anchors;
} PageAnchors;

/* A link of the page in hand that the crawl found to be bad. */
typedef struct {
	Target *target; /* NULL if it is no valid URL */
	char *href;     /* only then */
	bool listed;
} Fault;

/* A slot of the cache that spares most look-ups in the database. */
typedef struct {
	uint64_t hash; /* of the URL */
	Target *target;
} KnownUrl;

typedef struct {
	LinkCheck *check;
	LinkMap *map;
	Rows *rows;
	PageAnchors *pages; /* for each Target, if anchors are checked */
	KnownUrl *known;
	size_t known_count; /* a power of two */
	BadLinks bad;
	Document other; /* a page whose anchors are read */
	Buf other_body;

	/* The page in hand. It is copied, since looking up its links moves the Rows. */
	Target *source;
	Url url, base, resolved;
	Buf body, type, headers;
	Document document;
	Map faults;    /* by the bytes of a Target's id, or by an invalid href */
	size_t offset; /* up to which its lines are counted */
	uint32_t line;
	bool bad_anchor;
	bool is_404_page; /* which a host serves at any address, and never at its own */
	Buf last_href;    /* without its fragment; the next link often differs only in that */
	const Target *last_target;
} Checker;

void stored_document(Document *document, const StoredPage *page, Str body)
{
	Buf charset = {0};
	document->default_charset = meta_text(page->meta, "charset", &charset);
	document_read(document, page->type, page->headers, body);
	document->default_charset = S("");
	buf_free(&charset);
}

static bool read_body(Checker *checker, const Row *row, const StoredPage *page, Buf *body)
{
	const LinkCheck *check = checker->check;
	Str stored;
	if (!page->body)
		return check->read_body && !meta_has(page->meta, "body") &&
		       check->read_body(check->context, row->url, body);
	if (!rows_body(checker->rows, page, &stored))
		return false;
	buf_set(body, stored);
	return true;
}

static char *url_of(Checker *checker, const Target *target, Str fragment)
{
	Buf url = {0};
	buf_add(&url, rows_url(checker->rows, target->id));
	if (fragment.p)
		buf_printf(&url, "#%.*s", FMT(fragment));
	char *text = str_dup(buf_str(&url));
	buf_free(&url);
	return text;
}

static void set_place(Checker *checker, BadLink *bad, const char *source)
{
	Str text = checker->document.text;
	size_t offset = (size_t)(source - text.p);
	if (offset < checker->offset)
		checker->offset = checker->line = 0;
	for (; checker->offset < offset; checker->offset++)
		checker->line += text.p[checker->offset] == '\n';
	bad->line = checker->line + 1;
	bad->offset = (uint32_t)offset + 1;
}

/* `mention` is zeroed if the link was not seen in the page's text. */
static void add_bad(Checker *checker, BadLink bad, const Mention *mention)
{
	bad.page = str_dup(checker->source ? url_text(&checker->url) : S(""));
	bad.text = str_dup(mention->text);
	if (mention->source.p)
		set_place(checker, &bad, mention->source.p);
	PUSH(checker->bad.of_page, bad);
}

/* Where a link's permanent redirects end, if the check lists those; otherwise the link itself. */
static const Target *new_address(const Checker *checker, const Target *target)
{
	while (checker->check->moves && target_next(target) && target->redirect->permanent)
		target = target_next(target);
	return target;
}

/* Whether the link names no host, and so means that of its page. */
static bool is_path(Str href)
{
	href = str_trim(href);
	return !url_scheme_of(href).n && !str_starts(href, S("//"));
}

static void add_fault(Checker *checker, Fault *fault, const Mention *mention)
{
	Target *target = fault->target;
	fault->listed = true;
	if (!target) {
		Str href = str_of(fault->href);
		add_bad(checker, (BadLink){"invalid-link", str_dup(href), .link = str_dup(href)},
			mention);
		return;
	}
	if (target->outside_base && !is_path(mention->value))
		return;
	const Target *end = target_end(target);
	BadLink bad = {target->outside_base ? "outside-base" : end->cause,
		       .unchecked = end->unchecked, .external = end->external};
	if (!bad.cause) {
		end = new_address(checker, target);
		bad = (BadLink){"moved", .moved = true};
	}
	bad.target = url_of(checker, end, (Str){0});
	bad.link = url_of(checker, target, (Str){0});
	target->listed = true;
	add_bad(checker, bad, mention);
}

/* The slot that has the hash, or else one that may be given to it. */
static KnownUrl *slot_for(const Checker *checker, uint64_t hash)
{
	enum { NEIGHBOURS = 4 };
	KnownUrl *slot = NULL;
	for (size_t i = 0; i < NEIGHBOURS && (!slot || (slot->target && slot->hash != hash)); i++)
		slot = &checker->known[(hash + i) & (checker->known_count - 1)];
	return slot;
}

/* The request for a link's URL, in whatever spelling the crawl first met it; or NULL. */
static const Target *find_target(Checker *checker, Str href, const Url *base)
{
	if (!url_parse(&checker->resolved, href, base, str_of(checker->document.charset)))
		return NULL;
	Str url = url_text(&checker->resolved);
	uint64_t hash = str_hash(url);
	KnownUrl *slot = slot_for(checker, hash);
	if (slot->hash != hash) {
		const Row *row = rows_find_request(checker->rows, url, S("GET"), S(""));
		*slot = (KnownUrl){hash, row ? link_map_find(checker->map, row->id) : NULL};
	}
	return slot->target;
}

static const Target *target_of(Checker *checker, const Mention *mention)
{
	Str href = str_upto(mention->value, str_find(mention->value, '#') + 1);
	if (checker->is_404_page && str_eq(href, S("#")))
		return checker->source;
	if (mention->base != &checker->base)
		return find_target(checker, href, mention->base);
	if (!href.n || !str_eq(href, buf_str(&checker->last_href)))
		checker->last_target =
			find_target(checker, buf_set(&checker->last_href, href), mention->base);
	return checker->last_target;
}

static PageAnchors *anchors_of(Checker *checker, const Target *target)
{
	PageAnchors *found = &checker->pages[target - checker->map->at];
	if (found->kind != NOT_LOOKED_AT)
		return found;
	const Row *row = rows_get(checker->rows, target->id);
	StoredPage page;
	found->kind = ANYTHING; /* as in a PDF, or a URL that the crawl was not to fetch */
	if (!row || !rows_page(checker->rows, row, &page) || !status_ok(page.status))
		return found;
	if (!read_body(checker, row, &page, &checker->other_body)) {
		found->kind = media_type_is_html(page.type) || !page.type.n ? UNKNOWN : ANYTHING;
		return found;
	}
	stored_document(&checker->other, &page, buf_str(&checker->other_body));
	if (document_is_html(&checker->other)) {
		found->anchors.as_on_github =
			page_is_markdown(&page) ||
			(target->external &&
			 str_contains(checker->other.text, S(GITHUB_ID_PREFIX)));
		anchors_read(&found->anchors, &checker->other);
		/* The crawl follows no link of another site's page, not even a refresh. */
		found->kind =
			target->external && found->anchors.refreshes ? ELSEWHERE : ONLY_ANCHORS;
	}
	return found;
}

/* What follows the #. Its `p` is NULL if there is none. */
static Str own_fragment(const Mention *mention)
{
	Str value = str_trim(mention->value);
	size_t hash = str_find(value, '#');
	return hash < value.n ? str_from(value, hash + 1) : (Str){0};
}

/* A redirect passes a fragment on, unless its Location has one (RFC 9110, 10.2.2). */
static Str final_fragment(const Mention *mention, const Target *target)
{
	const char *given = target->redirect ? target->redirect->fragment : NULL;
	return given ? str_of(given) : own_fragment(mention);
}

/* Only scripts know an application's routes, #/ and #!, and a forge's lines, such as #L10. */
static bool is_for_script(Str fragment, const Target *target, const Anchors *anchors)
{
	if (fragment.p[0] == '/' || fragment.p[0] == '!')
		return !anchors->as_on_github;
	return target->external && fragment.n > 1 && fragment.p[0] == 'L' &&
	       ascii_digit(fragment.p[1]);
}

/* The anchors of the link's target if they lack its fragment; otherwise NULL. */
static const PageAnchors *lacking_anchors(Checker *checker, const Mention *mention,
					  const Target *target)
{
	if (!checker->check->anchors || !target || target_end(target)->cause ||
	    mention->kind != WANT_LINKS)
		return NULL;
	Str fragment = final_fragment(mention, target);
	if (!fragment.n)
		return NULL;
	const Target *end = target_end(target);
	PageAnchors *found = anchors_of(checker, end);
	bool from_template = mention->in_template && end == checker->source;
	if (anchors_have(&found->anchors, fragment, from_template) ||
	    fragment_fits_any_page(fragment))
		return NULL;
	if (found->kind == ANYTHING || is_for_script(fragment, end, &found->anchors)) {
		checker->check->other_fragments += end->answered && !found->has_other_fragments;
		found->has_other_fragments = true;
		return NULL;
	}
	/* A page that refreshes is shown first, and may have the anchor itself. */
	if (target->redirect && target->redirect->refreshes &&
	    anchors_have(&anchors_of(checker, target)->anchors, fragment, false))
		return NULL;
	return found;
}

static bool look_for_bad_anchor(void *context, const Mention *mention)
{
	Checker *checker = context;
	if (checker->map->has_fragments || own_fragment(mention).n)
		checker->bad_anchor =
			lacking_anchors(checker, mention, target_of(checker, mention));
	return !checker->bad_anchor;
}

static Str key_of(const Target *target)
{
	return (Str){(const char *)&target->id, sizeof target->id};
}

static bool list_if_bad(void *context, const Mention *mention)
{
	Checker *checker = context;
	/* Generators give a 404 page its own address and translations, as if it were any page. */
	if (checker->is_404_page &&
	    str_listed(S("canonical alternate meta"), ' ', str_of(mention->rel)))
		return true;
	const Target *target = target_of(checker, mention);
	Fault *fault = map_get(&checker->faults,
			       target ? key_of(target)
				      : str_upto(str_trim(mention->value), LONGEST_INVALID_LINK));
	if (fault)
		add_fault(checker, fault, mention);
	const PageAnchors *found = lacking_anchors(checker, mention, target);
	if (found)
		add_bad(checker,
			(BadLink){.cause = found->kind == UNKNOWN     ? "no-body"
					   : found->kind == ELSEWHERE ? "refresh"
								      : "anchor",
				  .target = url_of(checker, target_end(target),
						   final_fragment(mention, target)),
				  .link = url_of(checker, target, own_fragment(mention)),
				  .unchecked = found->kind != ONLY_ANCHORS,
				  .external = target_end(target)->external},
			mention);
	return true;
}

static void scan_links(Checker *checker, unsigned wanted, bool (*visit)(void *, const Mention *))
{
	checker->last_href.n = checker->offset = checker->line = 0;
	scan_run(&(Scan){.document = &checker->document,
			 .type = buf_str(&checker->type),
			 .headers = buf_str(&checker->headers),
			 .url = &checker->url,
			 .base = &checker->base,
			 .wanted = wanted | WANT_LINKS | WANT_NOFOLLOW,
			 .visit = visit,
			 .context = checker});
}

static void note_fault(Checker *checker, Str key, Target *target)
{
	if (map_get(&checker->faults, key))
		return;
	Fault *fault = mem_new(sizeof *fault);
	*fault = (Fault){target, target ? NULL : str_dup(key), false};
	map_put(&checker->faults, key, fault);
}

static void note_link(void *context, int64_t id, Str rel)
{
	Checker *checker = context;
	Target *target = link_map_find(checker->map, id);
	if (!target || str_eq(rel, S("redirect")) ||
	    (!checker->check->canonicals && str_eq(rel, S("canonical"))))
		return;
	if (target->redirect && !target->redirect->linked_by)
		target->redirect->linked_by = checker->source;
	if (target_end(target)->cause || target->outside_base ||
	    new_address(checker, target) != target)
		note_fault(checker, key_of(target), target);
}

/* Reads the page's text if the check needs it, and returns whether it did. */
static bool read_page(Checker *checker, const Row *row, const StoredPage *page)
{
	LinkCheck *check = checker->check;
	bool html = !page->type.n || media_type_is_html(page->type);
	bool needed = (check->anchors && html) ||
		      (checker->faults.n &&
		       (check->take_page || checker->is_404_page || (check->texts && html)));
	if (!needed || !status_ok(page->status) || row->checking)
		return false;
	if (!read_body(checker, row, page, &checker->body)) {
		check->unread += check->anchors && html;
		return false;
	}
	buf_set(&checker->type, page->type);
	buf_set(&checker->headers, page->headers);
	stored_document(&checker->document, page, buf_str(&checker->body));
	return true;
}

/* The scanner reports no link of a sitemap or a feed, but such a URL stands there in full. */
static bool end_fault(void *value, void *context)
{
	Checker *checker = context;
	Fault *fault = value;
	Str text = checker->document.text;
	if (!fault->listed && !(checker->is_404_page && text.n) &&
	    !(fault->target && fault->target->outside_base)) {
		Mention mention = {0};
		Str url = fault->target ? rows_url(checker->rows, fault->target->id) : S("");
		if (url.n && text.n && checker->check->take_page)
			mention.source.p = memmem(text.p, text.n, url.p, url.n);
		add_fault(checker, fault, &mention);
	}
	free(fault->href);
	free(fault);
	return true;
}

static bool may_have_fragments(const Checker *checker)
{
	Str text = checker->document.text;
	return checker->map->has_fragments || str_find(text, '#') < text.n ||
	       str_contains(text, S("&num;")) || str_contains(buf_str(&checker->headers), S("#"));
}

static void check_page(Checker *checker, Target *source)
{
	const LinkCheck *check = checker->check;
	const Row *row = rows_get(checker->rows, source->id);
	StoredPage page;
	if (!row || !rows_page(checker->rows, row, &page) ||
	    !url_parse(&checker->url, row->url, NULL, S("")))
		return;
	checker->source = source;
	checker->document.text = S("");
	checker->bad_anchor = false;
	Str path = url_path(&checker->url);
	checker->is_404_page = str_ends(path, S("/404.html")) || str_ends(path, S("/404/")) ||
			       str_ends(path, S("/404"));
	if (checker->map->has_faults || check->moves || check->every_page)
		rows_link_ids(checker->rows, &page, note_link, checker);
	Buf scratch = {0};
	for (Str rest = page.meta, href; meta_next(&rest, "invalid-link", &href);)
		note_fault(checker, meta_decode(href, &scratch), NULL);
	buf_free(&scratch);

	if (read_page(checker, row, &page)) {
		/* Most pages have nothing wrong, and a scan without texts and lines is much
		 * quicker. */
		if (!checker->faults.n && may_have_fragments(checker))
			scan_links(checker, 0, look_for_bad_anchor);
		if (checker->faults.n || checker->bad_anchor)
			scan_links(checker,
				   WANT_TEXT | WANT_ASSETS | WANT_METADATA |
					   (check->take_page ? WANT_SOURCE : 0),
				   list_if_bad);
	}
	map_sweep(&checker->faults, end_fault, checker);
	map_free(&checker->faults, NULL);
	checker->source = NULL;
}

static void end_page(Checker *checker)
{
	const LinkCheck *check = checker->check;
	BadLinks *bad = &checker->bad;
	bad_links_sift(bad, check->allowances);
	if (bad->of_page.n && check->take_page)
		check->take_page(check->context, bad->of_page.at, bad->of_page.n);
	bad_links_end_page(bad);
}

static int by_text(const void *left, const void *right, void *texts)
{
	char *const *text = texts;
	return strcmp(text[*(const size_t *)left], text[*(const size_t *)right]);
}

/* The indexes of the map's Targets. The caller frees them. */
static size_t *order_by_url(Checker *checker)
{
	LinkMap *map = checker->map;
	size_t *order = mem_new(map->n * sizeof *order);
	char **urls = mem_new(map->n * sizeof *urls);
	for (size_t i = 0; i < map->n; i++) {
		order[i] = i;
		urls[i] = str_dup(map->at[i].has_findings ? rows_url(checker->rows, map->at[i].id)
							  : S(""));
		uint64_t hash = str_hash(str_of(urls[i]));
		if (*urls[i])
			*slot_for(checker, hash) = (KnownUrl){hash, &map->at[i]};
	}
	qsort_r(order, map->n, sizeof *order, by_text, urls);
	for (size_t i = 0; i < map->n; i++)
		free(urls[i]);
	free(urls);
	return order;
}

static void checker_free(Checker *checker)
{
	for (size_t i = 0; checker->pages && i < checker->map->n; i++)
		free(checker->pages[i].anchors.at);
	free(checker->pages);
	free(checker->known);
	bad_links_free(&checker->bad);
	url_free(&checker->url);
	url_free(&checker->base);
	url_free(&checker->resolved);
	Buf *buffers[] = {&checker->document.decoded,
			  &checker->other.decoded,
			  &checker->body,
			  &checker->type,
			  &checker->headers,
			  &checker->last_href,
			  &checker->other_body};
	for (size_t i = 0; i < COUNT(buffers); i++)
		buf_free(buffers[i]);
}

static void check_pages(Checker *checker)
{
	LinkMap *map = checker->map;
	size_t *order = checker->check->take_page ? order_by_url(checker) : NULL;
	for (size_t i = 0; i < map->n && !checker->bad.sorter.failed; i++) {
		Target *target = &map->at[order ? order[i] : i];
		if (i % PAGES_PER_TRANSACTION == 0)
			rows_pause(checker->rows);
		if (target->given && target_end(target)->cause) {
			add_fault(checker, &(Fault){.target = target}, &(Mention){0});
			end_page(checker);
		}
		if (target->has_findings) {
			check_page(checker, target);
			end_page(checker);
		}
		checker->check->show_progress("checking links", i, map->n);
	}
	free(order);
	rows_pause(checker->rows);
}

bool link_check_run(LinkCheck *check, LinkMap *map, Rows *rows)
{
	if (!map->n || (!map->has_faults && !check->anchors && !check->every_page))
		return true;
	Checker checker = {.check = check,
			   .map = map,
			   .rows = rows,
			   .url.keeps_route = true,
			   .known_count = 1};
	while (checker.known_count < MIN(4 * map->n, MOST_KNOWN_URLS))
		checker.known_count *= 2;
	checker.known = mem_new(checker.known_count * sizeof(KnownUrl));
	if (check->anchors)
		checker.pages = mem_new(map->n * sizeof(PageAnchors));
	if (check->take_link)
		bad_links_keep_all(&checker.bad);
	check_pages(&checker);
	bool ok = !check->take_link ||
		  bad_links_give_sorted(&checker.bad, check->take_link, check->context);
	check->allowed = (int64_t)checker.bad.allowed.n;
	checker_free(&checker);
	return ok;
}

void link_check_advise(const LinkMap *map)
{
	if (map->wants_cookies)
		report("some links redirect until a cookie is sent back; to check them, turn cookies "
		       "on with swim -c FILE");
	if (map->lacks_issuer)
		report("some certificates have an unknown issuer, as when the server leaves out its "
		       "intermediate certificate, which browsers find for themselves");
}
