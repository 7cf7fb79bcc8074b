#include "extract/rules/selection.h"

#include "base/error.h"
#include "base/json.h"
#include "extract/rules/json_path.h"
#include "extract/rules/number.h"
#include "html/tree.h"
#include "http/headers.h"
#include "select/xpath_strings.h"
#include "text/text.h"

/* Nested matches repeat each other's text, so reading it needs a bound of its own. */
enum { READING_LIMIT = 256 << 20 };

bool selection_has_tree(Selection *selection)
{
	Page *page = selection->page;
	if (selection->tree || !document_is_markup(&page->document))
		return selection->tree;
	if (!(selection->tree = tree_build(&page->document))) {
		page_fail(page, "large-tree", "%s", failure());
		return false;
	}
	selection->context = query_context(selection->tree, url_text(&page->url),
					   record_value(&page->record, F_ARGS, &page->scratch));
	return true;
}

void selection_free(Selection *selection)
{
	xmlXPathFreeContext(selection->context);
	xmlFreeDoc(selection->tree);
	buf_free(&selection->reader.text);
	buf_free(&selection->json);
}

bool selection_can_go_on(Selection *selection)
{
	if (selection->reader.work > READING_LIMIT)
		page_fail(selection->page, "selector-limit", "the selectors matched too much text");
	return !selection->page->fault;
}

xmlXPathObject *selection_run(Selection *selection, const Rule *rule, xmlNode *from)
{
	xmlXPathContext *context = selection->context;
	xmlXPathObject *result = query_run(&rule->query, context, from);
	if (!result)
		page_fail(selection->page,
			  context->opCount >= context->opLimit ? "selector-limit" : "bad-selector",
			  "--%s: %s", option_table[rule->kind].name, failure());
	return result;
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

static Str attribute_of(const xmlNode *element, const char *name)
{
	const xmlAttr *attribute =
		element->type == XML_ELEMENT_NODE ? xmlHasProp(element, BAD_CAST name) : NULL;
	return str_of(attribute ? (const char *)attribute->children->content : NULL);
}

/* By the nearest lang, or else the response's. The content of a meta element is for machines. */
static char decimal_mark_at(const Selection *selection, const xmlNode *node)
{
	if (node->type == XML_ATTRIBUTE_NODE && xmlStrEqual(node->name, BAD_CAST "content") &&
	    !xmlStrchr(node->children->content, ',') && attribute_of(node->parent, "itemprop").n)
		return '.';
	for (; node && node->type != XML_NAMESPACE_DECL; node = node->parent) {
		Str language = attribute_of(node, "xml:lang");
		if (language.n || (language = attribute_of(node, "lang")).n)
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

static Str markdown_of(Selection *selection, const xmlNode *node)
{
	Page *page = selection->page;
	NodeReader *reader = &selection->reader;
	/* Reading the text counts the work, and is all there is to an attribute. */
	Str text = node_text(reader, node);
	if (node->type == XML_DOCUMENT_NODE || node->type == XML_HTML_DOCUMENT_NODE)
		node = xmlDocGetRootElement(selection->tree);
	if (!node || (node->type != XML_ELEMENT_NODE && node->type != XML_TEXT_NODE))
		return text;
	reader->text.n = 0;
	if (!markdown_of_node(&reader->text, node, &page->base, str_of(page->document.charset)))
		page_fail(page, "large-tree", "--markdown-field: %s", failure());
	text = buf_str(&reader->text);
	return str_upto(text, text.n - str_ends(text, S("\n")));
}

static Str value_of(Selection *selection, const Rule *rule, const xmlNode *node)
{
	NodeReader *reader = &selection->reader;
	if (gives_links(rule))
		return node_link(reader, node, document_is_html(&selection->page->document));
	if (rule->kind == OPT_NUMBER_FIELD)
		return number_of(selection, node_number_text(reader, node),
				 decimal_mark_at(selection, node));
	if (rule->kind == OPT_MARKDOWN_FIELD)
		return markdown_of(selection, node);
	if (rule->kind == OPT_HTML_FIELD)
		return node_markup(reader, node);
	return (rule->kind == OPT_JSON_FIELD ? node_source_text : node_text)(reader, node);
}

void selection_read(Selection *selection, Rule *rule, xmlNode *from)
{
	Page *page = selection->page;
	/* A field such as //title is the same for every item of the page. */
	if (rule->has_values && rule->query.absolute)
		return;
	rule->has_values = true;
	rule->values.text.n = rule->values.ends.n = 0;
	xmlXPathObject *result = selection_run(selection, rule, from);
	if (result && result->type != XPATH_NODESET) {
		char *text = xpath_string(result);
		Str value = str_of(text);
		if (value.n && rule->kind == OPT_NUMBER_FIELD) {
			const xmlNode *root = xmlDocGetRootElement(selection->tree);
			char mark = decimal_mark_at(
				selection, from->type == XML_ELEMENT_NODE || !root ? from : root);
			value = number_of(selection, value,
					  (char)(result->type == XPATH_NUMBER ? '.' : mark));
		}
		if (value.n)
			add_value(selection, rule, value);
		free(text);
	}
	const xmlNodeSet *nodes = result ? result->nodesetval : NULL;
	for (int i = 0; nodes && i < nodes->nodeNr && !page->fault && !has_enough(rule); i++) {
		add_value(selection, rule, value_of(selection, rule, nodes->nodeTab[i]));
		selection_can_go_on(selection);
	}
	xmlXPathFreeObject(result);
}
