#include "select/query.h"

#include "base/error.h"
#include "base/utf8.h"
#include "select/css.h"
#include "select/selector.h"
#include "select/xpath_split.h"
#include "select/xpath_strings.h"

#include <libxml/xpathInternals.h>

enum { STEP_LIMIT = 100000000 };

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
		return "the selectors took too many steps";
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

xmlXPathContext *query_context(xmlDoc *tree, Str url, Str args)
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

xmlXPathObject *query_run(const Query *query, xmlXPathContext *context, xmlNode *node)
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
	if (str_eq(text, S(".")) || str_starts(text, S("./")) || str_starts(text, S("..")) ||
	    strchr("/($", text.p[0]))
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
static bool compile_xpath(Query *query, Buf *xpath, bool by_user)
{
	xmlDoc *empty = xmlNewDoc(NULL);
	xmlXPathContext *context = query_context(empty, S(""), S(""));
	xmlXPathCompExpr *as_written = xmlXPathCtxtCompile(context, BAD_CAST buf_cstr(xpath));
	bool ok = (as_written || fail("%s", explain(context->lastError.code))) &&
		  (!by_user || check_names(context, buf_str(xpath))) &&
		  (xpath_split(&query->parts, buf_str(xpath), &query->absolute) ||
		   fail("the selector has too many steps"));
	xmlXPathFreeCompExpr(as_written);
	xmlXPathObject *result = ok ? query_run(query, context, (xmlNode *)empty) : NULL;
	ok = result != NULL;
	xmlXPathFreeObject(result);
	xmlXPathFreeContext(context);
	xmlFreeDoc(empty);
	return ok;
}

bool query_compile(Query *query, Str text)
{
	*query = (Query){0};
	text = str_trim(text);
	if (!text.n || !utf8_valid(text))
		return fail("the selector is %s", text.n ? "not UTF-8" : "missing");
	Buf xpath = {0};
	if (is_xpath(text))
		buf_add(&xpath, text);
	bool ok = (xpath.n || selector_translate(&xpath, text)) &&
		  compile_xpath(query, &xpath, is_xpath(text));
	buf_free(&xpath);
	return ok;
}

void query_free(Query *query)
{
	for (size_t i = 0; i < query->parts.n; i++)
		xmlXPathFreeCompExpr(query->parts.at[i].compiled);
	free(query->parts.at);
}
