#include "common/stored.h"

#include "base/error.h"
#include "html/tokenizer.h"
#include "http/headers.h"
#include "http/status.h"
#include "record/meta.h"
#include "scan/values.h"
#include "url/url.h"

const Row *stored_next(Listing *listing, StoredPage *page)
{
	const Row *row;
	rows_select_by_page(listing->rows);
	while ((row = listing_next(listing)) && !rows_page(listing->rows, row, page)) {
		if (listing->url_count) {
			failure_set("it has no page: it is %.*s (%.*s)", FMT(row->state),
				    FMT(row->reason));
			listing_fault(listing, row);
		}
	}
	return row;
}

static void explain_spooled(Str meta)
{
	Buf host = {0}, file = {0};
	meta_text(meta, "warc-host", &host);
	meta_text(meta, "warc-file", &file);
	failure_set("its body was not kept: swim-spool left it in %.*s on %.*s", FMT(file),
		    FMT(host));
	buf_free(&host);
	buf_free(&file);
}

bool stored_body(Listing *listing, Rows *rows, const Row *row, const StoredPage *page,
		 Bodiless *bodiless, Str *body)
{
	if (page->status && rows_body(rows, page, body))
		return true;
	*body = S("");
	if (!page->status)
		return false;
	bool spooled = !page->body && meta_has(page->meta, "warc-file");
	if (!page->body && meta_has(page->meta, "file")) {
		bodiless->large++;
	} else if (!page->body && !spooled && meta_has(page->meta, "body")) {
		bodiless->unwanted++;
	} else if (page->body || !bodiless->lacking++) {
		if (spooled)
			explain_spooled(page->meta);
		listing_fault(listing, row);
	}
	return false;
}

void stored_report(const Bodiless *bodiless)
{
	if (bodiless->large)
		report("the text of large files is not read: %lld of these pages",
		       (long long)bodiless->large);
	if (bodiless->lacking > 1)
		report("the bodies of %lld pages in all were not kept",
		       (long long)bodiless->lacking);
}

Str stored_location(const Row *row, const StoredPage *page, Buf *out)
{
	Str headers = page->headers, location;
	if (!status_redirects(page->status) || !headers_next(&headers, S("Location"), &location))
		return S("");
	Url base = {.keeps_route = true}, target = {0};
	/* A hash route names a page only in a crawl that renders, so elsewhere it is dropped. */
	target.keeps_route = href_has_route(row->url) || meta_has(page->meta, "rendered");
	bool valid = url_parse(&base, row->url, NULL, S("")) &&
		     url_parse_location(&target, location, &base);
	buf_set(out, valid ? url_text(&target) : location);
	url_free(&base);
	url_free(&target);
	return buf_str(out);
}

Str stored_refresh(const Document *document, Str headers)
{
	enum { LONGEST_NOTICE = 500, LONGEST_DELAY = 10 };
	Str content = headers_get(headers, S("Refresh"));
	Tokenizer tokenizer = {.rest = document_is_html(document) ? document->text : S(""),
			       .xml = document->syntax == SYNTAX_XHTML};
	size_t text = 0;
	bool in_noscript = false;
	for (const Token *token; text <= LONGEST_NOTICE && (token = token_next(&tokenizer));) {
		if (token->kind == TOKEN_TEXT)
			text += token->place == IN_RAW_TEXT ? 0 : str_trim(token->text).n;
		else if (token->element == EL_NOSCRIPT)
			in_noscript = token->kind == TOKEN_START;
		else if (token->element == EL_META && !content.n && !in_noscript &&
			 str_case_eq(token_attribute(token, S("http-equiv")), S("refresh")))
			content = str_trim(token_attribute(token, S("content")));
	}
	tokenizer_free(&tokenizer);
	int64_t delay = 0;
	for (size_t i = 0; i < content.n && ascii_digit(content.p[i]) && delay <= LONGEST_DELAY;
	     i++)
		delay = 10 * delay + content.p[i] - '0';
	return text <= LONGEST_NOTICE && delay <= LONGEST_DELAY ? refresh_url(content) : S("");
}
