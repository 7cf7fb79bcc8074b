#include "report/page_checks.h"

#include "common/reading.h"
#include "http/media_type.h"
#include "link_check/link_check.h"
#include "report/page_facts.h"

/* One page names another, as its canonical URL or as a translation. */
typedef struct {
	int64_t from, to;
	char language[16];
} Relation;

typedef ARRAY(Relation) Relations;

struct PageChecks {
	Audit *audit;
	Listing *listing;
	Relations canonicals, translations;
	Document document;
	PageText text;
	Url url;
	Buf first, second;
};

PageChecks *page_checks_new(Audit *audit, Listing *listing)
{
	PageChecks *checks = mem_new(sizeof *checks);
	*checks = (PageChecks){.audit = audit, .listing = listing, .url.keeps_route = true};
	return checks;
}

static Str url_of(PageChecks *checks, int64_t id, Buf *out)
{
	return buf_set(out, rows_url(checks->listing->rows, id));
}

static int64_t id_of(PageChecks *checks, Str url)
{
	const Row *row = rows_find_request(checks->listing->rows, url, S("GET"), S(""));
	return row ? row->id : 0;
}

static void note_trait(PageChecks *checks, FindingKind kind, SqlValue value, int64_t id)
{
	db_run(checks->audit->db, "INSERT INTO trait VALUES (?, ?, ?)", Int(kind), value, Int(id));
}

/* Pages that are alike have the same detail: the text that they share, or the first one's URL. */
static void find_duplicates(PageChecks *checks)
{
	enum { KIND, VALUE, REQUEST, FIRST };
	Db *db = checks->audit->db;
	sqlite3_stmt *row = db_query(db, "SELECT kind, value, request, first FROM trait JOIN "
					 "(SELECT kind, value, min(request) AS first FROM trait "
					 "GROUP BY 1, 2 HAVING count(*) > 1) USING (kind, value) "
					 "ORDER BY first, request");
	while (db_row(db, row)) {
		FindingKind kind = (FindingKind)column_int(row, KIND);
		Str detail = kind == FOUND_DUPLICATE_CONTENT
				     ? url_of(checks, column_int(row, FIRST), &checks->first)
				     : column_str(row, VALUE);
		audit_add(checks->audit, kind,
			  (FindingText){
				  .url = url_of(checks, column_int(row, REQUEST), &checks->second),
				  .detail = detail});
	}
	db_run(db, "DELETE FROM trait");
}

static void add_missing(PageChecks *checks, FindingKind kind, int64_t parent)
{
	audit_add(checks->audit, kind,
		  (FindingText){.url = url_text(&checks->url),
				.page = url_of(checks, parent, &checks->first)});
}

static void add_list(PageChecks *checks, FindingKind kind, const UrlList *list)
{
	if (!list->count)
		return;
	checks->first.n = 0;
	buf_add_int(&checks->first, list->count);
	audit_add(checks->audit, kind,
		  (FindingText){.url = url_text(&checks->url),
				.detail = buf_str(&checks->first),
				.target = buf_str(&list->text)});
}

/* Returns whether the page names another as canonical. */
static bool note_canonical(PageChecks *checks, int64_t id, Str canonical)
{
	Url url = {0};
	bool valid = url_parse(&url, canonical, NULL, S(""));
	url_free(&url);
	if (canonical.n && !valid)
		audit_add(checks->audit, FOUND_BAD_CANONICAL,
			  (FindingText){.url = url_text(&checks->url),
					.detail = S("invalid-link"),
					.target = canonical});
	int64_t named = valid ? id_of(checks, canonical) : id;
	if (named != id)
		PUSH(checks->canonicals, (Relation){.from = id, .to = named});
	return named != id;
}

static void check_html(PageChecks *checks, const PageFacts *facts, int64_t id, int64_t parent,
		       int64_t body)
{
	Str title = buf_str(&checks->text.title), description = buf_str(&facts->description);
	bool is_copy = note_canonical(checks, id, buf_str(&facts->canonical));
	if (!title.n)
		add_missing(checks, FOUND_MISSING_TITLE, parent);
	else if (!is_copy)
		note_trait(checks, FOUND_DUPLICATE_TITLE, Text(title), id);
	if (!description.n)
		add_missing(checks, FOUND_MISSING_DESCRIPTION, parent);
	else if (!is_copy)
		note_trait(checks, FOUND_DUPLICATE_DESCRIPTION, Text(description), id);
	/* Equal bodies are stored once. */
	if (!is_copy)
		note_trait(checks, FOUND_DUPLICATE_CONTENT, Int(body), id);
	if (!facts->has_h1)
		add_missing(checks, FOUND_MISSING_H1, parent);
	add_list(checks, FOUND_MISSING_ALT, &facts->without_alt);

	for (size_t i = 0; i < facts->translations.n; i++) {
		const Translation *translation = &facts->translations.at[i];
		Relation relation = {.from = id, .to = id_of(checks, str_of(translation->url))};
		strncpy(relation.language, translation->language, sizeof relation.language - 1);
		/* A page that names another as canonical leaves its translations to that one. */
		if (is_copy)
			*relation.language = '\0';
		if (relation.to && relation.to != id)
			PUSH(checks->translations, relation);
	}
}

void page_checks_add(PageChecks *checks, const Row *row, const StoredPage *page, Target *target)
{
	bool html = media_type_is_html(page->type);
	TextSource source = text_source(row, page, S(""));
	if (html || str_eq(page->type, S("text/css"))) {
		bool read = page->body && rows_body(checks->listing->rows, page, &source.body);
		if (page->body && !read)
			listing_fault(checks->listing, row);
		checks->audit->unread += html && !read;
		html &= read;
	}
	/* Neither the answer to a POST nor a 204 is a page that a search could show. */
	if (str_eq(row->method, S("POST")) || page->status == 204 ||
	    !url_parse(&checks->url, row->url, NULL, S("")))
		return;
	stored_document(&checks->document, page, source.body);
	PageFacts facts = page_facts_read(&checks->url, page, &checks->document);
	target->noindex = facts.noindex;
	target->was_read = html;
	checks->audit->has_https |= html && checks->url.https;
	add_list(checks, FOUND_MIXED_CONTENT, &facts.insecure);
	if (html) {
		page_text_read_title(&checks->text, &source);
		check_html(checks, &facts, row->id, row->parent, page->body);
	}
	page_facts_free(&facts);
}

static void add_relation(PageChecks *checks, FindingKind kind, const Relation *relation,
			 const char *detail)
{
	audit_add(checks->audit, kind,
		  (FindingText){.url = url_of(checks, relation->from, &checks->first),
				.detail = str_of(detail),
				.target = url_of(checks, relation->to, &checks->second)});
}

static void check_canonical(PageChecks *checks, const LinkMap *map, const Relation *relation)
{
	const Target *named = link_map_find(map, relation->to);
	bool broken = named && target_end(named)->cause && !target_end(named)->unchecked;
	if (broken || (named && target_next(named)))
		add_relation(checks, FOUND_BAD_CANONICAL, relation,
			     broken ? target_end(named)->cause : "redirect");
	else if (!named || named->cause || !named->answered)
		checks->audit->unknown_canonicals++;
}

static int by_pages(const void *left, const void *right)
{
	const Relation *a = left, *b = right;
	return a->from != b->from ? (a->from > b->from) - (a->from < b->from)
				  : (a->to > b->to) - (a->to < b->to);
}

static void check_translations(PageChecks *checks, const LinkMap *map)
{
	Relation *all = checks->translations.at;
	size_t count = checks->translations.n;
	if (!all)
		return;
	checks->audit->has_translations = true;
	for (size_t i = 0; i < count; i++) {
		const Target *named = link_map_find(map, all[i].to);
		all[i].to = named ? target_end(named)->id : 0;
	}
	qsort(all, count, sizeof *all, by_pages);
	const Relation *last = NULL;
	for (const Relation *each = all; each < all + count; each++) {
		const Target *named = link_map_find(map, each->to);
		Relation back = {.from = each->to, .to = each->from};
		if (!*each->language || !named || !named->was_read ||
		    (last && by_pages(last, each) == 0) ||
		    bsearch(&back, all, count, sizeof back, by_pages))
			continue;
		add_relation(checks, FOUND_HREFLANG, each, each->language);
		last = each;
	}
}

void page_checks_finish(PageChecks *checks, const LinkMap *map)
{
	for (size_t i = 0; i < checks->canonicals.n; i++)
		check_canonical(checks, map, &checks->canonicals.at[i]);
	check_translations(checks, map);
	find_duplicates(checks);

	free(checks->canonicals.at);
	free(checks->translations.at);
	buf_free(&checks->document.decoded);
	page_text_free(&checks->text);
	url_free(&checks->url);
	buf_free(&checks->first);
	buf_free(&checks->second);
	free(checks);
}
