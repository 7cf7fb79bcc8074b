#include "select/query.h"

#include "base/error.h"
#include "base/utf8.h"
#include "html/tree.h"
#include "select/css.h"
#include "select/xpath_split.h"
#include "select/xpath_strings.h"

#include <libxml/xpathInternals.h>

#define TOO_MANY_STEPS "the selectors took too many steps"

/* libxml2 gives a handler of its XPath errors only their codes. */
static const char *explain(int code)
{
	switch (code) {
	case XML_XPATH_UNKNOWN_FUNC_ERROR:
		return "it calls a function that XPath 1.0 lacks";
	case XML_XPATH_UNDEF_VARIABLE_ERROR:
		return "the only variables are $url and $args";
	case XML_XPATH_UNDEF_PREFIX_ERROR:
		return "there are no namespaces; match a prefixed name as *[name()='a:b']";
	case XML_XPATH_INVALID_ARITY:
		return "a function has the wrong number of arguments";
	case XML_XPATH_INVALID_TYPE:
	case XML_XPATH_INVALID_OPERAND:
		return "a value has the wrong type";
	case XML_XPATH_EXPRESSION_OK + XPATH_OP_LIMIT_EXCEEDED:
		return TOO_MANY_STEPS;
	default:
		return "it is not valid XPath 1.0";
	}
}

static void ignore_message(void *context, const char *format, ...)
{
	(void)context, (void)format;
}

static void set_variable(xmlXPathContext *context, const char *name, Str value)
{
	xmlXPathRegisterVariable(context, BAD_CAST name,
				 xmlXPathWrapString(BAD_CAST str_dup(value)));
}

static xmlXPathContext *new_context(xmlDoc *tree, Str url, Str args)
{
	xmlSetGenericErrorFunc(NULL, ignore_message);
	xmlXPathContext *context = xmlXPathNewContext(tree);
	context->opLimit = STEP_LIMIT;
	context->flags = XML_XPATH_CHECKNS;
	xmlXPathContextSetCache(context, 1, -1, 0);
	xpath_add_functions(context);
	xpath_correct_functions(context);
	set_variable(context, "url", url);
	set_variable(context, "args", args);
	return context;
}

static xmlXPathObject *evaluate(const Query *query, xmlXPathContext *context, xmlNode *node)
{
	context->node = node;
	context->contextSize = context->proximityPosition = 1;
	context->userData = (void *)&query->parts;
	xmlXPathObject *result =
		xmlXPathCompiledEval(query->parts.at[query->parts.n - 1].compiled, context);
	if (!result)
		failure_set("%s", explain(context->lastError.code));
	return result;
}

/* What starts so cannot be CSS. */
static bool is_xpath(Str text)
{
	if (str_starts(text, S("./")) || str_starts(text, S("..")) || strchr("/($", text.p[0]))
		return true;
	size_t n = 0;
	while (n < text.n && (ascii_letter(text.p[n]) || text.p[n] == '-'))
		n++;
	Str name = str_upto(text, n), rest = str_from(text, n);
	return str_starts(rest, S("(")) ||
	       (str_starts(rest, S("::")) &&
		str_listed(
			S("ancestor ancestor-or-self attribute child descendant descendant-or-self following following-sibling parent preceding preceding-sibling self"),
			' ', name));
}

/* libxml2 looks a name up only when it comes to it, which might be a thousand pages later. */
static bool check_names(xmlXPathContext *context, Str rest)
{
	Buf name = {0};
	bool ok = true;
	while (ok && rest.n) {
		char first = rest.p[0];
		if (!ascii_letter(first))
			rest = str_from(rest, 1);
		if (first == '"' || first == '\'')
			str_cut(&rest, first);
		if (first != '$' && !ascii_letter(first))
			continue;
		css_name(&rest, &name);
		Str word = str_of(buf_cstr(&name));
		css_skip_spaces(&rest);
		if (first == '$')
			ok = str_listed(S("url args"), ' ', word) ||
			     fail("%s", explain(XML_XPATH_UNDEF_VARIABLE_ERROR));
		else if (str_starts(rest, S("(")))
			ok = (xmlXPathFunctionLookup(context, BAD_CAST name.p) &&
			      !str_starts(word, S("swim-"))) ||
			     str_listed(
				     S("and or div mod node text comment processing-instruction"),
				     ' ', word) ||
			     fail("XPath 1.0 has no function %s()", name.p);
	}
	buf_free(&name);
	return ok;
}

/* A run on an empty tree shows more faults than compiling does. */
static bool compile_xpath(Query *query, Str text)
{
	char *xpath = str_dup(text);
	xmlDoc *empty = xmlNewDoc(NULL);
	xmlXPathContext *context = new_context(empty, S(""), S(""));
	xmlXPathCompExpr *as_written = xmlXPathCtxtCompile(context, BAD_CAST xpath);
	bool ok = (as_written || fail("%s", explain(context->lastError.code))) &&
		  check_names(context, text) &&
		  (xpath_split(&query->parts, text, &query->absolute) ||
		   fail("the selector has too many steps"));
	xmlXPathFreeCompExpr(as_written);
	xmlXPathObject *result = ok ? evaluate(query, context, (xmlNode *)empty) : NULL;
	ok = result != NULL;
	xmlXPathFreeObject(result);
	xmlXPathFreeContext(context);
	xmlFreeDoc(empty);
	free(xpath);
	return ok;
}

bool query_compile(Query *query, Str text)
{
	*query = (Query){0};
	text = str_trim(text);
	if (!text.n || !utf8_valid(text))
		return fail("the selector is %s", text.n ? "not UTF-8" : "missing");
	return str_eq(text, S(".")) ||
	       (is_xpath(text) ? compile_xpath(query, text) : css_parse(&query->css, text));
}

void query_free(Query *query)
{
	for (size_t i = 0; i < query->parts.n; i++)
		xmlXPathFreeCompExpr(query->parts.at[i].compiled);
	free(query->parts.at);
	css_free(&query->css);
}

bool query_page_open(QueryPage *page, const Dom *dom, Str url, Str args)
{
	*page = (QueryPage){.matcher.dom = dom, .url = url, .args = args};
	for (size_t i = 1; i < dom->nodes.n; i++)
		if (dom->nodes.at[i].size > ATTRIBUTE_LIMIT && !dom->nodes.at[i].is_text)
			return fail("an element has more than %d attributes", ATTRIBUTE_LIMIT);
	return true;
}

void query_page_close(QueryPage *page)
{
	xmlDoc *tree = page->context ? page->context->doc : NULL;
	xmlXPathFreeContext(page->context);
	tree_free(tree);
	matcher_free(&page->matcher);
}

bool query_page_is_exhausted(const QueryPage *page)
{
	return page->matcher.work > STEP_LIMIT ||
	       (page->context && page->context->opCount >= STEP_LIMIT);
}

static bool run_xpath(const Query *query, QueryPage *page, Hit from, QueryResult *result)
{
	const Dom *dom = page->matcher.dom;
	if (!page->context)
		page->context = new_context(tree_from_dom(dom), page->url, page->args);
	xmlXPathObject *value = evaluate(query, page->context, tree_node(page->context->doc, from));
	if (!value)
		return false;
	if (value->type != XPATH_NODESET) {
		char *text = xpath_string(value);
		result->kind = value->type == XPATH_NUMBER ? RESULT_NUMBER : RESULT_TEXT;
		buf_add(&result->value, str_of(text));
		free(text);
	}
	for (int i = 0; i < xmlXPathNodeSetGetLength(value->nodesetval); i++)
		if (value->nodesetval->nodeTab[i]->type != XML_NAMESPACE_DECL)
			PUSH(result->hits, node_hit(value->nodesetval->nodeTab[i]));
	xmlXPathFreeObject(value);
	return true;
}

bool query_run(const Query *query, QueryPage *page, Hit from, QueryResult *result)
{
	const Css *css = &query->css;
	result->kind = RESULT_NODES;
	result->hits.n = result->value.n = 0;
	if (query->parts.n)
		return run_xpath(query, page, from, result);
	if (!css->elements.steps.n && !css->attribute.n)
		PUSH(result->hits, from);
	else if (!from.attribute)
		matcher_find(&page->matcher, css, from.node, &result->hits);
	return page->matcher.work <= STEP_LIMIT || fail(TOO_MANY_STEPS);
}

void query_result_free(QueryResult *result)
{
	free(result->hits.at);
	buf_free(&result->value);
}
