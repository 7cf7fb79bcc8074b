/* Rewriting for a mirror, and the names of its files, on any bytes. */
#include "base/utf8.h"
#include "export/file_name.h"
#include "export/mirror/rewrite.h"

#include <limits.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Every other URL has a copy. */
static bool locate(void *context, Url *target, Str *fragment, Buf *href)
{
	(void)context;
	(void)fragment;
	buf_add(href, target->text.n % 2 ? S("copy.html") : S(""));
	return href->n;
}

/* A safe name is short and visible, and stays as it is when it is made safe again. */
static void check_name(Str text)
{
	Buf name = {0}, again = {0};
	file_name_add(&name, text, FOR_ANY_SYSTEM);
	file_name_add(&again, buf_str(&name), FOR_ANY_SYSTEM);
	if (name.n > NAME_MAX || !utf8_valid(buf_str(&name)) || memchr(name.p, '/', name.n) ||
	    !str_eq(buf_str(&name), buf_str(&again)))
		abort();
	file_name_add_folded(&again, buf_str(&name));
	buf_free(&name);
	buf_free(&again);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const char *const kinds[][2] = {{"text/html", ""},
					       {"text/html", "rendered=1&charset=Shift_JIS"},
					       {"image/svg+xml", ""},
					       {"text/css", "charset=gb18030"}};
	Str bytes = {(const char *)data, size};
	Rewriter rewriter = {.locate = locate};
	for (size_t i = 0; i < COUNT(kinds); i++)
		rewrite_page(&rewriter, &(Original){S("http://h/d/p"), str_of(kinds[i][1]),
						    str_of(kinds[i][0]), S(""), bytes});
	rewriter_free(&rewriter);
	check_name(bytes);
	return 0;
}
