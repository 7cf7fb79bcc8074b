#include "text/text.h"

#include "base/error.h"
#include "html/markup.h"
#include "html/parser.h"
#include "html/tokenizer.h"
#include "record/meta.h"
#include "text/conventions.h"
#include "text/main/main_content.h"
#include "text/markdown/code_block.h"
#include "text/markdown/markdown.h"
#include "text/panels.h"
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

static bool is_markdown(Str type)
{
	return str_eq(type, S("text/markdown")) || str_eq(type, S("text/x-markdown"));
}

void page_text_read_title(PageText *page, const TextSource *source)
{
	page->title.n = page->text.n = 0;
	for (size_t i = 0; i < METADATA_COUNT; i++)
		page->metadata[i].n = 0;
	page->document.default_charset = meta_text(source->meta, "charset", &page->scratch);
	Str type = is_markdown(source->type) ? S("text/plain") : source->type;
	document_read(&page->document, type, source->headers, source->body);
	page->readable = document_is_html(&page->document) || str_eq(type, S("text/plain"));
	page->unmatched = page->has_tree = false;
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

static bool is_title_removed(const Dom *dom)
{
	for (size_t i = 0; i < dom->nodes.n; i++)
		if (dom->nodes.at[i].element == EL_TITLE)
			return dom->nodes.at[i].removed;
	return false;
}

static bool parse_html(PageText *page, const TextRequest *request, const TextSource *source)
{
	Dom *dom = &page->dom;
	bool selects = request->content || request->removed.n;
	if (!html_parse(dom, &page->document,
			selects         ? QUERY_NODE_LIMIT
			: request->main ? MAIN_NODE_LIMIT
					: NODE_LIMIT))
		return request->content && fail("--content: %s", failure());
	visible_mark(dom, 0);
	if (request->declared)
		metadata_read(page->metadata, dom, source->headers);
	page->has_base = request->markdown && find_base(page, source, &page->base);
	bool ok = !selects || visible_select(dom, request->content, &request->removed, source->url);
	page->unmatched = ok && request->content && dom->nodes.n == 1;
	if (request->removed.n && is_title_removed(dom))
		page->title.n = 0;
	if (ok && request->main)
		visible_reveal_page(dom);
	Panels panels = panels_open(dom);
	conventions_apply(dom);
	if (ok && request->main)
		main_content_keep(dom, request->comments);
	panels_label(dom, panels);
	return page->has_tree = ok;
}

void page_text_write(PageText *page, const TextRequest *request)
{
	if (page->has_tree && request->markdown)
		markdown_write(&page->text, &page->dom,
			       (Destinations){.base = page->has_base ? &page->base : NULL,
					      .charset = str_of(page->document.charset),
					      .relinker = request->relinker});
	else if (page->has_tree)
		plain_write(&page->text, &page->dom, 0);
}

static void read_plain(PageText *page, const TextRequest *request, Str type)
{
	document_repair(&page->document);
	page->text.n = page->scratch.n = 0;
	if (!request->markdown) {
		buf_add(&page->text, page->document.text);
		return;
	}
	text_add_code(&page->scratch, page->document.text);
	if (is_markdown(type)) {
		buf_add(&page->text, buf_str(&page->scratch));
		return;
	}
	text_trim(&page->scratch);
	if (page->scratch.n)
		code_block_add(&page->text, buf_str(&page->scratch), S(""));
}

bool page_text_parse(PageText *page, const TextRequest *request, const TextSource *source)
{
	page_text_read_title(page, source);
	if (document_is_html(&page->document))
		return parse_html(page, request, source);
	if (page->readable)
		read_plain(page, request, source->type);
	return true;
}

bool page_text_read(PageText *page, const TextRequest *request, const TextSource *source)
{
	bool ok = page_text_parse(page, request, source);
	page_text_write(page, request);
	return ok;
}

void page_text_take_plain(PageText *page, const TextRequest *request, Str text)
{
	page->document =
		(Document){.syntax = SYNTAX_PLAIN, .text = text, .decoded = page->document.decoded};
	page->readable = true;
	page->unmatched = false;
	read_plain(page, request, S("text/plain"));
}

bool markdown_of_node(Buf *out, const Dom *page, uint32_t node, const Url *base, Str charset)
{
	Buf source = {0}, markdown = {0};
	Element element = page->nodes.at[node].element;
	bool cell = element == EL_TD || element == EL_TH || element == EL_CAPTION;
	buf_add(&source, element_is(element, TABLE_PART) && !cell ? S("<table>") : S("<body>"));
	markup_add(&source, page, node);
	Dom dom = {0};
	bool ok = html_parse(&dom, &(Document){.syntax = SYNTAX_HTML, .text = buf_str(&source)},
			     NODE_LIMIT);
	if (ok) {
		/* After the document, html, head and body comes the node, which shows even if
		 * hidden. */
		visible_mark(&dom, 4);
		Panels panels = panels_open(&dom);
		conventions_apply(&dom);
		panels_label(&dom, panels);
		markdown_write(&markdown, &dom, (Destinations){.base = base, .charset = charset});
		buf_add(out, buf_str(&markdown));
	}
	dom_free(&dom);
	buf_free(&source);
	buf_free(&markdown);
	return ok;
}

void page_text_free(PageText *page)
{
	buf_free(&page->title);
	buf_free(&page->text);
	for (size_t i = 0; i < METADATA_COUNT; i++)
		buf_free(&page->metadata[i]);
	buf_free(&page->document.decoded);
	dom_free(&page->dom);
	url_free(&page->base);
	buf_free(&page->scratch);
}
