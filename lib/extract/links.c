#include "extract/links.h"

#include "extract/sitemap.h"
#include "record/meta.h"

/* What a page's META says of invalid links is bounded in number and in length. */
enum { MOST_INVALID_LINKS = 50, LONGEST_INVALID_LINK = 200 };

typedef struct {
	Page *page;
	Str asset_meta;
	size_t invalid_count;
	bool has_fragment_link;
} Collector;

/* A link with another scheme, such as mailto:, is not followed, but is not invalid either. */
static void note_invalid(Collector *collector, Str value)
{
	Page *page = collector->page;
	value = str_upto(str_trim(value), LONGEST_INVALID_LINK);
	Str scheme = url_scheme_of(value), encoded;
	if (collector->invalid_count == MOST_INVALID_LINKS ||
	    (scheme.n ? !str_case_eq(scheme, S("http")) && !str_case_eq(scheme, S("https"))
		      : value.n < 2 || !strchr("/\\", value.p[0])))
		return;
	for (Str rest = buf_str(&page->notes); meta_next(&rest, "invalid-link", &encoded);)
		if (str_eq(meta_decode(encoded, &page->scratch), value))
			return;
	meta_add(&page->notes, "invalid-link", value);
	collector->invalid_count++;
}

static bool add_link(void *context, const Mention *mention)
{
	Collector *collector = context;
	if (mention->kind == WANT_OTHERS) {
		/* With a META of its own, it does not hide an anchor to the same URL. */
		if (strcmp(mention->rel, "canonical") == 0)
			page_link(collector->page, &(Link){.url = mention->value,
							   .base = mention->base,
							   .meta = S("rel=canonical")});
		return !collector->page->fault;
	}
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
	if (!page_link(collector->page, &link))
		note_invalid(collector, mention->value);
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
	if (scan.nofollow)
		meta_add(&page->notes, "note", S("nofollow"));
	if (scan.long_base)
		page_fail(page, "long-base", "its base URL is longer than %d bytes", URL_LIMIT);
	if ((wanted & WANT_LINKS) && !scan.nofollow && !document_is_html(&page->document))
		scan_sitemap(page);
}
