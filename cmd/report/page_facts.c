#include "report/page_facts.h"

#include "http/headers.h"
#include "scan/scan.h"
#include "scan/values.h"

enum { MOST_LISTED = 20 };

typedef struct {
	PageFacts facts;
	const Document *document;
	const Url *url;
	Url base, resolved;
	Buf scratch;
	bool in_h1;
} FactReader;

static void list_url(UrlList *list, Str url)
{
	if (list->count++ >= MOST_LISTED || !url.n || str_listed(buf_str(&list->text), ' ', url))
		return;
	buf_add(&list->text, list->text.n ? S(" ") : S(""));
	buf_add(&list->text, url);
}

static bool resolve(FactReader *reader, Str href, const Url *base)
{
	return url_parse(&reader->resolved, href, base, str_of(reader->document->charset));
}

static bool note_if_insecure(void *context, const Mention *mention)
{
	FactReader *reader = context;
	bool loaded = mention->kind == WANT_ASSETS ||
		      str_listed(S("iframe frame"), ' ', str_of(mention->rel));
	if (loaded && resolve(reader, mention->value, mention->base) && !reader->resolved.https)
		list_url(&reader->facts.insecure, url_text(&reader->resolved));
	return true;
}

/* The value is valid until the next call. */
static Str attribute(FactReader *reader, const Token *tag, Str name)
{
	return str_trim(html_value(token_attribute(tag, name), &reader->scratch));
}

static void set_canonical(FactReader *reader, Str href, const Url *base)
{
	if (!reader->facts.canonical.n)
		buf_set(&reader->facts.canonical,
			resolve(reader, href, base) ? url_text(&reader->resolved) : href);
}

static void add_translation(FactReader *reader, Str language)
{
	PUSH(reader->facts.translations,
	     (Translation){str_dup(url_text(&reader->resolved)), str_dup(language)});
}

static void read_link(FactReader *reader, const Token *tag)
{
	Str rel = attribute(reader, tag, S("rel"));
	bool canonical = has_any_word(rel, S("canonical")),
	     alternate = has_any_word(rel, S("alternate"));
	Str href = attribute(reader, tag, S("href"));
	if (canonical && href.n)
		set_canonical(reader, href, &reader->base);
	if (alternate && href.n && resolve(reader, href, &reader->base) &&
	    attribute(reader, tag, S("hreflang")).n)
		add_translation(reader, attribute(reader, tag, S("hreflang")));
}

static void read_meta(FactReader *reader, const Token *tag)
{
	Str name = attribute(reader, tag, S("name"));
	bool description = str_case_eq(name, S("description")),
	     robots = has_any_word(name, S("robots googlebot bingbot"));
	Str content = attribute(reader, tag, S("content"));
	reader->facts.noindex |= robots && robots_directives_have(content, S("noindex none"));
	Buf *text = &reader->facts.description;
	if (!description || text->n)
		return;
	for (size_t i = 0; i < content.n; i++)
		if (!ascii_space(content.p[i]) || !ascii_space(content.p[i - 1]))
			buf_addc(text, (char)(ascii_space(content.p[i]) ? ' ' : content.p[i]));
}

/* alt="" says that an image is decoration, and so do these roles and aria-hidden. */
static void read_image(FactReader *reader, const Token *tag)
{
	reader->facts.has_h1 |= reader->in_h1 && attribute(reader, tag, S("alt")).n;
	if (token_attribute(tag, S("alt")).p ||
	    has_any_word(attribute(reader, tag, S("role")), S("presentation none")) ||
	    str_case_eq(attribute(reader, tag, S("aria-hidden")), S("true")))
		return;
	Str source = attribute(reader, tag, S("src"));
	list_url(&reader->facts.without_alt, source.n && resolve(reader, source, &reader->base)
						     ? url_text(&reader->resolved)
						     : S(""));
}

static void read_token(FactReader *reader, const Token *token)
{
	if (token->kind == TOKEN_TEXT)
		reader->facts.has_h1 |= reader->in_h1 && str_trim(token->text).n;
	else if (token->kind != TOKEN_DOCTYPE && token->element == EL_H1)
		reader->in_h1 = token->kind == TOKEN_START;
	else if (token->kind != TOKEN_START || token->foreign)
		return;
	else if (token->element == EL_LINK)
		read_link(reader, token);
	else if (token->element == EL_META)
		read_meta(reader, token);
	else if (token->element == EL_IMG)
		read_image(reader, token);
}

static void read_tags(FactReader *reader)
{
	const Document *document = reader->document;
	Tokenizer tokenizer = {.rest = document->text, .xml = document->syntax == SYNTAX_XHTML};
	size_t templates = 0; /* whose content is no part of the page */
	for (const Token *token; (token = token_next(&tokenizer));) {
		if (token->kind == TOKEN_START && token->element == EL_TEMPLATE)
			templates += !(token->self_closing && tokenizer.xml);
		else if (token->kind == TOKEN_END && token->element == EL_TEMPLATE)
			templates -= templates > 0;
		else if (!templates)
			read_token(reader, token);
		tokenizer.tags_only = !reader->in_h1;
	}
	tokenizer_free(&tokenizer);
}

static void read_headers(FactReader *reader, Str headers)
{
	Str value;
	for (Str rest = headers; headers_next(&rest, S("X-Robots-Tag"), &value);)
		reader->facts.noindex |= robots_directives_have(value, S("noindex none"));
	for (Str rest = headers; headers_next(&rest, S("Link"), &value);) {
		for (HeaderLink link; link_header_next(&value, &link);) {
			if (has_any_word(link.rel, S("canonical")))
				set_canonical(reader, link.url, reader->url);
			if (has_any_word(link.rel, S("alternate")) &&
			    resolve(reader, link.url, reader->url))
				add_translation(reader, S(""));
		}
	}
}

PageFacts page_facts_read(const Url *url, const StoredPage *page, const Document *document)
{
	FactReader reader = {.document = document, .url = url};
	scan_run(&(Scan){.document = document,
			 .type = page->type,
			 .headers = page->headers,
			 .url = url,
			 .base = &reader.base,
			 .wanted = url->https ? WANT_ASSETS | WANT_LINKS | WANT_NOFOLLOW : 0,
			 .visit = note_if_insecure,
			 .context = &reader});
	if (document_is_html(document))
		read_tags(&reader);
	read_headers(&reader, page->headers);
	url_free(&reader.base);
	url_free(&reader.resolved);
	buf_free(&reader.scratch);
	return reader.facts;
}

void page_facts_free(PageFacts *facts)
{
	buf_free(&facts->description);
	buf_free(&facts->canonical);
	buf_free(&facts->without_alt.text);
	buf_free(&facts->insecure.text);
	for (size_t i = 0; i < facts->translations.n; i++) {
		free(facts->translations.at[i].url);
		free(facts->translations.at[i].language);
	}
	free(facts->translations.at);
}
