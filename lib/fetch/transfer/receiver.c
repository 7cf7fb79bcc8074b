#include "fetch/transfer/receiver.h"

#include "base/error.h"
#include "fetch/transfer/body_limits.h"
#include "http/download.h"
#include "http/headers.h"
#include "http/media_type.h"
#include "http/status.h"
#include "scan/values.h"

/* An unwanted body of up to SMALL_BODY is read and dropped, which saves the connection. */
enum { HEADERS_LIMIT = 256 << 10, SMALL_BODY = 16 << 10 };

void receiver_expect(Receiver *receiver, const Request *request, Outgoing *outgoing)
{
	receiver->request = request;
	receiver->ranged = outgoing_has(outgoing, S("Range"));
	if (!body_may_be_large_file(request->purpose))
		return;
	receiver->partial =
		(PartialFile){.folder = receiver->client->large_files, .url = request->url};
	Buf range = {0};
	Str validator;
	if (receiver->partial.folder && !receiver->ranged && !request->post.is &&
	    partial_find(&receiver->partial, &range, &validator)) {
		outgoing_offer(outgoing, S("Range"), buf_str(&range));
		outgoing_offer(outgoing, S("If-Range"), validator);
	}
	buf_free(&range);
}

/* The headers as a record may show them. */
static Str receiver_headers(Receiver *receiver)
{
	return headers_mask(buf_str(&receiver->headers), receiver->client->cookies.store,
			    &receiver->masked);
}

/* Takes the answer to a request for the rest of a large file. */
static bool resume(Receiver *receiver)
{
	PartialFile *partial = &receiver->partial;
	Content *content = &receiver->content;
	Str headers = buf_str(&receiver->headers);
	int status = receiver->status;
	if (status == 206 && decoder_open(&content->decoder, headers) && !content->decoder &&
	    partial_continues(partial, headers)) {
		receiver->status = 200;
		buf_set(&receiver->headers, buf_str(&partial->headers));
		content->in_file = true;
		return true;
	}
	/* After any other answer, such as 503 or a redirect to a login, the part may yet serve. */
	if (status_ok(status) || status == 304 || status == 404 || status == 410 || status == 416)
		partial_discard(partial);
	receiver->restart = status == 206 || status == 416;
	return !receiver->restart ||
	       cause_set(&receiver->cause, "network", "the file changed in mid-download");
}

static bool is_unasked_part(const Receiver *receiver)
{
	ContentRange range;
	return receiver->status == 206 && !receiver->ranged &&
	       !(headers_content_range(buf_str(&receiver->headers), &range) && range.first == 0 &&
		 range.last == range.length - 1);
}

static bool open_content(Receiver *receiver)
{
	Content *content = &receiver->content;
	const Request *request = receiver->request;
	if (is_unasked_part(receiver))
		return cause_set(&receiver->cause, "network",
				 "the server sent only a part of the body");
	if (!decoder_open(&content->decoder, buf_str(&receiver->headers))) {
		content->damaged = true;
		return cause_set(&receiver->cause, "encoding", failure());
	}
	content->is_gzip_file =
		request->purpose <= FOR_SEED &&
		download_is_gzip_file(url_path(request->url), buf_str(&receiver->type),
				      buf_str(&receiver->headers));
	content->coding = request->wire ? decoder_coding(content->decoder) : NULL;
	content->limit = body_size_limit(receiver->client, request);
	content->cut_at_limit = request->purpose == FOR_ROBOTS;
	content->may_be_sitemap =
		body_may_be_sitemap(receiver->client, request, buf_str(&receiver->type));
	if (receiver->partial.folder && status_ok(receiver->status)) {
		content->partial = &receiver->partial;
		if (receiver->status == 200 && !request->post.is)
			content->resume_headers = receiver_headers(receiver);
	}
	return content_begin(content);
}

static BodyNeed need_of(const Receiver *receiver, Str type)
{
	const Request *request = receiver->request;
	if (request->purpose == FOR_STATUS && status_ok(receiver->status) &&
	    media_type_is_html(type) && opt_has(receiver->client->options, OPT_EXTERNAL_ANCHORS))
		return NEED_BODY;
	/* Few servers know the type of a web application's manifest. */
	Str manifest = S("application/manifest+json");
	if (path_is_of_manifest(url_path(request->url)) &&
	    media_type_listed(receiver->client->options, OPT_TYPE, manifest))
		type = manifest;
	return body_need(receiver->client, request->purpose, receiver->status, type);
}

bool receiver_take_headers(Receiver *receiver, int status)
{
	receiver->status = status;
	receiver->headers_done = true;
	receiver->set_cookie = headers_get(buf_str(&receiver->headers), S("Set-Cookie")).n > 0;
	if (receiver->status == 407)
		return cause_set(&receiver->cause, "connect",
				 "the proxy answered 407; see --proxy-user");
	if (receiver->partial.open && !resume(receiver))
		return false;
	Str type = headers_media_type(buf_str(&receiver->headers), &receiver->type);
	int64_t length = receiver->content.length = headers_length(buf_str(&receiver->headers));
	if (receiver->request->head) {
		receiver->omitted = true;
		return true;
	}
	if (receiver->status == 204 || receiver->status == 304)
		return true;
	BodyNeed need = need_of(receiver, type);
	receiver->unwanted = need == NEED_LINKS;
	if (need != NEED_NOTHING)
		return open_content(receiver);
	receiver->omitted = true;
	receiver->content.in_file = false;
	return length >= 0 && length <= SMALL_BODY;
}

static bool take_header(Receiver *receiver, Str line)
{
	if ((receiver->header_bytes += line.n) > HEADERS_LIMIT)
		return cause_set(&receiver->cause, "too-large", "the headers are over 256 KiB");
	if (receiver->headers_done) /* a trailer */
		return true;
	if (!receiver->status) {
		long status = 0;
		curl_easy_getinfo(receiver->easy, CURLINFO_RESPONSE_CODE, &status);
		receiver->status = (int)status;
		receiver->headers.n = 0;
	} else if (line.p[0] != '\r' && line.p[0] != '\n') {
		headers_add(&receiver->headers, line);
	} else if (receiver->status < 200) {
		receiver->status = 0;
	} else {
		return receiver_take_headers(receiver, receiver->status);
	}
	return true;
}

static bool take_body(Receiver *receiver, Str bytes)
{
	/* Chunks may run on past the length that was announced. */
	if (receiver->omitted)
		return (receiver->dropped += bytes.n) <= SMALL_BODY;
	return content_add(&receiver->content, bytes);
}

static size_t on_header(char *bytes, size_t one, size_t count, void *receiver)
{
	(void)one;
	return count && take_header(receiver, (Str){bytes, count}) ? count : 0;
}

static size_t on_body(char *bytes, size_t one, size_t count, void *receiver)
{
	(void)one;
	return count && take_body(receiver, (Str){bytes, count}) ? count : 0;
}

bool receiver_can_spare_body(const Receiver *receiver)
{
	return receiver->headers_done &&
	       (receiver->omitted || (status_redirects(receiver->status) &&
				      headers_get(buf_str(&receiver->headers), S("Location")).n));
}

static bool body_is_whole(Receiver *receiver, bool complete)
{
	const Content *content = &receiver->content;
	const PartialFile *partial = &receiver->partial;
	if (content->damaged && !receiver->cause.error)
		return cause_set(&receiver->cause, "encoding",
				 "the body is not in its Content-Encoding");
	if (receiver->cause.error || content->enough)
		return !receiver->cause.error;
	/* A server may give the length from before compressing, or some other that is too large. */
	if (!complete)
		return content->length >= 0 && content->decoding && content->whole &&
		       (content->ended || content->length == (int64_t)content->plain.size);
	if (!content->whole)
		return cause_set(&receiver->cause, "network", "the compressed body is cut short");
	if (content->in_file && partial->length >= 0 && partial->size != partial->length)
		return cause_set(&receiver->cause, "network",
				 "the server sent only a part of the body");
	return true;
}

bool receiver_end(Receiver *receiver, bool complete)
{
	if (!receiver->headers_done) {
		if (complete && !receiver->cause.error)
			cause_set(&receiver->cause, "network",
				  "the response ended within its headers");
		return false;
	}
	content_end(&receiver->content);
	if (!receiver->omitted && body_is_whole(receiver, complete))
		return true;
	/* A redirect, or an error that cannot be decoded, is still useful for its status. */
	bool spared = receiver_can_spare_body(receiver) ||
		      (receiver->content.damaged && !status_ok(receiver->status));
	if (!spared || receiver->cause.ours)
		return false;
	content_clear(&receiver->content);
	receiver->cause.error = NULL;
	receiver->omitted = true;
	return true;
}

void receiver_describe(Receiver *receiver, Response *response)
{
	response->status = receiver->status;
	response->omitted = receiver->omitted || receiver->content.in_file;
	response->unwanted = receiver->unwanted;
	response->type = buf_str(&receiver->type);
	response->raw_headers = buf_str(&receiver->headers);
	response->headers = receiver_headers(receiver);
	response->set_cookie = receiver->set_cookie && receiver->client->cookies.store;
	if (response->status >= 400)
		response->retry_after = headers_retry_after(response->headers);
	response->size = receiver->partial.size;
	/* Only a stream that is whole, with nothing after it, can be read by any program. */
	Content *content = &receiver->content;
	if (content->coding && content->ended && !content->enough && !response->omitted &&
	    spill_buffer_read(&content->wire, &response->wire))
		response->coding = content->coding;
}

void receiver_init(Receiver *receiver, Client *client, CURL *easy)
{
	*receiver = (Receiver){.client = client, .easy = easy};
	content_init(&receiver->content, &client->bodies, &receiver->cause);
	curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, on_header);
	curl_easy_setopt(easy, CURLOPT_HEADERDATA, receiver);
	curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, on_body);
	curl_easy_setopt(easy, CURLOPT_WRITEDATA, receiver);
}

void receiver_clear(Receiver *receiver)
{
	content_clear(&receiver->content);
	partial_close(&receiver->partial);
	*receiver = (Receiver){
		.client = receiver->client,
		.easy = receiver->easy,
		.headers = receiver->headers,
		.type = receiver->type,
		.masked = receiver->masked,
		.content = receiver->content,
	};
}

void receiver_free(Receiver *receiver)
{
	buf_free(&receiver->headers);
	buf_free(&receiver->type);
	buf_free(&receiver->masked);
	content_free(&receiver->content);
}
