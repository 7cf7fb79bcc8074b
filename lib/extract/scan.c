#include "extract/scan.h"

#include "html/token.h"
#include "record/meta.h"

typedef enum { AS_LINK, AS_REFRESH, AS_ASSET, AS_SRCSET, AS_STYLE, AS_SHEET } Reading;

/* Source text with URLs in it. It waits for the end, since base and robots may stand anywhere. */
typedef struct {
	Str source;
	const char *rel;
	Reading reading;
} Mention;

typedef struct {
	unsigned wanted;
	ARRAY(Mention) mentions;
	Str base;
	bool nofollow;
	size_t templates; /* open ones, whose content says nothing about the page */
	Buf value;
} Scan;

static const struct {
	Element element;
	Reading reading;
	const char *attribute;
} assets[] = {
	{EL_IMG, AS_ASSET, "src"},          {EL_IMG, AS_SRCSET, "srcset"},
	{EL_SOURCE, AS_ASSET, "src"},       {EL_SOURCE, AS_SRCSET, "srcset"},
	{EL_SCRIPT, AS_ASSET, "src"},       {EL_AUDIO, AS_ASSET, "src"},
	{EL_VIDEO, AS_ASSET, "src"},        {EL_VIDEO, AS_ASSET, "poster"},
	{EL_TRACK, AS_ASSET, "src"},        {EL_EMBED, AS_ASSET, "src"},
	{EL_OBJECT, AS_ASSET, "data"},      {EL_BODY, AS_ASSET, "background"},
	{EL_TABLE, AS_ASSET, "background"}, {EL_TD, AS_ASSET, "background"},
	{EL_TH, AS_ASSET, "background"},    {EL_IMAGE, AS_ASSET, "src"},
};

static void mention(Scan *scan, Str source, const char *rel, Reading reading)
{
	if (source.p)
		PUSH(scan->mentions, (Mention){source, rel, reading});
}

/* Only in an href does no text mean this page. */
static void mention_attribute(Scan *scan, const Token *tag, Str name, Reading reading)
{
	Str source = token_attribute(tag, name);
	if (str_trim(source).n)
		mention(scan, source, element_name(tag->element).p, reading);
}

static Str href_of(const Token *tag)
{
	Str href = token_attribute(tag, S("href"));
	return href.p || !tag->foreign ? href : token_attribute(tag, S("xlink:href"));
}

static Str value_of(Scan *scan, const Token *tag, Str name)
{
	return str_trim(html_value(token_attribute(tag, name), &scan->value));
}

static void see_assets(Scan *scan, const Token *tag)
{
	Element element = tag->element;
	for (size_t i = 0; i < COUNT(assets); i++)
		if (assets[i].element == element)
			mention_attribute(scan, tag, str_of(assets[i].attribute),
					  assets[i].reading);
	if (tag->foreign && (element == EL_IMAGE || element == EL_USE || element == EL_SCRIPT))
		mention(scan, href_of(tag), element_name(element).p, AS_ASSET);
	if (element == EL_INPUT && str_case_eq(value_of(scan, tag, S("type")), S("image")))
		mention_attribute(scan, tag, S("src"), AS_ASSET);
	if (element == EL_LINK &&
	    has_any_word(
		    value_of(scan, tag, S("rel")),
		    S("stylesheet icon apple-touch-icon apple-touch-icon-precomposed mask-icon manifest preload modulepreload"))) {
		mention_attribute(scan, tag, S("href"), AS_ASSET);
		mention_attribute(scan, tag, S("imagesrcset"), AS_SRCSET);
	}
	mention_attribute(scan, tag, S("style"), AS_STYLE);
}

static void see_meta(Scan *scan, const Token *tag)
{
	if (str_case_eq(value_of(scan, tag, S("http-equiv")), S("refresh")))
		mention(scan, token_attribute(tag, S("content")), "refresh", AS_REFRESH);
	if (has_any_word(value_of(scan, tag, S("name")), S("robots swim")))
		scan->nofollow |= says_nofollow(value_of(scan, tag, S("content")));
}

static void see_start(Scan *scan, const Token *tag)
{
	if (scan->wanted & WANT_ASSETS)
		see_assets(scan, tag);
	if (tag->foreign && tag->element != EL_A)
		return;
	switch (tag->element) {
	case EL_A:
	case EL_AREA:
		mention(scan, href_of(tag), element_name(tag->element).p, AS_LINK);
		break;
	case EL_FRAME:
	case EL_IFRAME:
		mention_attribute(scan, tag, S("src"), AS_LINK);
		break;
	case EL_BASE:
		if (!scan->base.p && !scan->templates)
			scan->base = href_of(tag);
		break;
	case EL_META:
		if (!scan->templates)
			see_meta(scan, tag);
		break;
	case EL_TEMPLATE:
		scan->templates++;
		break;
	default:
		break;
	}
}

static void see_markup(Scan *scan, const Document *document)
{
	Tokenizer tokenizer = {
		.rest = document->text, .xml = document->syntax != SYNTAX_HTML, .tags_only = true};
	for (const Token *token; (token = token_next(&tokenizer));) {
		if (token->kind == TOKEN_TEXT) {
			if (!tokenizer.tags_only)
				mention(scan, token->text, NULL,
					token->place == IN_RAW_TEXT ? AS_SHEET : AS_STYLE);
			continue;
		}
		if (token->kind == TOKEN_START)
			see_start(scan, token);
		else if (token->kind == TOKEN_END && token->element == EL_TEMPLATE)
			scan->templates -= scan->templates > 0;
		/* The only text of any use is a style sheet's. */
		tokenizer.tags_only = !(token->element == EL_STYLE && token->kind == TOKEN_START &&
					(scan->wanted & WANT_ASSETS));
	}
	tokenizer_free(&tokenizer);
}

static void add_mentions(Scan *scan, Page *page)
{
	Str previous = {0};
	for (size_t i = 0; i < scan->mentions.n && !page->fault; i++) {
		const Mention *each = &scan->mentions.at[i];
		if (each->reading <= AS_REFRESH && !(scan->wanted & WANT_LINKS))
			continue;
		if (each->reading == AS_LINK) {
			/* A table of contents is a run of links to parts of one page. */
			Str target = str_upto(each->source, str_find(each->source, '#') + 1);
			if (previous.p && str_eq(target, previous) && !str_ends(target, S("&#")))
				continue;
			previous = target;
		}
		Str value = each->reading == AS_SHEET ? each->source
						      : html_value(each->source, &scan->value);
		if (each->reading == AS_LINK || each->reading == AS_ASSET)
			page_link(page, &(Link){.url = value, .rel = each->rel});
		else if (each->reading == AS_REFRESH)
			scan_refresh(page, value, each->rel);
		else if (each->reading == AS_SRCSET)
			scan_srcset(page, value, each->rel);
		else
			scan_css(page, value);
	}
}

void scan_page(Page *page, unsigned wanted)
{
	const Document *document = &page->document;
	Scan scan = {.wanted = wanted};
	Str value;
	for (Str rest = page->headers; headers_next(&rest, S("X-Robots-Tag"), &value);)
		scan.nofollow |= says_nofollow(value);
	if (document_is_html(document) || str_eq(page->type, S("image/svg+xml")))
		see_markup(&scan, document);
	if (scan.nofollow && (wanted & WANT_LINKS) && !(wanted & WANT_NOFOLLOW)) {
		scan.wanted &= ~(unsigned)WANT_LINKS;
		meta_add(&page->notes, "note", S("nofollow"));
	}

	/* A header is read before there is any base element. */
	if (scan.wanted & WANT_LINKS)
		for (Str rest = page->headers; headers_next(&rest, S("Refresh"), &value);)
			scan_refresh(page, value, "refresh");
	if (scan.base.p)
		page_set_base(page, html_value(scan.base, &scan.value));
	add_mentions(&scan, page);
	if ((wanted & WANT_ASSETS) && document->syntax == SYNTAX_CSS)
		scan_css(page, document->text);
	if ((scan.wanted & WANT_LINKS) && !document_is_html(document))
		scan_sitemap(page);
	free(scan.mentions.at);
	buf_free(&scan.value);
}
