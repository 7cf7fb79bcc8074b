#include "extract/rules/selection.h"

#include "base/error.h"
#include "base/json.h"
#include "declared/page_json.h"
#include "extract/rules/json_path.h"
#include "extract/rules/number.h"
#include "html/looks.h"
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
	selection->page->warning = rule->kind == OPT_JSON_FIELD
					   ? "--json-field matched text that is not valid JSON"
					   : "--number-field matched text that is not valid JSON";
	json->n = 0;
	if (!rule->path.n)
		json_add_string(json, text);
	return buf_str(json);
}

/* By the nearest lang, or else the response's. The content of a meta element is for machines. */
static char decimal_mark_at(const Selection *selection, Hit hit)
{
	const Dom *dom = &selection->page->dom;
	const DomNode *nodes = dom->nodes.at;
	if (hit.attribute && str_case_eq(hit.attribute->name, S("content")) &&
	    !str_contains(hit.attribute->value, S(",")) &&
	    (nodes[hit.node].element == EL_META ||
	     dom_attribute(dom, &nodes[hit.node], S("itemprop")).n))
		return '.';
	for (uint32_t i = hit.node ? hit.node : dom->nodes.n > 1; i; i = nodes[i].parent) {
		Str language = dom_attribute(dom, &nodes[i], S("xml:lang"));
		if (language.n || (language = dom_attribute(dom, &nodes[i], S("lang"))).n)
			return decimal_mark_of(language);
	}
	return decimal_mark_of(headers_get(selection->page->headers, S("Content-Language")));
}

static void add_number(Page *page, Buf *out, Str text, char decimal_mark)
{
	NumberResult result = number_read(out, text, decimal_mark);
	if (result == NUMBER_UNCLEAR)
		page->warning = "--number-field gave null for a number that it could misread";
	buf_add(out, result == NUMBER_READ ? S("") : S("null"));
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

static Str text_of(Selection *selection, const Rule *rule, Hit hit)
{
	NodeReader *reader = &selection->reader;
	if (option_gives_links(rule->kind))
		return node_link(reader, hit, document_is_html(&selection->page->document));
	if (rule->kind == OPT_JSON_FIELD || rule->path.n)
		return node_source_text(reader, hit);
	if (rule->kind == OPT_NUMBER_FIELD)
		return node_number_text(reader, hit);
	if (rule->kind == OPT_MARKDOWN_FIELD)
		return markdown_of(selection, hit);
	return (rule->kind == OPT_HTML_FIELD ? node_markup : node_text)(reader, hit);
}

/* Makes a value of a text: it is resolved, cut, and read as JSON or a number, as the rule asks. */
static void add_value(Selection *selection, Rule *rule, Str text, char decimal_mark)
{
	Page *page = selection->page;
	if (option_gives_links(rule->kind)) {
		if (!text.n || !page_resolve(page, text))
			return;
		text = url_text(&page->resolved);
	}
	if (rule->regex.pattern.code && !(text = regex_cut(&rule->regex, page, text)).p)
		return;
	if ((rule->kind == OPT_JSON_FIELD || rule->path.n) &&
	    !(text = json_of(selection, rule, text)).n)
		return;
	if (rule->path.n && !str_contains(text, S(",")))
		decimal_mark = '.';
	if (rule->kind == OPT_NUMBER_FIELD)
		add_number(page, &rule->values.text, text, decimal_mark);
	else
		buf_add(&rule->values.text, text);
	PUSH(rule->values.ends, rule->values.text.n);
	if (rule->values.text.n > FOUND_LIMIT)
		page_fail(page, "too-much-found", "a field takes more than %d MiB",
			  FOUND_LIMIT >> 20);
}

bool selection_is_struck(Selection *selection, uint32_t node)
{
	const Dom *dom = &selection->page->dom;
	for (; node && !looks_former(dom, &dom->nodes.at[node]); node = dom->nodes.at[node].parent)
		selection->reader.work += NODE_COST;
	return node;
}

/* A number that is struck out does not count if the selector matches one that is not. */
static size_t first_to_read(Selection *selection, const Rule *rule, const Hits *hits)
{
	if (rule->kind != OPT_NUMBER_FIELD || hits->n < 2 ||
	    !selection_is_struck(selection, hits->at[0].node))
		return 0;
	for (size_t i = 1; i < hits->n && selection_can_go_on(selection); i++)
		if (!selection_is_struck(selection, hits->at[i].node) &&
		    number_is_in(node_text(&selection->reader, hits->at[i])))
			return i;
	return 0;
}

void selection_read(Selection *selection, Rule *rule, Hit from)
{
	/* A field such as //title is the same for every item of the page. */
	if (rule->has_values && rule->query.absolute)
		return;
	if (!rule->has_values && rule->regex.pattern.code)
		regex_start(&rule->regex);
	rule->has_values = true;
	rule->values.text.n = rule->values.ends.n = 0;
	QueryResult *found = &selection->found;
	selection_run(selection, rule, from, found);
	if (found->value.n)
		add_value(selection, rule, buf_str(&found->value),
			  (char)(found->kind == RESULT_NUMBER
					 ? '.'
					 : decimal_mark_at(selection, (Hit){.node = from.node})));
	for (size_t i = first_to_read(selection, rule, &found->hits);
	     i < found->hits.n && !has_enough(rule) && selection_can_go_on(selection); i++) {
		Hit hit = found->hits.at[i];
		add_value(selection, rule, text_of(selection, rule, hit),
			  (char)(rule->kind == OPT_NUMBER_FIELD ? decimal_mark_at(selection, hit)
								: 0));
	}
	selection_can_go_on(selection);
}
