/* The readable text, the main content and Markdown, on any bytes. */
#include "page.h"

#include "text/text.h"

static size_t count_letters(Str text)
{
	size_t count = 0;
	for (size_t i = 0; i < text.n; i++)
		count += ascii_letter(text.p[i]);
	return count;
}

/* Returns how many letters the text has. */
static size_t read_as(const TextRequest *request, Str type, Str body)
{
	PageText page = {0};
	page_text_read(&page, request,
		       &(TextSource){.url = S("http://h/d/p"), .type = type, .body = body});
	require(utf8_valid(buf_str(&page.title)) && utf8_valid(buf_str(&page.text)));
	for (size_t i = 0; i < METADATA_COUNT; i++)
		require(utf8_valid(buf_str(&page.metadata[i])));
	Str text = buf_str(&page.text);
	/* Markdown leaves out the comments of TeX, and one may start at any "%". */
	size_t letters =
		count_letters(request->markdown ? text : str_upto(text, str_find(text, '%')));
	page_text_free(&page);
	return letters;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static Query query;
	static bool compiled;
	compiled = compiled || query_compile(&query, S("//p | //@title | //td/text()"));
	require(compiled);
	Str body = {(const char *)data, size};
	const Str types[] = {S("text/html"), S("application/xhtml+xml"), S("text/plain")};
	for (size_t i = 0; i < COUNT(types); i++) {
		/* Markdown loses no word. */
		size_t all = read_as(&(TextRequest){.declared = true}, types[i], body);
		require(read_as(&(TextRequest){.markdown = true}, types[i], body) >= all);
		size_t main = read_as(&(TextRequest){.main = true}, types[i], body);
		require(read_as(&(TextRequest){.main = true, .markdown = true}, types[i], body) >=
			main);
		read_as(&(TextRequest){.content = &query, .markdown = true}, types[i], body);
	}
	return 0;
}
