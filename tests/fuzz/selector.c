/* Whatever CSS is translated compiles and runs, and no XPath does harm. */
#include "page.h"

#include "base/utf8.h"
#include "html/tree.h"
#include "select/query.h"
#include "select/selector.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	Str text = str_trim((Str){(const char *)data, size});
	if (!text.n || !utf8_valid(text) || str_contains(text, S("\0")) || text.n > 200)
		return 0;
	Buf xpath = {0};
	Query query;
	bool css = selector_translate(&xpath, text), compiled = query_compile(&query, text);
	require(compiled || !css);
	if (compiled) {
		xmlDoc *tree = tree_build(&(Document){
			.syntax = SYNTAX_HTML,
			.text = S("<p class='a b' id=c lang=e>d<a href=e><b>f</b></a><p><i>")});
		xmlXPathContext *context = query_context(tree, S(""), S(""));
		context->opLimit = 1000000;
		xmlXPathObject *result = query_run(&query, context, tree->children->last);
		require(result || !css);
		xmlXPathFreeObject(result);
		xmlXPathFreeContext(context);
		xmlFreeDoc(tree);
	}
	query_free(&query);
	buf_free(&xpath);
	return 0;
}
