/*
 * Many feeds are not well formed, most often for a bare ampersand, after which libxml2 drops even
 * the escaped ones from URLs. The tokenizer keeps both, and knows no DTD: no entity is ever loaded
 * or expanded.
 */
#include "extract/feed.h"

#include "html/tokenizer.h"
#include "record/meta.h"
#include "scan/values.h"

#include <time.h>

enum { KEPT_DEPTH = 16 };

/* An entry is known by its name and its parent's, since namespaces are so often wrong. */
static const struct {
	const char *parent, *name, *rel;
} entries[] = {
	{"url", "loc", "loc"},
	{"sitemap", "loc", "sitemap"},
	{"sitemapindex", "sitemap", "sitemap"},
	{"item", "link", "feed"},
	{"channel", "link", "feed"},
};

typedef struct {
	Page *page;
	size_t depth;
	Str names[KEPT_DEPTH]; /* of the open elements, from 1 */
	Url bases[KEPT_DEPTH]; /* and the xml:base within each */
	const char *rel;       /* of the open entry, or NULL */
	Buf text;
	Buf lastmod; /* of the open entry of a sitemap, as META */
	Buf guid;    /* of the open item, if that is a URL */
	bool in_guid, linked;
	bool has_entities; /* entities of its own */
} Feed;

static void add_entry(Feed *feed, Str url, const char *rel)
{
	Page *page = feed->page;
	if (feed->has_entities && str_contains(str_from(url, str_find(url, '&')), S(";")))
		page->warning = "entities are not expanded, so entries that use one are left out";
	else if (str_trim(url).n &&
		 url_parse(&page->resolved, url, &feed->bases[feed->depth], S("")))
		page_link(page, &(Link){.url = buf_set(&page->scratch, url_text(&page->resolved)),
					.meta = feed->rel ? buf_str(&feed->lastmod) : S(""),
					.rel = rel});
}

/* Reads a W3C datetime, or gives -1. A date alone stands for the end of its day, month or year. */
static int64_t seconds_of(const char *text)
{
	static const char *const formats[] = {"%Y-%m-%dT%T", "%Y-%m-%d %T", "%Y-%m-%dT%R",
					      "%Y-%m-%d",    "%Y-%m",       "%Y"};
	for (size_t i = 0; i < COUNT(formats); i++) {
		struct tm parts = {.tm_mon = 11,
				   .tm_mday = 31,
				   .tm_hour = 23,
				   .tm_min = 59,
				   .tm_sec = 59},
			  zone = {0};
		const char *rest = strptime(text, formats[i], &parts);
		if (!rest)
			continue;
		rest += strspn(rest, ".0123456789");
		if (*rest && !strptime(rest, "%z", &zone))
			return -1;
		return timegm(&parts) - zone.tm_gmtoff;
	}
	return -1;
}

/* An entry's lastmod usually follows its loc, so this looks ahead to the end of the entry. */
static void find_lastmod(Feed *feed, Str entry, Str rest)
{
	feed->lastmod.n = 0;
	for (str_cut(&rest, '<'); rest.n;) {
		Str text = str_cut(&rest, '<'), tag = str_cut(&text, '>');
		tag = str_from(tag, str_starts(tag, S("/")));
		if (str_starts(local_name(tag), entry))
			return;
		if (!str_eq(local_name(tag), S("lastmod")))
			continue;
		if (!str_trim(text).n && str_starts(rest, S("![CDATA["))) {
			rest = str_from(rest, S("![CDATA[").n);
			text = str_cut(&rest, ']');
		}
		buf_set(&feed->text, str_trim(text));
		int64_t seconds = seconds_of(buf_cstr(&feed->text));
		if (seconds > 0)
			meta_add_int(&feed->lastmod, "lastmod", seconds);
		return;
	}
}

static void open_element(Feed *feed, const Token *tag)
{
	size_t depth = ++feed->depth;
	Str name = feed->names[depth] = local_name(tag->text);
	Str base = html_value(token_attribute(tag, S("xml:base")), &feed->text);
	if (!base.n || !url_parse(&feed->bases[depth], base, &feed->bases[depth - 1], S("")))
		url_copy(&feed->bases[depth], &feed->bases[depth - 1]);
	if (feed->bases[depth].text.n > URL_LIMIT)
		page_fail(feed->page, "long-base", "a base URL is longer than %d bytes", URL_LIMIT);

	/* Atom's, which RSS and sitemaps borrow. The other relations lead to an API or to media. */
	Str rel = token_attribute(tag, S("rel"));
	if (str_eq(name, S("link")) &&
	    (!rel.n || has_any_word(rel, S("alternate next prev-archive"))))
		add_entry(feed, html_value(token_attribute(tag, S("href")), &feed->text), "feed");
	feed->text.n = 0;
	for (size_t i = 0; i < COUNT(entries); i++)
		if (str_case_eq(name, str_of(entries[i].name)) &&
		    str_case_eq(feed->names[depth - 1], str_of(entries[i].parent)))
			feed->rel = entries[i].rel;
	feed->linked &= !str_eq(name, S("item"));
	feed->in_guid = str_eq(name, S("guid")) &&
			!str_case_eq(token_attribute(tag, S("isPermaLink")), S("false"));
}

static void close_element(Feed *feed, const Token *tag)
{
	if (feed->rel) {
		add_entry(feed, buf_str(&feed->text), feed->rel);
		feed->linked |= str_trim(buf_str(&feed->text)).n > 0;
	}
	/* RSS 2.0: an item may have a guid that is its URL, and no link. */
	if (str_eq(tag->text, S("item"))) {
		Str guid = str_trim(buf_str(&feed->guid));
		if (!feed->linked && url_scheme_of(guid).n)
			add_entry(feed, guid, "feed");
		feed->guid.n = 0;
	}
	feed->rel = NULL;
	feed->in_guid = false;
	size_t depth = feed->depth;
	while (depth && !str_case_eq(feed->names[depth], local_name(tag->text)))
		depth--;
	feed->depth = depth ? depth - 1 : feed->depth;
}

void scan_feed(Page *page, Str xml)
{
	Feed feed = {.page = page,
		     .has_entities = str_contains(str_upto(xml, 4096), S("<!ENTITY"))};
	url_copy(&feed.bases[0], &page->base);
	Tokenizer tokenizer = {.rest = xml, .xml = true};
	for (const Token *token; !page->fault && (token = token_next(&tokenizer));) {
		if (token->kind == TOKEN_TEXT && (feed.rel || feed.in_guid))
			html_decode(feed.rel ? &feed.text : &feed.guid, token->text,
				    token->place == IN_RAW_TEXT ? IN_RAW_TEXT : IN_ATTRIBUTE);
		if (token->kind == TOKEN_START)
			feed.rel = NULL;
		bool opens = token->kind == TOKEN_START && feed.depth + 1 < KEPT_DEPTH;
		if (opens && str_listed(S("url sitemap"), ' ', local_name(token->text)))
			find_lastmod(&feed, local_name(token->text), tokenizer.rest);
		if (opens)
			open_element(&feed, token);
		if (token->kind == TOKEN_END || (opens && token->self_closing))
			close_element(&feed, token);
	}
	if (feed.depth)
		page->warning = "the XML is cut short; its whole entries are followed";
	for (size_t i = 0; i < KEPT_DEPTH; i++)
		url_free(&feed.bases[i]);
	buf_free(&feed.text);
	buf_free(&feed.lastmod);
	buf_free(&feed.guid);
	tokenizer_free(&tokenizer);
}
