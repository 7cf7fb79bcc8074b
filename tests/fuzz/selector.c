/* A CSS selector is refused, or else becomes XPath that compiles and runs. */
#include "page.h"

#include "extract/rules.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	Str css = str_trim((Str){(const char *)data, size});
	if (!css.n || !utf8_valid(css) || str_contains(css, S("\0")) || css.n > 200)
		return 0;
	Buf xpath = {0};
	if (selector_translate(&xpath, css)) {
		Rules rules = {0};
		PUSH(rules, (Rule){.kind = OPT_VISIT});
		require(query_compile(&rules.at[0].query, buf_str(&xpath)));
		Page page = {0};
		open_page(&page, S("text/html"),
			  S("<p class='a b' id=c>d<a href=e><b>f</b></a><p><i>"));
		rules_apply(&rules, &page, S(""));
		require(!page.fault);
		close_page(&page);
		rules_free(&rules);
	}
	buf_free(&xpath);
	return 0;
}
