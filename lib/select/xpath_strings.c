#include "select/xpath_strings.h"

#include "base/buf.h"

#include <float.h>
#include <libxml/xpathInternals.h>
#include <limits.h>
#include <math.h>

char *xpath_string(xmlXPathObject *value)
{
	double number = value->floatval;
	if (value->type != XPATH_NUMBER || !isnormal(number))
		return (char *)xmlXPathCastToString(value);
	/* Digits past those that a double is sure of would show 0.1 + 0.2 as 0.30000000000000004.
	 */
	int decimals = MAX(DBL_DIG - 1 - (int)floor(log10(fabs(number))), 0);
	Buf text = {0};
	buf_printf(&text, "%.*f", decimals, number);
	while (decimals && text.p[text.n - 1] == '0')
		text.n--;
	text.n -= text.p[text.n - 1] == '.';
	return buf_cstr(&text);
}

static const struct {
	const char *name;
	xmlXPathFunction function;
	int strings; /* how many of its first arguments are */
} functions[] = {
	{"swim-string", xmlXPathStringFunction, 1},
	{"swim-concat", xmlXPathConcatFunction, INT_MAX},
	{"swim-starts-with", xmlXPathStartsWithFunction, 2},
	{"swim-contains", xmlXPathContainsFunction, 2},
	{"swim-substring-before", xmlXPathSubstringBeforeFunction, 2},
	{"swim-substring-after", xmlXPathSubstringAfterFunction, 2},
	{"swim-substring", xmlXPathSubstringFunction, 1},
	{"swim-string-length", xmlXPathStringLengthFunction, 1},
	{"swim-normalize-space", xmlXPathNormalizeFunction, 1},
	{"swim-translate", xmlXPathTranslateFunction, 3},
};

static void call_with_strings(xmlXPathParserContext *call, int count)
{
	size_t which = 0;
	while (strcmp(functions[which].name, (const char *)call->context->function) != 0)
		which++;
	for (int i = 0; i < MIN(count, functions[which].strings); i++) {
		xmlXPathObject *argument = call->valueTab[call->valueNr - count + i];
		if (argument->type == XPATH_NUMBER) {
			argument->stringval = BAD_CAST xpath_string(argument);
			argument->type = XPATH_STRING;
		}
	}
	functions[which].function(call, count);
}

/* HTML Standard, 3.2.6.2: the nearest xml:lang or lang counts. */
static Str language_of(const xmlNode *node)
{
	for (; node && node->type != XML_NAMESPACE_DECL; node = node->parent) {
		const xmlAttr *language = xmlHasProp(node, BAD_CAST "xml:lang");
		if (language || (language = xmlHasProp(node, BAD_CAST "lang")))
			return str_of((const char *)language->children->content);
	}
	return (Str){0};
}

static void call_lang(xmlXPathParserContext *call, int count)
{
	if (count != 1) {
		xmlXPathErr(call, XPATH_INVALID_ARITY);
		return;
	}
	xmlChar *argument = xmlXPathPopString(call);
	Str wanted = str_of((const char *)argument), language = language_of(call->context->node);
	xmlXPathReturnBoolean(call,
			      language.p && str_case_starts(language, wanted) &&
				      (language.n == wanted.n || language.p[wanted.n] == '-'));
	xmlFree(argument);
}

bool xpath_is_corrected(Str name)
{
	for (size_t i = 0; i < COUNT(functions); i++)
		if (str_eq(name, str_of(functions[i].name + strlen("swim-"))))
			return true;
	return str_eq(name, S("lang"));
}

void xpath_correct_functions(xmlXPathContext *context)
{
	for (size_t i = 0; i < COUNT(functions); i++)
		xmlXPathRegisterFunc(context, BAD_CAST functions[i].name, call_with_strings);
	xmlXPathRegisterFunc(context, BAD_CAST "swim-lang", call_lang);
}
