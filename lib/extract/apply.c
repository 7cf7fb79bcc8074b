/* Running the rules on a page. */
#include "base/error.h"
#include "extract/rules.h"
#include "html/tree.h"
#include "text/text.h"

/* Nested matches repeat each other's text, so reading it needs a bound of its own. */
enum { READING_LIMIT = 256 << 20, NODE_COST = 8 };

typedef struct {
	Page *page;
	xmlDoc *tree;
	xmlXPathContext *context;
	Buf value;
	size_t reading;
} Matching;

/* Appends the text within a node as a reader sees it, on one line unless it is preformatted. */
static void add_text(Matching *matching, const xmlNode *parent, bool verbatim)
{
	Buf *out = &matching->value;
	for (const xmlNode *node = parent->children; node; node = node->next) {
		Element element = node_element(node);
		bool apart = element_is(element, OWN_LINE | TABLE_PART);
		matching->reading += NODE_COST;
		if (node->type == XML_TEXT_NODE) {
			Str text = str_of((const char *)node->content);
			matching->reading += text.n;
			(verbatim ? buf_add : text_collapse)(out, text);
		} else if (verbatim && element == EL_BR) {
			buf_addc(out, '\n');
		} else if (element != EL_SCRIPT && element != EL_STYLE && element != EL_TEMPLATE) {
			text_collapse(out, apart ? S(" ") : S(""));
			add_text(matching, node, verbatim || element_is(element, PRESERVES));
			text_collapse(out, apart ? S(" ") : S(""));
		}
	}
}

static Str text_of(Matching *matching, const xmlNode *node)
{
	Buf *out = &matching->value;
	out->n = 0;
	if (node->type == XML_NAMESPACE_DECL)
		return S("");
	if (node->type == XML_TEXT_NODE)
		text_collapse(out, str_of((const char *)node->content));
	else
		add_text(matching, node,
			 node->type == XML_ATTRIBUTE_NODE ||
				 element_is(node_element(node), PRESERVES) ||
				 node_element(node) == EL_SCRIPT || node_element(node) == EL_STYLE);
	if (matching->reading > READING_LIMIT)
		page_fail(matching->page, "selector-limit", "the selectors matched too much text");
	return str_trim(buf_str(out));
}

/* An element's link is its href or src. Only in XML, as in <loc>, may it be its text. */
static Str link_of(Matching *matching, const xmlNode *node)
{
	if (node->type != XML_ELEMENT_NODE)
		return text_of(matching, node);
	xmlAttr *link = xmlHasProp(node, BAD_CAST "href");
	link = link ? link : xmlHasProp(node, BAD_CAST "src");
	if (!link && document_is_html(&matching->page->document))
		return S("");
	return text_of(matching, link ? (const xmlNode *)link : node);
}

static xmlXPathObject *run(Matching *matching, const Rule *rule, xmlNode *node)
{
	xmlXPathObject *result = query_run(&rule->query, matching->context, node);
	if (!result)
		page_fail(matching->page,
			  matching->context->opCount >= matching->context->opLimit
				  ? "selector-limit"
				  : "bad-selector",
			  "--%s: %s", option_table[rule->kind].name, failure());
	return result;
}

/* Returns whether the value was of any use. */
static bool add_value(Page *page, const Rule *rule, Str value)
{
	if (rule->kind == OPT_FIELD)
		page_field(page, rule->name, value);
	else if (!value.n || !page_resolve(page, value))
		return false;
	else if (rule->kind == OPT_URL_FIELD)
		page_field(page, rule->name, url_text(&page->resolved));
	else
		page_link(page, &(Link){.url = value, .handler = rule->name, .rel = "selector"});
	return true;
}

/* Adds the links or the field's values that a rule finds from a node. Returns whether it did. */
static bool add_values(Matching *matching, const Rule *rule, xmlNode *from)
{
	Page *page = matching->page;
	xmlXPathObject *result = run(matching, rule, from);
	bool any = false;
	if (result && result->type != XPATH_NODESET) {
		xmlChar *text = xmlXPathCastToString(result);
		any = *text && add_value(page, rule, str_of((const char *)text));
		xmlFree(text);
	}
	const xmlNodeSet *nodes = result ? result->nodesetval : NULL;
	for (int i = 0; nodes && i < nodes->nodeNr && !page->fault; i++)
		any |= add_value(
			page, rule,
			(rule->kind == OPT_FIELD ? text_of : link_of)(matching, nodes->nodeTab[i]));
	xmlXPathFreeObject(result);
	return any;
}

static bool is_field(const Rule *rule)
{
	return rule->kind == OPT_FIELD || rule->kind == OPT_URL_FIELD;
}

/* A field that finds nothing is empty, which keeps columns in order. An item of only such goes. */
static void add_item(Matching *matching, const Rule *item, const Rule *end, xmlNode *node)
{
	Page *page = matching->page;
	size_t start = page->found.n;
	bool any = false;
	page_item(page, item->name, S(""));
	for (const Rule *field = item + 1; field < end && is_field(field); field++) {
		if (add_values(matching, field, node))
			any = true;
		else
			page_field(page, field->name, S(""));
	}
	page_item_end(page);
	if (!any)
		page->found.n = start;
}

static void add_items(Matching *matching, const Rule *item, const Rule *end)
{
	xmlXPathObject *result = run(matching, item, (xmlNode *)matching->tree);
	if (result && result->type != XPATH_NODESET)
		page_fail(matching->page, "bad-selector", "--item: its XPath gives no nodes");
	const xmlNodeSet *nodes = result ? result->nodesetval : NULL;
	for (int i = 0; nodes && i < nodes->nodeNr && !matching->page->fault; i++)
		add_item(matching, item, end, nodes->nodeTab[i]);
	xmlXPathFreeObject(result);
}

/* Builds the tree when it is first needed. False if the page has none. */
static bool has_tree(Matching *matching)
{
	Page *page = matching->page;
	if (matching->tree || !document_is_markup(&page->document))
		return matching->tree;
	if (!(matching->tree = tree_build(&page->document))) {
		page_fail(page, "large-tree", "%s", failure());
		return false;
	}
	matching->context = query_context(matching->tree, url_text(&page->url),
					  record_value(&page->record, F_ARGS, &page->scratch));
	return true;
}

void rules_apply(Rules *rules, Page *page, Str handler)
{
	Matching matching = {.page = page};
	for (size_t i = 0; i < rules->n && !page->fault; i++) {
		Rule *rule = &rules->at[i];
		if (!str_eq(rule->handler, handler))
			continue;
		if (rule->kind == OPT_REGEX)
			regex_apply(&rule->regex, page, rule->name);
		else if (rule->kind == OPT_VISIT && has_tree(&matching))
			add_values(&matching, rule, (xmlNode *)matching.tree);
		else if (rule->kind == OPT_ITEM && has_tree(&matching))
			add_items(&matching, rule, rules->at + rules->n);
	}
	xmlXPathFreeContext(matching.context);
	xmlFreeDoc(matching.tree);
	buf_free(&matching.value);
}
