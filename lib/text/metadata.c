#include "text/metadata.h"

#include "declared/declared.h"
#include "http/headers.h"
#include "text/names.h"
#include "text/plain.h"
#include "url/url.h"

const char *const metadata_names[METADATA_COUNT] = {"author", "published", "language",
						    "description"};

/* Where a value may be declared. Of two for one value, the earlier here wins. */
static const struct {
	MetadataField field;
	Notation notation;
	const char *names;
} sources[] = {
	{METADATA_AUTHOR, BY_JSON_LD, "author"},
	{METADATA_AUTHOR, BY_META,
	 "author citation_author dc.creator dcterms.creator article:author"},
	{METADATA_AUTHOR, BY_MICRODATA, "author"},
	{METADATA_PUBLISHED, BY_META, "article:published_time"},
	{METADATA_PUBLISHED, BY_JSON_LD, "datePublished"},
	{METADATA_PUBLISHED, BY_MICRODATA, "datePublished"},
	{METADATA_PUBLISHED, BY_META,
	 "citation_publication_date dcterms.issued dc.date.issued dc.date date"},
	{METADATA_LANGUAGE, BY_META, "content-language dc.language"},
	{METADATA_LANGUAGE, BY_JSON_LD, "inLanguage"},
	{METADATA_LANGUAGE, BY_META, "og:locale"},
	{METADATA_DESCRIPTION, BY_META,
	 "description og:description twitter:description dc.description"},
	{METADATA_DESCRIPTION, BY_JSON_LD, "description"},
	{METADATA_MODIFIED, BY_META, "article:modified_time"},
	{METADATA_MODIFIED, BY_JSON_LD, "dateModified"},
	{METADATA_MODIFIED, BY_MICRODATA, "dateModified"},
	{METADATA_MODIFIED, BY_META, "og:updated_time dcterms.modified"},
	{METADATA_HEADLINE, BY_JSON_LD, "headline"},
	{METADATA_HEADLINE, BY_MICRODATA, "headline"},
	{METADATA_HEADLINE, BY_META, "og:title twitter:title citation_title"},
};

/* An element that holds more nodes than this is a box about the value, not the value. */
enum { LARGEST_VALUE = 128 };
enum { MOST_AUTHORS = 100, LONGEST_LIST = 8192 };
/* A date within so many nodes of the heading is in its header. */
enum { HEADER_NODES = 60, FEW_DATES = 2 };

/* In JSON-LD only the page's own things count, not the comments within them, nor its site. */
static bool is_about_page(const Facts *facts, const Fact *thing)
{
	for (; thing != facts->list.at; thing = &facts->list.at[thing->parent])
		if (!str_listed(S(",@graph,mainEntity"), ',', fact_name(facts, thing)) ||
		    thing_is(facts, thing,
			     S("WebSite Organization Person ImageObject Comment Review")))
			return false;
	return true;
}

/* An author that is an address names nobody. */
static Str text_of(const Facts *facts, const Fact *fact, MetadataField field)
{
	Str text = fact_text(facts, fact_follow(facts, fact));
	return field == METADATA_AUTHOR && str_case_starts(url_scheme_of(text), S("http")) ? S("")
											   : text;
}

/* The first on the page wins. The members of a list are joined. */
static void find_declared(Buf *out, size_t source, Str name, const Facts *facts)
{
	const Fact *list = facts->list.at, *first = NULL;
	MetadataField field = sources[source].field;
	Notation notation = sources[source].notation;
	uint32_t refused = 0; /* the last thing that was found not to be about the page */
	for (const Fact *fact = list + 1; fact < list + facts->list.n; fact++) {
		if (fact->notation != notation || fact->name_size != name.n ||
		    (first && first->element <= fact->element) ||
		    !str_case_eq(fact_name(facts, fact), name))
			continue;
		if (notation == BY_JSON_LD &&
		    (fact->parent == refused || !is_about_page(facts, &list[fact->parent])))
			refused = fact->parent;
		else if (facts->dom->nodes.at[fact->element].end - fact->element <= LARGEST_VALUE &&
			 text_of(facts, fact, field).n)
			first = fact;
	}
	for (int i = 0; first && i < MOST_AUTHORS && out->n < LONGEST_LIST; i++) {
		Str text = text_of(facts, first, field);
		buf_add(out, out->n && text.n ? S(", ") : S(""));
		text_collapse(out, text);
		first = first->listed ? fact_next(facts, &list[first->parent], name, first) : NULL;
	}
}

static void find_author_link(Buf *out, const Dom *dom)
{
	for (uint32_t i = 1; i < dom->nodes.n && !out->n; i++) {
		const DomNode *node = &dom->nodes.at[i];
		if (node->element != EL_A || node->end - i > LARGEST_VALUE ||
		    !str_case_eq(dom_attribute(dom, node, S("rel")), S("author")))
			continue;
		plain_write(out, dom, i);
		dom_collapse(out, 0);
		if (str_case_starts(url_scheme_of(buf_str(out)), S("http")))
			out->n = 0;
	}
}

/* The nearest element around a node that has a subject of its own, or 0. */
static uint32_t section_of(const Dom *dom, uint32_t node)
{
	Element element;
	while (node && (element = dom->nodes.at[node].element) != EL_ARTICLE &&
	       element != EL_ASIDE && element != EL_NAV)
		node = dom->nodes.at[node].parent;
	return node;
}

/* The first h1 of an article; else the only article; else the first h1, unless it heads a
 * list of dates; else 0. */
static uint32_t find_heading(const Dom *dom)
{
	uint32_t heading = 0, article = 0, articles = 0, times = 0;
	for (uint32_t i = 1; i < dom->nodes.n; i++) {
		Element element = dom->nodes.at[i].element;
		if (element == EL_ARTICLE && i >= (article ? dom->nodes.at[article].end : 0)) {
			article = i;
			articles++;
		}
		times += element == EL_TIME;
		if (element == EL_H1 && article && i < dom->nodes.at[article].end)
			return i;
		heading = heading || element != EL_H1 ? heading : i;
	}
	return articles == 1 ? article : times <= FEW_DATES ? heading : 0;
}

/* A time element beside the heading, or else anywhere in its article. */
static void find_time(Buf *out, const Dom *dom, bool modified)
{
	uint32_t heading = find_heading(dom), section = section_of(dom, heading);
	uint32_t first = section ? section : heading - MIN(heading, HEADER_NODES / 4);
	size_t end =
		section ? dom->nodes.at[section].end : MIN(heading + HEADER_NODES, dom->nodes.n);
	for (uint32_t i = first; heading && i < end && !out->n; i++) {
		if (dom->nodes.at[i].element != EL_TIME || section_of(dom, i) != section)
			continue;
		Str time = str_trim(dom_attribute(dom, &dom->nodes.at[i], S("datetime")));
		bool updated = name_has_word(class_of(dom, i), S("updated modified"));
		if (str_find(time, '-') == strlen("2000") && time.n > strlen("2000") &&
		    (modified ? updated
			      : !updated || name_has_word(class_of(dom, i), S("published"))))
			html_decode(out, time, IN_ATTRIBUTE);
	}
}

static void find_lang(Buf *out, const Dom *dom)
{
	for (uint32_t i = 1; i < dom->nodes.n; i++) {
		const DomNode *node = &dom->nodes.at[i];
		if (node->element != EL_HTML)
			continue;
		Str lang = dom_attribute(dom, node, S("lang"));
		html_decode(out, lang.n ? lang : dom_attribute(dom, node, S("xml:lang")),
			    IN_ATTRIBUTE);
		dom_collapse(out, 0);
		return;
	}
}

Str metadata_find(Buf *value, MetadataField field, const Facts *facts, Str headers)
{
	value->n = 0;
	if (field == METADATA_LANGUAGE)
		find_lang(value, facts->dom);
	for (size_t i = 0; i < COUNT(sources); i++)
		for (Str names = str_of(sources[i].names);
		     sources[i].field == field && names.n && !value->n;)
			find_declared(value, i, str_cut(&names, ' '), facts);
	if (value->n)
		return buf_str(value);
	if (field == METADATA_AUTHOR)
		find_author_link(value, facts->dom);
	else if (field == METADATA_PUBLISHED || field == METADATA_MODIFIED)
		find_time(value, facts->dom, field == METADATA_MODIFIED);
	else if (field == METADATA_LANGUAGE)
		html_decode(value, str_trim(headers_get(headers, S("Content-Language"))),
			    IN_RAW_TEXT);
	return buf_str(value);
}

void metadata_read(Buf values[METADATA_COUNT], const Dom *dom, Str headers)
{
	Facts facts;
	declared_read(&facts, dom);
	for (MetadataField field = 0; field < METADATA_COUNT; field++)
		metadata_find(&values[field], field, &facts, headers);
	facts_free(&facts);
}
