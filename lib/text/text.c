#include "text/text.h"

#include "html/tokenizer.h"
#include "html/tree.h"
#include "record/meta.h"
#include "text/main/main_content.h"
#include "text/markdown/code_block.h"
#include "text/markdown/markdown.h"
#include "text/plain.h"
#include "text/visible.h"

/* These keep the memory that one page takes under about 1 GB. */
enum { NODE_LIMIT = 10000000, MAIN_NODE_LIMIT = 3000000 };

/* The first <title> that is neither an image's, in SVG, nor a template's. */
static void read_title(PageText *page)
{
	Tokenizer tokenizer = {.rest = page->document.text,
			       .xml = page->document.syntax == SYNTAX_XHTML};
	const Token *token;
	size_t templates = 0;
	while ((token = token_next(&tokenizer))) {
		if (token->kind == TOKEN_START && token->element == EL_TEMPLATE)
			templates++;
		else if (token->kind == TOKEN_END && token->element == EL_TEMPLATE)
			templates -= templates > 0;
		else if (token->kind == TOKEN_START && token->element == EL_TITLE &&
			 !token->foreign && !templates)
			break;
	}
	page->scratch.n = 0;
	if (token && !(token->self_closing && tokenizer.xml))
		while ((token = token_next(&tokenizer)) && token->kind == TOKEN_TEXT)
			html_decode(&page->scratch, token->text, token->place);
	text_collapse(&page->title, buf_str(&page->scratch));
	text_trim(&page->title);
	tokenizer_free(&tokenizer);
}

void page_text_read_title(PageText *page, const TextSource *source)
{
	page->title.n = page->text.n = 0;
	for (size_t i = 0; i < METADATA_COUNT; i++)
		page->metadata[i].n = 0;
	page->document.default_charset = meta_text(source->meta, "charset", &page->scratch);
	document_read(&page->document, source->type, source->headers, source->body);
	page->readable = document_is_html(&page->document) || str_eq(source->type, S("text/plain"));
	page->unmatched = false;
	if (document_is_html(&page->document))
		read_title(page);
}

/* Sets `base` from the page's URL and its first <base href>. Returns false if it has neither. */
static bool find_base(PageText *page, const TextSource *source, Url *base)
{
	Str href = {0}, final = meta_text(source->meta, "final", &page->scratch);
	for (size_t i = 0; i < page->dom.nodes.n && !href.p; i++)
		if (page->dom.nodes.at[i].element == EL_BASE)
			href = dom_attribute(&page->dom, &page->dom.nodes.at[i], S("href"));
	Url own = {0};
	bool has_url = url_parse(&own, final.n ? final : source->url, NULL, S(""));
	bool has_base =
		href.p &&
		url_parse(base, html_value(href, &page->scratch), has_url ? &own : NULL, S("")) &&
		base->text.n <= URL_LIMIT;
	if (has_url && !has_base)
		url_copy(base, &own);
	url_free(&own);
	return has_url || has_base;
}

static bool read_html(PageText *page, const TextRequest *request, const TextSource *source)
{
	size_t limit = request->content ? TREE_NODE_LIMIT
		       : request->main  ? MAIN_NODE_LIMIT
					: NODE_LIMIT;
	if (!html_parse(&page->dom, &page->document, limit))
		return false;
	visible_mark(&page->dom);
	if (request->declared)
		metadata_read(page->metadata, &page->dom, source->headers);
	Url base = {0};
	bool has_base = request->markdown && find_base(page, source, &base);
	if (request->content && !visible_keep_matches(&page->dom, request->content, source->url)) {
		url_free(&base);
		return false;
	}
	page->unmatched = request->content && page->dom.nodes.n == 1;
	if (request->main)
		main_content_keep(&page->dom);
	if (request->markdown)
		markdown_write(&page->text, &page->dom, has_base ? &base : NULL,
			       str_of(page->document.charset));
	else
		plain_write(&page->text, &page->dom, 0);
	url_free(&base);
	return true;
}

bool page_text_read(PageText *page, const TextRequest *request, const TextSource *source)
{
	page_text_read_title(page, source);
	if (document_is_html(&page->document))
		return read_html(page, request, source);
	if (!page->readable)
		return true;
	document_repair(&page->document);
	buf_add(&page->text, page->document.text);
	if (request->markdown) {
		text_trim(&page->text);
		Str lines = str_upto(page->document.text, page->text.n);
		page->text.n = 0;
		if (lines.n)
			code_block_add(&page->text, lines, S(""));
	}
	return true;
}

void page_text_free(PageText *page)
{
	buf_free(&page->title);
	buf_free(&page->text);
	for (size_t i = 0; i < METADATA_COUNT; i++)
		buf_free(&page->metadata[i]);
	buf_free(&page->document.decoded);
	dom_free(&page->dom);
	buf_free(&page->scratch);
}
