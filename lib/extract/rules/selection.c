#include "extract/rules/selection.h"

#include "base/error.h"
#include "base/json.h"
#include "extract/rules/json_path.h"
#include "html/tree.h"
#include "select/xpath_strings.h"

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
	       (rule->kind == OPT_FIRST_FIELD || rule->kind == OPT_DETAIL || rule->path.n);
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

static Str value_of(Selection *selection, const Rule *rule, const xmlNode *node)
{
	NodeReader *reader = &selection->reader;
	if (gives_links(rule))
		return node_link(reader, node, document_is_html(&selection->page->document));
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
		if (*text)
			add_value(selection, rule, str_of(text));
		free(text);
	}
	const xmlNodeSet *nodes = result ? result->nodesetval : NULL;
	for (int i = 0; nodes && i < nodes->nodeNr && !page->fault && !has_enough(rule); i++) {
		add_value(selection, rule, value_of(selection, rule, nodes->nodeTab[i]));
		if (selection->reader.work > READING_LIMIT)
			page_fail(page, "selector-limit", "the selectors matched too much text");
	}
	xmlXPathFreeObject(result);
}
