/* Whatever CSS compiles also runs, and no XPath does harm. */
#include "page.h"

#include "base/utf8.h"
#include "html/parser.h"
#include "select/query.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	Str text = str_trim((Str){(const char *)data, size});
	if (!text.n || !utf8_valid(text) || str_contains(text, S("\0")) || text.n > 200)
		return 0;
	Query query;
	if (query_compile(&query, text)) {
		Document document = {
			.syntax = SYNTAX_HTML,
			.text = S("<p class='a b' id=c lang=e>d<a href=e><b>f</b></a><p><i>")};
		Dom dom = {0};
		QueryPage page;
		QueryResult result = {0};
		require(html_parse(&dom, &document, QUERY_NODE_LIMIT) &&
			query_page_open(&page, &dom, S(""), S("")));
		for (uint32_t from = 0; from < dom.nodes.n; from++)
			require(query_run(&query, &page, (Hit){.node = from}, &result) ||
				query.parts.n);
		query_result_free(&result);
		query_page_close(&page);
		dom_free(&dom);
	}
	query_free(&query);
	return 0;
}
