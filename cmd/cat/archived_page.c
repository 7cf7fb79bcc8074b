#include "cat/archived_page.h"

#include "base/error.h"
#include "export/warc.h"
#include "http/headers.h"
#include "record/keys.h"
#include "record/meta.h"
#include "url/url.h"

#include <time.h>

void archived_request_read(ArchivedRequest *request, const WarcRecord *record)
{
	Message message = {0};
	message_read_head(&message, buf_str(&record->block));
	Str method = str_cut(&message.start_line, ' ');
	bool posted = str_eq(method, S("POST"));
	request->meta.n = 0;
	if (posted && !warc_is_segment(record) && message_decode_body(&message, S(""), false)) {
		Str type = headers_get(buf_str(&message.headers), S("Content-Type"));
		meta_add(&request->meta, "method", method);
		meta_add(&request->meta, "data", str_upto(message.body, DATA_LIMIT + 1));
		if (type.n)
			meta_add(&request->meta, "content-type", type);
	}
	request->unsupported =
		posted ? !request->meta.n || !meta_check(buf_str(&request->meta), RECORD_PAGE)
		       : method.n && !str_eq(method, S("GET"));
	message_free(&message);
}

/* A resource or a conversion has a body and a type, and nothing of HTTP. */
static void read_bare_body(Message *message, const WarcRecord *record)
{
	message->status = 200;
	message->too_large = false;
	message->headers.n = 0;
	buf_printf(&message->headers, "Content-Type: %.*s",
		   FMT(warc_field(record, "Content-Type")));
	message->body = buf_str(&record->block);
}

bool archived_page_read(ArchivedPage *page, const WarcRecord *record, bool lacks_segments)
{
	Message *message = &page->message;
	page->truncated = lacks_segments ? S("unspecified") : warc_field(record, "WARC-Truncated");
	if (record->type == WARC_RESPONSE)
		message_read_head(message, buf_str(&record->block));
	else
		read_bare_body(message, record);
	if (!message->status)
		return fail("it holds no HTTP response");
	if (!record->too_large &&
	    !message_decode_body(message, warc_url(record, "WARC-Target-URI"), page->truncated.n))
		return false;
	message->too_large |= record->too_large;
	return true;
}

static void add_time(Buf *meta, Str date)
{
	struct tm parts = {0};
	char *text = str_dup(date);
	const char *rest = strptime(text, "%Y-%m-%dT%T", &parts);
	if (rest && timegm(&parts) > 0) {
		Millis fraction = *rest == '.' && ascii_digit(rest[1])
					  ? (Millis)(MIN(strtod(rest, NULL), 0.999) * SECOND + 0.5)
					  : 0;
		meta_add_time(meta, "time", timegm(&parts) * SECOND + fraction);
	}
	free(text);
}

/* Sets the page's URL and what swim's own archives say of rendering: see export/warc.h. */
static void add_rendering(ArchivedPage *page, const WarcRecord *record)
{
	Buf *meta = &page->meta;
	Str url = buf_set(&page->url, warc_url(record, "WARC-Target-URI"));
	Str left_at = warc_field(record, "Swim-Rendered-URI");
	bool is_original = warc_field(record, "Swim-Original").n;
	if (left_at.n || is_original)
		meta_add_int(meta, "rendered", 1);
	Url final = {.keeps_route = true};
	if (left_at.n && !str_eq(left_at, url) && url_parse(&final, left_at, NULL, S("")))
		meta_add(meta, "final", url_text(&final));
	url_free(&final);
	if (str_starts(warc_field(record, "WARC-Target-URI"), RENDERED_PREFIX))
		meta_add_int(meta, "has-original", 1);
	if (is_original) {
		meta_add_int(meta, "original", 1);
		buf_add(&page->url, S("#!original"));
	}
}

/* A revisit has the status and headers of its own visit, unless that was a 304 or kept none. */
static const Message *head_of(ArchivedPage *page, const WarcRecord *record)
{
	if (record->type != WARC_REVISIT)
		return &page->message;
	message_read_head(&page->revisit, buf_str(&record->block));
	bool has_own =
		page->revisit.status && page->revisit.status != 304 && page->revisit.headers.n;
	return has_own ? &page->revisit : &page->message;
}

void archived_page_print(ArchivedPage *page, const WarcRecord *record,
			 const ArchivedRequest *request, PageChoice *choice, Buf *out)
{
	const Message *head = head_of(page, record);
	Str body = page->message.too_large ? S("") : page->message.body;
	Buf *meta = &page->meta;
	meta->n = 0;
	add_time(meta, warc_field(record, "WARC-Date"));
	meta_add_int(meta, "archived", 1);
	add_rendering(page, record);
	if (page->message.too_large || (page->truncated.n && !body.n))
		meta_add(meta, "body", S("omitted"));
	else if (page->truncated.n)
		meta_add(meta, "truncated", page->truncated);
	meta_copy(meta, buf_str(&request->meta));
	Str type = headers_media_type(buf_str(&head->headers), &page->scratch);
	if (!page_choice_takes(choice, buf_str(&page->url), head->status, type))
		return;

	record_begin(out, RECORD_PAGE);
	record_add(out, S(""));
	record_add(out, buf_str(&page->url));
	record_add(out, S(""));
	record_add(out, S(""));
	record_add_escaped(out, buf_str(meta));
	buf_printf(out, "\t%d", head->status);
	record_add(out, type);
	record_add(out, headers_mask(buf_str(&head->headers), true, &page->scratch));
	record_add(out, body);
	record_end(out, RECORD_PAGE);
}

void archived_page_free(ArchivedPage *page)
{
	message_free(&page->message);
	message_free(&page->revisit);
	buf_free(&page->meta);
	buf_free(&page->url);
	buf_free(&page->scratch);
}
