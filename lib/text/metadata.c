#include "text/metadata.h"

#include "base/json.h"
#include "http/headers.h"
#include "text/plain.h"
#include "url/url.h"

#include <yajl/yajl_tree.h>

const char *const metadata_names[METADATA_COUNT] = {"author", "published", "language",
						    "description"};

/* Where a value may be declared. Of two for one value, the earlier here wins. */
static const struct {
	MetadataField value;
	const char *attribute, *name; /* JSON-LD has no attribute */
} sources[] = {
	{METADATA_AUTHOR, NULL, "author"},
	{METADATA_AUTHOR, "name", "author"},
	{METADATA_AUTHOR, "name", "citation_author"},
	{METADATA_AUTHOR, "name", "dc.creator"},
	{METADATA_AUTHOR, "name", "dcterms.creator"},
	{METADATA_AUTHOR, "name", "article:author"},
	{METADATA_AUTHOR, "itemprop", "author"},
	{METADATA_AUTHOR, "rel", "author"},
	{METADATA_PUBLISHED, "name", "article:published_time"},
	{METADATA_PUBLISHED, NULL, "datePublished"},
	{METADATA_PUBLISHED, "itemprop", "datePublished"},
	{METADATA_PUBLISHED, "name", "citation_publication_date"},
	{METADATA_PUBLISHED, "name", "dcterms.issued"},
	{METADATA_PUBLISHED, "name", "dc.date.issued"},
	{METADATA_PUBLISHED, "name", "dc.date"},
	{METADATA_PUBLISHED, "name", "date"},
	{METADATA_LANGUAGE, "http-equiv", "content-language"},
	{METADATA_LANGUAGE, "name", "dc.language"},
	{METADATA_LANGUAGE, NULL, "inLanguage"},
	{METADATA_LANGUAGE, "name", "og:locale"},
	{METADATA_DESCRIPTION, "name", "description"},
	{METADATA_DESCRIPTION, "name", "og:description"},
	{METADATA_DESCRIPTION, "name", "twitter:description"},
	{METADATA_DESCRIPTION, "name", "dc.description"},
	{METADATA_DESCRIPTION, NULL, "description"},
};

/* An element that holds more nodes than this is a box about the value, not the value. */
enum { LARGEST_VALUE = 128 };
/* Bounds on the search through JSON-LD. */
enum { LARGEST_JSON = 1 << 20, MOST_AUTHORS = 100, MOST_THINGS = 100 };

typedef struct {
	const Dom *dom;
	Buf *values;
	size_t source_of[METADATA_COUNT]; /* of each value that is not empty */
	Str lang;                         /* of the html element, which wins over all of those */
	Buf text;
} MetadataReader;

/* Whether a value from this source would replace the one that has been found. */
static bool would_win(const MetadataReader *reader, size_t source)
{
	MetadataField value = sources[source].value;
	return !reader->values[value].n || source < reader->source_of[value];
}

static void offer(MetadataReader *reader, size_t source, Str text)
{
	MetadataField value = sources[source].value;
	text = str_trim(text);
	if (!text.n ||
	    (value == METADATA_AUTHOR && str_case_starts(url_scheme_of(text), S("http"))))
		return;
	reader->values[value].n = 0;
	text_collapse(&reader->values[value], text);
	reader->source_of[value] = source;
}

/* Microdata, HTML Standard 5.2.4: the value is an attribute, the name of an item, or the text. */
static Str value_of_element(MetadataReader *reader, uint32_t index)
{
	const Dom *dom = reader->dom;
	const DomNode *nodes = dom->nodes.at;
	if (nodes[index].end - index > LARGEST_VALUE)
		return S("");
	for (uint32_t i = nodes[index].end; --i > index;)
		if (str_eq(dom_attribute(dom, &nodes[i], S("itemprop")), S("name")))
			return value_of_element(reader, i);
	Str source = dom_attribute(dom, &nodes[index], S("content"));
	if (!source.p)
		source = dom_attribute(dom, &nodes[index], S("datetime"));
	if (source.p)
		return html_value(source, &reader->text);
	reader->text.n = 0;
	plain_write(&reader->text, dom, index);
	return buf_str(&reader->text);
}

static void read_attribute(MetadataReader *reader, uint32_t index, const char *attribute, Str name)
{
	for (size_t i = 0; name.n && i < COUNT(sources); i++)
		if (ascii_lower(name.p[0]) == sources[i].name[0] && sources[i].attribute &&
		    strcmp(sources[i].attribute, attribute) == 0 &&
		    str_case_eq(name, str_of(sources[i].name)) && would_win(reader, i))
			offer(reader, i, value_of_element(reader, index));
}

static yajl_val member(yajl_val object, const char *name)
{
	return yajl_tree_get(object, (const char *[]){name, NULL}, yajl_t_any);
}

static Str string_of(yajl_val value)
{
	return str_of(YAJL_GET_STRING(value));
}

/* A value may be a string, a thing with a name, or a reference to such a thing in the graph. */
static Str name_of(yajl_val value, yajl_val graph)
{
	Str name = string_of(YAJL_IS_OBJECT(value) ? member(value, "name") : value);
	Str id = string_of(member(value, "@id"));
	size_t count = YAJL_IS_ARRAY(graph) ? MIN(graph->u.array.len, MOST_THINGS) : 0;
	for (size_t i = 0; !name.n && id.n && i < count; i++)
		if (str_eq(string_of(member(graph->u.array.values[i], "@id")), id))
			name = string_of(member(graph->u.array.values[i], "name"));
	return name;
}

static void offer_json(MetadataReader *reader, size_t source, yajl_val value, yajl_val graph)
{
	bool list = YAJL_IS_ARRAY(value);
	reader->text.n = 0;
	for (size_t i = 0; i < (list ? MIN(value->u.array.len, MOST_AUTHORS) : 1); i++) {
		Str name = name_of(list ? value->u.array.values[i] : value, graph);
		if (name.n && reader->text.n)
			buf_add(&reader->text, S(", "));
		html_decode(&reader->text, name, IN_ATTRIBUTE); /* templates escape it as HTML */
	}
	offer(reader, source, buf_str(&reader->text));
}

/* Only the page's own things count, not the reviews or comments within them, nor its site. */
static void read_things(MetadataReader *reader, yajl_val thing, yajl_val graph)
{
	for (size_t i = 0; YAJL_IS_ARRAY(thing) && i < MIN(thing->u.array.len, MOST_THINGS); i++)
		read_things(reader, thing->u.array.values[i], graph ? graph : thing);
	if (!YAJL_IS_OBJECT(thing) ||
	    str_listed(S("WebSite Organization Person ImageObject Comment Review"), ' ',
		       string_of(member(thing, "@type"))))
		return;
	for (size_t i = 0; i < COUNT(sources); i++)
		if (!sources[i].attribute && would_win(reader, i))
			offer_json(reader, i, member(thing, sources[i].name), graph);
	read_things(reader, member(thing, "@graph"), NULL);
	read_things(reader, member(thing, "mainEntity"), graph);
}

/* The code unit that a \u escape at the start of `json` spells, or -1. */
static int escaped_unit(Str json)
{
	if (json.n < 6 || !str_starts(json, S("\\u")))
		return -1;
	int high = hex_byte(str_from(json, 2)), low = hex_byte(str_from(json, 4));
	return high < 0 || low < 0 ? -1 : high << 8 | low;
}

/* yajl garbles half of a surrogate pair, and ends a string at a NUL. Both become U+FFFD. */
static void replace_bad_escapes(char *json)
{
	for (char *at = json, *end = strchr(json, 0); at + 1 < end && (at = strchr(at, '\\'));
	     at += 2) {
		Str rest = {at, (size_t)(end - at)};
		int unit = escaped_unit(rest);
		if (unit >> 10 == 0xD800 >> 10 &&
		    escaped_unit(str_from(rest, 6)) >> 10 == 0xDC00 >> 10)
			at += 6;
		else if (unit == 0 || (unit >= 0xD800 && unit <= 0xDFFF))
			memcpy(at + 2, (char[]){'f', 'f', 'f', 'd'}, 4);
	}
}

static void read_json(MetadataReader *reader, Str json)
{
	/* Most of the JSON-LD on the web is lists of products and the like, not worth parsing. */
	bool useful = false;
	for (size_t i = 0; i < COUNT(sources) && !useful; i++)
		useful = !sources[i].attribute && would_win(reader, i) &&
			 (sources[i].value != METADATA_LANGUAGE || !reader->lang.n) &&
			 str_contains(json, str_of(sources[i].name));
	if (!useful || json.n > LARGEST_JSON || !json_check(json)) /* which also bounds its depth */
		return;
	char *text = str_dup(json);
	replace_bad_escapes(text);
	yajl_val root = yajl_tree_parse(text, NULL, 0);
	read_things(reader, root, NULL);
	yajl_tree_free(root);
	free(text);
}

static void read_element(MetadataReader *reader, uint32_t index)
{
	const Dom *dom = reader->dom;
	const DomNode *node = &dom->nodes.at[index];
	read_attribute(reader, index, "itemprop", dom_attribute(dom, node, S("itemprop")));
	if (node->element == EL_META) {
		read_attribute(reader, index, "name", dom_attribute(dom, node, S("name")));
		read_attribute(reader, index, "name", dom_attribute(dom, node, S("property")));
		read_attribute(reader, index, "http-equiv",
			       dom_attribute(dom, node, S("http-equiv")));
	} else if (node->element == EL_A) {
		read_attribute(reader, index, "rel", dom_attribute(dom, node, S("rel")));
	} else if (node->element == EL_SCRIPT && node->end > index + 1 && node[1].is_text &&
		   str_case_starts(dom_attribute(dom, node, S("type")), S("application/ld+json"))) {
		Buf source = {0}, json = {0};
		dom_add_text(&source, dom, node + 1);
		text_collapse(&json, buf_str(&source)); /* many have line breaks within strings */
		read_json(reader, buf_str(&json));
		buf_free(&source);
		buf_free(&json);
	} else if (node->element == EL_HTML && !reader->lang.n) {
		reader->lang = dom_attribute(dom, node, S("lang"));
		if (!reader->lang.n)
			reader->lang = dom_attribute(dom, node, S("xml:lang"));
	}
}

void metadata_read(Buf values[METADATA_COUNT], const Dom *dom, Str headers)
{
	MetadataReader reader = {.dom = dom, .values = values};
	for (uint32_t i = 0; i < dom->nodes.n; i++)
		if (!dom->nodes.at[i].is_text && dom->nodes.at[i].size)
			read_element(&reader, i);
	Str language = reader.lang;
	Buf *found = &values[METADATA_LANGUAGE];
	if (str_trim(language).n ||
	    (!found->n && headers_next(&headers, S("Content-Language"), &language))) {
		found->n = 0;
		text_collapse(found, html_value(str_trim(language), &reader.text));
	}
	buf_free(&reader.text);
}
