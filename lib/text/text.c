#include "text/text.h"

#include "record/meta.h"
#include "text/code_block.h"
#include "text/main_content.h"
#include "text/markdown.h"
#include "text/plain.h"
#include "text/selected.h"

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
	for (size_t i = 0; i < DECLARED_COUNT; i++)
		page->declared[i].n = 0;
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
	for (size_t i = 0; i < page->outline.nodes.n && !href.p; i++)
		if (page->outline.nodes.at[i].element == EL_BASE)
			href = outline_attribute(&page->outline, &page->outline.nodes.at[i],
						 S("href"));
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

/* Replaces the outline with one of the parts that the selector matches. */
static bool keep_selected(PageText *page, const Query *query, Str url)
{
	page->scratch.n = 0;
	bool ok = selected_write(&page->scratch, query, &page->document, url);
	page->unmatched = ok && !page->scratch.n;
	outline_read(&page->outline, buf_str(&page->scratch), true);
	return ok;
}

static bool read_html(PageText *page, const TextRequest *request, const TextSource *source)
{
	outline_read(&page->outline, page->document.text, page->document.syntax == SYNTAX_XHTML);
	if (request->declared)
		declared_read(page->declared, &page->outline, source->headers);
	Url base = {0};
	bool has_base = request->markdown && find_base(page, source, &base);
	bool ok = !request->content || keep_selected(page, request->content, source->url);
	if (request->main)
		main_content_keep(&page->outline);
	if (request->markdown)
		markdown_write(&page->text, &page->outline, has_base ? &base : NULL,
			       str_of(page->document.charset));
	else
		plain_write(&page->text, &page->outline, 0);
	url_free(&base);
	return ok;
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
	for (size_t i = 0; i < DECLARED_COUNT; i++)
		buf_free(&page->declared[i]);
	buf_free(&page->document.decoded);
	outline_free(&page->outline);
	buf_free(&page->scratch);
}
