#include "extract/page.h"

#include "record/escape.h"
#include "record/keys.h"
#include "record/meta.h"
#include "record/shared_bodies.h"

enum { FIRST_SLOTS = 256 };

void page_open(Page *page, const Record *record)
{
	page->record = *record;
	page->fault = page->warning = NULL;
	page->found.n = page->notes.n = page->link_count = page->link_slots = 0;
	page->is_sitemap = false;
	page->type = record_value(record, F_TYPE, &page->type_text);
	page->headers = record_value(record, F_HEADERS, &page->headers_text);
	page->body = shared_body(record, &page->body_text, NULL);
	document_read(&page->document, page->type, page->headers, page->body);

	Str url = meta_text(record->field[F_META], "final", &page->scratch);
	if (!url.n)
		url = record_value(record, F_URL, &page->scratch);
	if (url_parse(&page->url, url, NULL, S("")))
		url_copy(&page->base, &page->url);
	else
		page_fail(page, "bad-url", "its URL is not a valid http or https URL");
}

void page_close(Page *page, Buf *out)
{
	Buf *meta = &page->scratch;
	meta->n = 0;
	meta_copy_except(meta, page->record.field[F_META], BY_EXTRACT);
	if (page->fault) {
		meta_add(meta, "unprocessed", str_of(page->fault));
	} else {
		buf_add(out, buf_str(&page->found));
		if (!str_eq(url_text(&page->base), url_text(&page->url)))
			meta_add(meta, "base", url_text(&page->base));
		if (page->document.charset)
			meta_add(meta, "charset", str_of(page->document.charset));
		meta_copy(meta, buf_str(&page->notes));
	}
	record_rewrite(out, &page->record, buf_str(meta));
}

void page_free(Page *page)
{
	buf_free(&page->document.decoded);
	dom_free(&page->dom);
	buf_free(&page->found);
	buf_free(&page->why);
	buf_free(&page->notes);
	buf_free(&page->scratch);
	buf_free(&page->type_text);
	buf_free(&page->headers_text);
	buf_free(&page->body_text);
	url_free(&page->url);
	url_free(&page->base);
	url_free(&page->resolved);
	free(page->links);
}

void page_fail(Page *page, const char *fault, const char *format, ...)
{
	if (page->fault)
		return;
	page->fault = fault;
	page->why.n = 0;
	va_list args;
	va_start(args, format);
	buf_vprintf(&page->why, format, args);
	va_end(args);
}

bool page_resolve(Page *page, Str url)
{
	return url_parse(&page->resolved, url, &page->base, str_of(page->document.charset));
}

static size_t limit_for(const Page *page, size_t limit)
{
	return page->is_sitemap ? SITEMAP_ALLOWANCE * limit : limit;
}

static Str link_text(const Page *page, Span span)
{
	return (Str){page->found.p + span.start, span.length};
}

/* The slot that holds a link spelled like that, or the empty one where it belongs. */
static Span *slot_for(const Page *page, Span span)
{
	Str text = link_text(page, span);
	for (size_t i = str_hash(text);; i++) {
		Span *slot = &page->links[i & (page->link_slots - 1)];
		if (!slot->length || str_eq(link_text(page, *slot), text))
			return slot;
	}
}

static void grow_links(Page *page)
{
	Span *old = page->links;
	size_t count = page->link_slots;
	page->link_slots = MAX(4 * count, FIRST_SLOTS);
	page->links = mem_new(page->link_slots * sizeof *old);
	for (size_t i = 0; i < count; i++)
		if (old[i].length)
			*slot_for(page, old[i]) = old[i];
	free(old);
}

static bool add_if_new(Page *page, Span span)
{
	if (page->link_count >= page->link_slots / 2)
		grow_links(page);
	Span *slot = slot_for(page, span);
	if (slot->length)
		return false;
	*slot = span;
	if (++page->link_count > limit_for(page, LINK_LIMIT))
		page_fail(page, "too-many-links", "it has more than %zu links",
			  limit_for(page, LINK_LIMIT));
	return true;
}

static void begin(Page *page, RecordKind kind)
{
	record_begin(&page->found, kind);
	record_add_escaped(&page->found, page->record.field[F_ID]);
}

static void check_size(Page *page)
{
	if (page->found.n > limit_for(page, FOUND_LIMIT))
		page_fail(page, "too-much-found", "its links and items take more than %zu MiB",
			  limit_for(page, FOUND_LIMIT) >> 20);
}

bool page_link(Page *page, const Link *link)
{
	Buf *found = &page->found;
	if (page->fault)
		return true;
	if (!url_parse(&page->resolved, link->url, link->base ? link->base : &page->base,
		       str_of(page->document.charset)))
		return false;
	size_t start = found->n;
	begin(page, RECORD_LINK);
	size_t url = found->n;
	record_add(found, url_text(&page->resolved));
	record_add(found, link->handler);
	record_add(found, link->args);
	buf_addc(found, '\t');
	buf_add(found, link->meta);
	if (!add_if_new(page, (Span){(uint32_t)url, (uint32_t)(found->n - url)})) {
		found->n = start;
		return true;
	}
	if (link->rel) {
		buf_add(found, link->meta.n ? S("&rel=") : S("rel="));
		buf_add(found, str_of(link->rel));
		if (link->logout)
			buf_add(found, S("&logout=1"));
	}
	record_end(found, RECORD_LINK);
	check_size(page);
	return true;
}

void page_item(Page *page, Str name, Str meta)
{
	begin(page, RECORD_ITEM);
	record_add(&page->found, name);
	record_add_escaped(&page->found, meta);
}

void page_field(Page *page, Str name, Str value)
{
	if (page->fault)
		return;
	record_add(&page->found, name);
	buf_addc(&page->found, '=');
	escape(&page->found, value);
	check_size(page);
}

void page_item_end(Page *page)
{
	record_end(&page->found, RECORD_ITEM);
	check_size(page);
}
