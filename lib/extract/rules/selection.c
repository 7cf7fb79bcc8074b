#include "extract/rules/selection.h"

#include "base/error.h"
#include "base/json.h"
#include "declared/page_json.h"
#include "extract/rules/json_path.h"
#include "extract/rules/number.h"
#include "html/parser.h"
#include "http/headers.h"
#include "text/text.h"

/* Nested matches repeat each other's text, so reading it needs a bound of its own. */
enum { READING_LIMIT = 256 << 20 };

bool selection_has_tree(Selection *selection)
{
	Page *page = selection->page;
	if (selection->parsed || !document_is_markup(&page->document))
		return selection->parsed;
	selection->reader.dom = &page->dom;
	selection->parsed = html_parse(&page->dom, &page->document, QUERY_NODE_LIMIT) &&
			    query_page_open(&selection->queries, &page->dom, url_text(&page->url),
					    record_value(&page->record, F_ARGS, &selection->args));
	if (!selection->parsed)
		page_fail(page, "large-tree", "%s", failure());
	return selection->parsed;
}

void selection_free(Selection *selection)
{
	query_page_close(&selection->queries);
	query_result_free(&selection->found);
	node_reader_free(&selection->reader);
	buf_free(&selection->json);
	buf_free(&selection->args);
}

bool selection_can_go_on(Selection *selection)
{
	if (selection->reader.work > READING_LIMIT)
		page_fail(selection->page, "selector-limit", "the selectors matched too much text");
	return !selection->page->fault;
}

void selection_run(Selection *selection, const Rule *rule, Hit from, QueryResult *result)
{
	if (query_run(&rule->query, &selection->queries, from, result))
		return;
	result->hits.n = 0;
	page_fail(selection->page,
		  query_page_is_exhausted(&selection->queries) ? "selector-limit" : "bad-selector",
		  "--%s: %s", option_table[rule->kind].name, failure());
}

static bool gives_links(const Rule *rule)
{
	return rule->kind == OPT_VISIT || rule->kind == OPT_URL_FIELD || rule->kind == OPT_DETAIL;
}

static bool has_enough(const Rule *rule)
{
	return rule->values.ends.n &&
	       (rule->kind == OPT_FIRST_FIELD || rule->kind == OPT_NUMBER_FIELD ||
		rule->kind == OPT_DETAIL || rule->path.n);
}

/* Text that is not JSON is kept as a string, unless a path was to lead into it. */
static Str json_of(Selection *selection, const Rule *rule, Str text)
{
	Buf *json = &selection->json;
	if (!text.n)
		return text;
	if (json_from_page(json, text))
		return rule->path.n ? json_path_find(buf_str(json), rule->path) : buf_str(json);
	selection->page->warning = "--json-field matched text that is not valid JSON";
	json->n = 0;
	if (!rule->path.n)
		json_add_string(json, text);
	return buf_str(json);
}

static void add_value(Selection *selection, Rule *rule, Str value)
{
	Page *page = selection->page;
	if (gives_links(rule)) {
		if (!value.n || !page_resolve(page, value))
			return;
		value = url_text(&page->resolved);
	} else if (rule->kind == OPT_JSON_FIELD && !(value = json_of(selection, rule, value)).n) {
		return;
	}
	buf_add(&rule->values.text, value);
	PUSH(rule->values.ends, rule->values.text.n);
	if (rule->values.text.n > FOUND_LIMIT)
		page_fail(page, "too-much-found", "a field takes more than %d MiB",
			  FOUND_LIMIT >> 20);
}

/* By the nearest lang, or else the response's. The content of a meta element is for machines. */
static char decimal_mark_at(const Selection *selection, Hit hit)
{
	const Dom *dom = &selection->page->dom;
	const DomNode *nodes = dom->nodes.at;
	if (hit.attribute && str_case_eq(hit.attribute->name, S("content")) &&
	    !str_contains(hit.attribute->value, S(",")) &&
	    dom_attribute(dom, &nodes[hit.node], S("itemprop")).n)
		return '.';
	for (uint32_t i = hit.node ? hit.node : dom->nodes.n > 1; i; i = nodes[i].parent) {
		Str language = dom_attribute(dom, &nodes[i], S("xml:lang"));
		if (language.n || (language = dom_attribute(dom, &nodes[i], S("lang"))).n)
			return decimal_mark_of(language);
	}
	return decimal_mark_of(headers_get(selection->page->headers, S("Content-Language")));
}

static Str number_of(Selection *selection, Str text, char decimal_mark)
{
	selection->json.n = 0;
	NumberResult result = number_read(&selection->json, text, decimal_mark);
	if (result == NUMBER_UNCLEAR)
		selection->page->warning =
			"--number-field gave null for a number that it could misread";
	return result == NUMBER_READ ? buf_str(&selection->json) : S("null");
}

static Str markdown_of(Selection *selection, Hit hit)
{
	Page *page = selection->page;
	NodeReader *reader = &selection->reader;
	/* Reading the text counts the work, and is all there is to an attribute. */
	Str text = node_text(reader, hit);
	if (hit.attribute || page->dom.nodes.n == 1)
		return text;
	reader->text.n = 0;
	if (!markdown_of_node(&reader->text, &page->dom, MAX(hit.node, 1), &page->base,
			      str_of(page->document.charset)))
		page_fail(page, "large-tree", "--markdown-field: %s", failure());
	text = buf_str(&reader->text);
	return str_upto(text, text.n - str_ends(text, S("\n")));
}

static Str value_of(Selection *selection, const Rule *rule, Hit hit)
{
	NodeReader *reader = &selection->reader;
	if (gives_links(rule))
		return node_link(reader, hit, document_is_html(&selection->page->document));
	if (rule->kind == OPT_NUMBER_FIELD)
		return number_of(selection, node_number_text(reader, hit),
				 decimal_mark_at(selection, hit));
	if (rule->kind == OPT_MARKDOWN_FIELD)
		return markdown_of(selection, hit);
	if (rule->kind == OPT_HTML_FIELD)
		return node_markup(reader, hit);
	return (rule->kind == OPT_JSON_FIELD ? node_source_text : node_text)(reader, hit);
}

void selection_read(Selection *selection, Rule *rule, Hit from)
{
	Page *page = selection->page;
	/* A field such as //title is the same for every item of the page. */
	if (rule->has_values && rule->query.absolute)
		return;
	rule->has_values = true;
	rule->values.text.n = rule->values.ends.n = 0;
	QueryResult *found = &selection->found;
	selection_run(selection, rule, from, found);
	Str value = buf_str(&found->value);
	if (value.n && rule->kind == OPT_NUMBER_FIELD)
		value = number_of(
			selection, value,
			(char)(found->kind == RESULT_NUMBER
				       ? '.'
				       : decimal_mark_at(selection, (Hit){.node = from.node})));
	if (value.n)
		add_value(selection, rule, value);
	for (size_t i = 0; i < found->hits.n && !page->fault && !has_enough(rule); i++) {
		add_value(selection, rule, value_of(selection, rule, found->hits.at[i]));
		selection_can_go_on(selection);
	}
}
