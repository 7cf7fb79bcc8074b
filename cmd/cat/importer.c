#include "cat/importer.h"

#include "base/error.h"
#include "http/headers.h"
#include "record/keys.h"
#include "record/meta.h"
#include "url/url.h"

#include <time.h>

static Str field_of(const Importer *importer, Str name)
{
	return headers_get(buf_str(&importer->record.fields), name);
}

/* WARC 1.0's grammar had it in angle brackets, and wget keeps to that. */
static Str target_of(const Importer *importer)
{
	Str url = field_of(importer, S("WARC-Target-URI"));
	if (str_starts(url, S("<")) && str_ends(url, S(">")))
		return (Str){url.p + 1, url.n - 2};
	return url;
}

/* Prints the held response, as the answer to the waiting request if that is for its URL. */
static void print_held(Importer *importer)
{
	ArchivedRequest *request = &importer->request;
	Str url = buf_str(&importer->held_url);
	if (!url.n)
		return;
	bool answers = str_eq(url, buf_str(&request->url));
	if (answers && request->unsupported) {
		importer->passed_over++;
	} else {
		Buf *out = &importer->out;
		meta_copy(&importer->held_meta, answers ? buf_str(&request->meta) : S(""));
		record_begin(out, RECORD_PAGE);
		record_add(out, S(""));
		record_add(out, url);
		record_add(out, S(""));
		record_add(out, S(""));
		record_add_escaped(out, buf_str(&importer->held_meta));
		buf_add(out, buf_str(&importer->held_rest));
		record_end(out, RECORD_PAGE);
	}
	importer->held_url.n = 0;
	request->url.n = answers ? 0 : request->url.n;
}

static void take_request(Importer *importer, Str url)
{
	ArchivedRequest *request = &importer->request;
	Message *message = &importer->message;
	message_read_head(message, buf_str(&importer->record.block));
	Str method = str_cut(&message->start_line, ' ');
	bool posted = str_eq(method, S("POST"));
	buf_set(&request->url, url);
	request->meta.n = 0;
	if (posted && message_decode_body(message, false)) {
		Str type = headers_get(buf_str(&message->headers), S("Content-Type"));
		meta_add(&request->meta, "method", method);
		meta_add(&request->meta, "data", str_upto(message->body, DATA_LIMIT + 1));
		if (type.n)
			meta_add(&request->meta, "content-type", type);
	}
	request->unsupported =
		posted ? !request->meta.n || !meta_check(buf_str(&request->meta), RECORD_PAGE)
		       : method.n && !str_eq(method, S("GET"));
	print_held(importer);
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

/* swim's own archives mark a rendered page, with the URL at which its scripts left it. */
static void add_rendering(Buf *meta, Str url, Str left_at)
{
	Url final = {.keeps_route = true};
	if (left_at.n)
		meta_add_int(meta, "rendered", 1);
	if (left_at.n && !str_eq(left_at, url) && url_parse(&final, left_at, NULL, S("")))
		meta_add(meta, "final", url_text(&final));
	url_free(&final);
}

/* A resource record has a body and a type, and nothing of HTTP. */
static void read_resource(Importer *importer)
{
	Message *message = &importer->message;
	message->status = 200;
	message->too_large = false;
	message->headers.n = 0;
	buf_printf(&message->headers, "Content-Type: %.*s",
		   FMT(field_of(importer, S("Content-Type"))));
	message->body = buf_str(&importer->record.block);
}

/* Holds a response. One whose body is too large is held without it, and reported. */
static bool take_response(Importer *importer, Str url, bool is_resource)
{
	Message *message = &importer->message;
	Str truncated = field_of(importer, S("WARC-Truncated"));
	if (is_resource)
		read_resource(importer);
	else
		message_read_head(message, buf_str(&importer->record.block));
	if (!message->status)
		return fail("it holds no HTTP response");
	if (!importer->record.too_large && !message_decode_body(message, truncated.n))
		return false;
	bool too_large = importer->record.too_large || message->too_large;

	Buf *meta = &importer->held_meta, *rest = &importer->held_rest;
	meta->n = rest->n = 0;
	add_time(meta, field_of(importer, S("WARC-Date")));
	meta_add_int(meta, "archived", 1);
	add_rendering(meta, url, field_of(importer, S("Swim-Rendered-URI")));
	if (too_large || (truncated.n && !message->body.n))
		meta_add(meta, "body", S("omitted"));
	else if (truncated.n)
		meta_add(meta, "truncated", truncated);
	buf_set(&importer->held_url, url);
	buf_printf(rest, "\t%d", message->status);
	record_add(rest, headers_media_type(buf_str(&message->headers), &importer->scratch));
	record_add(rest, headers_mask_cookies(buf_str(&message->headers), &importer->scratch));
	record_add(rest, too_large ? S("") : message->body);
	if (str_eq(url, buf_str(&importer->request.url)))
		print_held(importer);
	return !too_large ||
	       fail("its body is left out, being larger than %zu MiB", BODY_LIMIT >> 20);
}

static bool take_record(Importer *importer)
{
	Str type = field_of(importer, S("WARC-Type")), url = target_of(importer);
	Str scheme = url_scheme_of(url);
	if (!str_case_eq(scheme, S("http")) && !str_case_eq(scheme, S("https")))
		return true;
	bool is_resource = str_case_eq(type, S("resource")),
	     is_revisit = str_case_eq(type, S("revisit"));
	if (str_case_eq(type, S("request"))) {
		take_request(importer, url);
	} else if (is_resource || is_revisit || str_case_eq(type, S("response"))) {
		print_held(importer);
		importer->passed_over += is_revisit;
		bool ok = is_revisit || take_response(importer, url, is_resource);
		importer->request.url.n = 0;
		return ok;
	}
	return true;
}

ImportResult importer_step(Importer *importer)
{
	bool was_searching = importer->searching;
	WarcResult result = warc_record_read(&importer->archive, &importer->record, was_searching);
	importer->searching = result == WARC_DAMAGED;
	if (result != WARC_WHOLE) {
		print_held(importer);
		importer->request.url.n = 0;
	}
	if (result == WARC_END)
		return IMPORT_END;
	/* While searching, a start that leads nowhere is most likely a part of the same damage. */
	if (result == WARC_WHOLE ? take_record(importer)
				 : was_searching && !importer->record.fields.n)
		return IMPORT_MORE;
	failure_set("the record at byte %lld: %s", (long long)importer->record.offset, failure());
	return IMPORT_FAULT;
}

void importer_free(Importer *importer)
{
	Buf *buffers[] = {&importer->out,         &importer->record.fields, &importer->record.block,
			  &importer->request.url, &importer->request.meta,  &importer->held_url,
			  &importer->held_meta,   &importer->held_rest,     &importer->scratch};
	for (size_t i = 0; i < COUNT(buffers); i++)
		buf_free(buffers[i]);
	message_free(&importer->message);
	archive_free(&importer->archive);
}
