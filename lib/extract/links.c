#include "extract/links.h"

#include "extract/sitemap.h"
#include "record/meta.h"
#include "scan/values.h"

#include <stdio.h>

/* What a page's META says of invalid links is bounded in number and in length. */
enum { MOST_INVALID_LINKS = 50, LONGEST_INVALID_LINK = 200 };

typedef struct {
	Page *page;
	Str asset_meta;
	size_t invalid_count;
	int64_t other_schemes; /* links such as mailto: */
	bool has_fragment_link, has_moved;
} Collector;

/* Whether one slip of the fingers makes `typed` of `word`: a letter more, less, other or swapped.
 */
static bool is_slip_of(Str typed, Str word)
{
	for (; typed.n && word.n && ascii_lower(typed.p[0]) == word.p[0]; word = str_from(word, 1))
		typed = str_from(typed, 1);
	for (; typed.n && word.n && ascii_lower(typed.p[typed.n - 1]) == word.p[word.n - 1];
	     word.n--)
		typed.n--;
	return (typed.n <= 1 && word.n <= 1) ||
	       (typed.n == 2 && word.n == 2 && typed.p[0] == word.p[1] && typed.p[1] == word.p[0]);
}

/*
 * Whether a link that gives no http URL is a mistake, and not meant for another program as mailto:
 * is. A file or a drive is on the author's own disk, and localhost:8000 lacks its scheme.
 */
static bool is_mistake(Str value)
{
	Str scheme = url_scheme_of(value);
	if (!scheme.n)
		return value.n >= 2 && strchr("/\\", value.p[0]);
	bool has_port = value.n > scheme.n + 1 && ascii_digit(value.p[scheme.n + 1]);
	return scheme.n == 1 || has_any_word(scheme, S("file localhost")) ||
	       (has_port && str_contains(scheme, S("."))) || is_slip_of(scheme, S("http")) ||
	       is_slip_of(scheme, S("https"));
}

static void note_unresolved(Collector *collector, Str value)
{
	Page *page = collector->page;
	value = str_upto(str_trim(value), LONGEST_INVALID_LINK);
	Str encoded;
	if (!is_mistake(value)) {
		/* These hold their content, and lead nowhere. */
		collector->other_schemes +=
			!has_any_word(url_scheme_of(value), S("data javascript about blob"));
		return;
	}
	if (collector->invalid_count == MOST_INVALID_LINKS)
		return;
	for (Str rest = buf_str(&page->notes); meta_next(&rest, "invalid-link", &encoded);)
		if (str_eq(meta_decode(encoded, &page->scratch), value))
			return;
	meta_add(&page->notes, "invalid-link", value);
	collector->invalid_count++;
}

/* Notes the first refresh that leads to another page. */
static bool note_move(Collector *collector, const Mention *mention)
{
	Page *page = collector->page;
	if (!mention->moves || collector->has_moved || !page_resolve(page, mention->value) ||
	    str_eq(url_text(&page->resolved), url_text(&page->url)))
		return false;
	meta_add(&page->notes, "refresh", str_upto(mention->value, URL_LIMIT));
	return collector->has_moved = true;
}

/*
 * A page of VitePress loads only the lean form of its module. A click on a link to that page loads
 * the full form, whose name a script makes. Without it, an archive shows "not found".
 */
static void add_full_module(Page *page, Link link)
{
	Str lean = S(".lean.js");
	if (!str_ends(link.url, lean) || !str_contains(link.url, S(".md.")))
		return;
	Buf full = {0};
	buf_printf(&full, "%.*s.js", FMT(str_upto(link.url, link.url.n - lean.n)));
	link.url = buf_str(&full);
	page_link(page, &link);
	buf_free(&full);
}

static bool add_link(void *context, const Mention *mention)
{
	Collector *collector = context;
	/* All links such as #top lead to the page itself, so only the first is resolved. */
	if (mention->kind == WANT_LINKS && mention->base == &collector->page->base &&
	    str_starts(mention->value, S("#")) && !href_has_route(mention->value)) {
		if (collector->has_fragment_link)
			return true;
		collector->has_fragment_link = true;
	}
	Link link = {.url = mention->value,
		     .base = mention->base,
		     .meta = mention->kind == WANT_ASSETS ? collector->asset_meta : S(""),
		     .rel = mention->rel,
		     .logout = mention->logout};
	/* With a META of its own, such a link neither hides another to its URL nor is hidden. */
	if (mention->action)
		link.meta = S("action=1");
	char meta[sizeof "rel=canonical"];
	if (mention->kind == WANT_METADATA || note_move(collector, mention)) {
		snprintf(meta, sizeof meta, "rel=%s", mention->rel);
		link = (Link){mention->value, mention->base, .meta = str_of(meta)};
	}
	if (!page_link(collector->page, &link))
		note_unresolved(collector, mention->value);
	else if (mention->kind == WANT_ASSETS && collector->asset_meta.n)
		add_full_module(collector->page, link);
	return !collector->page->fault;
}

void scan_page(Page *page, unsigned wanted)
{
	Collector collector = {page,
			       .asset_meta = wanted & WANT_REQUISITES ? S("requisite=1") : S("")};
	Scan scan = {.document = &page->document,
		     .type = page->type,
		     .headers = page->headers,
		     .url = &page->url,
		     .base = &page->base,
		     .wanted = wanted | WANT_TARGETS | WANT_LOGOUTS |
			       (wanted & WANT_REQUISITES ? WANT_FRAMES : 0),
		     .visit = add_link,
		     .context = &collector};
	scan_run(&scan);
	if (collector.other_schemes && (wanted & WANT_METADATA))
		meta_add_int(&page->notes, "other-schemes", collector.other_schemes);
	if (scan.nofollow)
		meta_add(&page->notes, "note", S("nofollow"));
	if (scan.long_base)
		page_fail(page, "long-base", "its base URL is longer than %d bytes", URL_LIMIT);
	if ((wanted & WANT_LINKS) && !scan.nofollow && !document_is_html(&page->document))
		scan_sitemap(page);
}
