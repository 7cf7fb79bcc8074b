#include "common/link_check/written_links.h"

#include "record/meta.h"
#include "scan/scan.h"

typedef struct {
	WrittenLinks *links;
	Str charset;
	bool only_fragments;
	Url resolved;
} LinkCollector;

bool stored_document(Document *document, Rows *rows, const StoredPage *page)
{
	Str body;
	if (!page->body || !rows_body(rows, page, &body))
		return false;
	Buf charset = {0};
	document->default_charset = meta_text(page->meta, "charset", &charset);
	document_read(document, page->type, page->headers, body);
	document->default_charset = S("");
	buf_free(&charset);
	return true;
}

static bool add_link(void *context, const Mention *mention)
{
	LinkCollector *collector = context;
	Str value = str_trim(mention->value);
	size_t hash = str_find(value, '#');
	if (collector->only_fragments && hash == value.n)
		return true;
	bool valid = url_parse(&collector->resolved, value, mention->base, collector->charset);
	PUSH(*collector->links,
	     (WrittenLink){.url = str_dup(valid ? url_text(&collector->resolved) : value),
			   .fragment = hash < value.n ? str_dup(str_from(value, hash + 1)) : NULL,
			   .text = str_dup(mention->text),
			   .valid = valid});
	return true;
}

void written_links_read(WrittenLinks *links, Str url, const StoredPage *page,
			const Document *document, bool only_fragments)
{
	LinkCollector collector = {links, str_of(document->charset),
				   .only_fragments = only_fragments};
	Url own = {0}, base = {0};
	if (url_parse(&own, url, NULL, S("")))
		scan_run(&(Scan){.document = document,
				 .type = page->type,
				 .headers = page->headers,
				 .url = &own,
				 .base = &base,
				 .wanted = WANT_LINKS | WANT_NOFOLLOW | WANT_TEXT,
				 .visit = add_link,
				 .context = &collector});
	url_free(&own);
	url_free(&base);
	url_free(&collector.resolved);
}

void written_links_free(WrittenLinks *links)
{
	for (size_t i = 0; i < links->n; i++) {
		free(links->at[i].url);
		free(links->at[i].fragment);
		free(links->at[i].text);
	}
	free(links->at);
	*links = (WrittenLinks){0};
}
