#include "text/declared.h"

#include "base/json.h"
#include "record/record.h"
#include "text/plain.h"
#include "text/spacing.h"
#include "url/url.h"

#include <yajl/yajl_tree.h>

/* Where a value may be declared. Of two for one value, the earlier here wins. */
static const struct {
	Declared value;
	const char *attribute, *name; /* JSON-LD has no attribute */
} sources[] = {
	{DECLARED_AUTHOR, NULL, "author"},
	{DECLARED_AUTHOR, "name", "author"},
	{DECLARED_AUTHOR, "name", "citation_author"},
	{DECLARED_AUTHOR, "name", "dc.creator"},
	{DECLARED_AUTHOR, "name", "dcterms.creator"},
	{DECLARED_AUTHOR, "name", "article:author"},
	{DECLARED_AUTHOR, "itemprop", "author"},
	{DECLARED_AUTHOR, "rel", "author"},
	{DECLARED_PUBLISHED, "name", "article:published_time"},
	{DECLARED_PUBLISHED, NULL, "datePublished"},
	{DECLARED_PUBLISHED, "itemprop", "datePublished"},
	{DECLARED_PUBLISHED, "name", "citation_publication_date"},
	{DECLARED_PUBLISHED, "name", "dcterms.issued"},
	{DECLARED_PUBLISHED, "name", "dc.date.issued"},
	{DECLARED_PUBLISHED, "name", "dc.date"},
	{DECLARED_PUBLISHED, "name", "date"},
	{DECLARED_LANGUAGE, "http-equiv", "content-language"},
	{DECLARED_LANGUAGE, "name", "dc.language"},
	{DECLARED_LANGUAGE, NULL, "inLanguage"},
	{DECLARED_LANGUAGE, "name", "og:locale"},
	{DECLARED_DESCRIPTION, "name", "description"},
	{DECLARED_DESCRIPTION, "name", "og:description"},
	{DECLARED_DESCRIPTION, "name", "twitter:description"},
	{DECLARED_DESCRIPTION, "name", "dc.description"},
	{DECLARED_DESCRIPTION, NULL, "description"},
};

/* An element that holds more nodes than this is a box about the value, not the value. */
enum { LARGEST_VALUE = 64 };
/* Bounds on the search through JSON-LD. */
enum { LARGEST_JSON = 1 << 20, MOST_AUTHORS = 100, MOST_THINGS = 100 };

typedef struct {
	const Outline *outline;
	Buf *values;
	size_t source_of[DECLARED_COUNT]; /* of each value that is not empty */
	Str lang;                         /* of the html element, which wins over all of those */
	Buf text;
} DeclaredReader;

static bool is_wanted(const DeclaredReader *reader, size_t source)
{
	Declared value = sources[source].value;
	return !reader->values[value].n || source < reader->source_of[value];
}

static void offer(DeclaredReader *reader, size_t source, Str text)
{
	Declared value = sources[source].value;
	text = str_trim(text);
	if (!text.n ||
	    (value == DECLARED_AUTHOR && str_case_starts(url_scheme_of(text), S("http"))))
		return;
	reader->values[value].n = 0;
	text_collapse(&reader->values[value], text);
	reader->source_of[value] = source;
}

/* Microdata, HTML Standard 5.2.4: the value is an attribute, the name of an item, or the text. */
static Str value_of_element(DeclaredReader *reader, uint32_t index)
{
	const Outline *outline = reader->outline;
	const OutlineNode *nodes = outline->nodes.at;
	if (nodes[index].end - index > LARGEST_VALUE)
		return S("");
	for (uint32_t i = nodes[index].end; --i > index;)
		if (str_eq(outline_attribute(outline, &nodes[i], S("itemprop")), S("name")))
			return value_of_element(reader, i);
	Str source = outline_attribute(outline, &nodes[index], S("content"));
	if (!source.p)
		source = outline_attribute(outline, &nodes[index], S("datetime"));
	if (source.p)
		return html_value(source, &reader->text);
	reader->text.n = 0;
	plain_write(&reader->text, outline, index);
	return buf_str(&reader->text);
}

static void read_attribute(DeclaredReader *reader, uint32_t index, const char *attribute, Str name)
{
	for (size_t i = 0; name.n && i < COUNT(sources); i++)
		if (ascii_lower(name.p[0]) == sources[i].name[0] && sources[i].attribute &&
		    strcmp(sources[i].attribute, attribute) == 0 &&
		    str_case_eq(name, str_of(sources[i].name)) && is_wanted(reader, i))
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

static void offer_json(DeclaredReader *reader, size_t source, yajl_val value, yajl_val graph)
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
static void read_things(DeclaredReader *reader, yajl_val thing, yajl_val graph)
{
	for (size_t i = 0; YAJL_IS_ARRAY(thing) && i < MIN(thing->u.array.len, MOST_THINGS); i++)
		read_things(reader, thing->u.array.values[i], graph ? graph : thing);
	if (!YAJL_IS_OBJECT(thing) ||
	    str_listed(S("WebSite Organization Person ImageObject Comment Review"), ' ',
		       string_of(member(thing, "@type"))))
		return;
	for (size_t i = 0; i < COUNT(sources); i++)
		if (!sources[i].attribute && is_wanted(reader, i))
			offer_json(reader, i, member(thing, sources[i].name), graph);
	read_things(reader, member(thing, "@graph"), NULL);
	read_things(reader, member(thing, "mainEntity"), graph);
}

static void read_json(DeclaredReader *reader, Str json)
{
	/* Most of the JSON-LD on the web is lists of products and the like, not worth parsing. */
	bool useful = false;
	for (size_t i = 0; i < COUNT(sources) && !useful; i++)
		useful = !sources[i].attribute && is_wanted(reader, i) &&
			 (sources[i].value != DECLARED_LANGUAGE || !reader->lang.n) &&
			 str_contains(json, str_of(sources[i].name));
	if (!useful || json.n > LARGEST_JSON || !json_check(json)) /* which also bounds its depth */
		return;
	char *text = str_dup(json);
	yajl_val root = yajl_tree_parse(text, NULL, 0);
	read_things(reader, root, NULL);
	yajl_tree_free(root);
	free(text);
}

static void read_element(DeclaredReader *reader, uint32_t index)
{
	const Outline *outline = reader->outline;
	const OutlineNode *node = &outline->nodes.at[index];
	read_attribute(reader, index, "itemprop", outline_attribute(outline, node, S("itemprop")));
	if (node->element == EL_META) {
		read_attribute(reader, index, "name", outline_attribute(outline, node, S("name")));
		read_attribute(reader, index, "name",
			       outline_attribute(outline, node, S("property")));
		read_attribute(reader, index, "http-equiv",
			       outline_attribute(outline, node, S("http-equiv")));
	} else if (node->element == EL_A) {
		read_attribute(reader, index, "rel", outline_attribute(outline, node, S("rel")));
	} else if (node->element == EL_SCRIPT && node->end > index + 1 && node[1].is_text) {
		read_json(reader, outline_text(outline, node + 1));
	} else if (node->element == EL_HTML && !reader->lang.n) {
		reader->lang = outline_attribute(outline, node, S("lang"));
		if (!reader->lang.n)
			reader->lang = outline_attribute(outline, node, S("xml:lang"));
	}
}

void declared_read(Buf values[DECLARED_COUNT], const Outline *outline, Str headers)
{
	DeclaredReader reader = {.outline = outline, .values = values};
	for (uint32_t i = 0; i < outline->nodes.n; i++)
		if (!outline->nodes.at[i].is_text && outline->nodes.at[i].size)
			read_element(&reader, i);
	Str language = reader.lang;
	Buf *found = &values[DECLARED_LANGUAGE];
	if (str_trim(language).n ||
	    (!found->n && headers_next(&headers, S("Content-Language"), &language))) {
		found->n = 0;
		text_collapse(found, html_value(str_trim(language), &reader.text));
	}
	buf_free(&reader.text);
}
