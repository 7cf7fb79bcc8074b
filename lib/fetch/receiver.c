#include "fetch/receiver.h"

#include "base/error.h"
#include "fetch/headers.h"
#include "fetch/robots.h"
#include "record/status.h"

/* An unwanted body of up to SMALL_BODY is read and dropped, which saves the connection. */
enum { HEADERS_LIMIT = 256 << 10, SMALL_BODY = 16 << 10 };

bool receiver_fail(Receiver *receiver, const char *error, const char *detail)
{
	receiver->error = error;
	snprintf(receiver->detail, sizeof receiver->detail, "%s", detail);
	return false;
}

static bool too_large(Receiver *receiver)
{
	failure_set("the body is over %zu bytes; see --max-size", receiver->client->max_size);
	return receiver_fail(receiver, "too-large", failure());
}

/* Of a redirect or an error, the status is worth having without the body. */
static bool undecodable(Receiver *receiver, const char *detail)
{
	if (status_ok(receiver->status))
		return receiver_fail(receiver, "encoding", detail);
	download_clear(&receiver->download);
	receiver->omitted = receiver->enough = true;
	return false;
}

/* Decides from the headers whether to read the body. */
static bool end_headers(Receiver *receiver)
{
	Str headers = buf_str(&receiver->headers);
	Str type = headers_media_type(headers, &receiver->type);
	Want want = receiver->want;
	int64_t length = -1;
	str_to_int(headers_get(headers, S("Content-Length")), &length);

	receiver->headed = true;
	if (receiver->status == 407)
		return receiver_fail(receiver, "connect",
				     "the proxy answered 407; see --proxy-user");
	if (receiver->status == 204 || receiver->status == 304)
		return true;
	receiver->omitted = want == WANT_ROBOTS ? !status_ok(receiver->status)
						: want == WANT_STATUS ||
							  (want == WANT_BODY &&
							   !client_wants(receiver->client, type));
	if ((receiver->enough = receiver->omitted))
		return length >= 0 && length <= SMALL_BODY;
	if (!decoder_open(&receiver->decoder, headers))
		return undecodable(receiver, failure());
	return want == WANT_ROBOTS || receiver->decoder ||
	       length <= (int64_t)receiver->client->max_size || too_large(receiver);
}

static bool take_header(Receiver *receiver, Str line)
{
	if ((receiver->header_bytes += line.n) > HEADERS_LIMIT)
		return receiver_fail(receiver, "too-large", "the headers are over 256 KiB");
	if (receiver->headed) /* a trailer */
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
		return end_headers(receiver);
	}
	return true;
}

static bool take_decoded(void *owner, Str bytes)
{
	Receiver *receiver = owner;
	Download *download = &receiver->download;
	if (receiver->want == WANT_ROBOTS) {
		bytes = str_upto(bytes, ROBOTS_LIMIT - download->size);
		receiver->enough = download->size + bytes.n == ROBOTS_LIMIT;
	} else if (download->size + bytes.n > receiver->client->max_size) {
		return too_large(receiver);
	}
	return download_add(download, bytes) ? !receiver->enough
					     : receiver_fail(receiver, "network", failure());
}

static bool take_body(Receiver *receiver, Str bytes)
{
	/* Chunks may run on past the length that was announced. */
	if (receiver->omitted)
		return (receiver->dropped += bytes.n) <= SMALL_BODY;
	Decoded result = decoder_feed(receiver->decoder, bytes, take_decoded, receiver);
	if (result == DECODE_DAMAGED)
		return undecodable(receiver, "the body is not in its Content-Encoding");
	receiver->enough |= result == DECODE_ENDED;
	return result == DECODE_MORE;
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

void receiver_init(Receiver *receiver, Client *client, CURL *easy)
{
	*receiver = (Receiver){.client = client, .easy = easy, .download.held = &client->held};
	curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, on_header);
	curl_easy_setopt(easy, CURLOPT_HEADERDATA, receiver);
	curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, on_body);
	curl_easy_setopt(easy, CURLOPT_WRITEDATA, receiver);
}

void receiver_clear(Receiver *receiver)
{
	decoder_free(receiver->decoder);
	download_clear(&receiver->download);
	*receiver = (Receiver){
		.client = receiver->client,
		.easy = receiver->easy,
		.headers = receiver->headers,
		.type = receiver->type,
		.download = receiver->download,
	};
}

void receiver_free(Receiver *receiver)
{
	buf_free(&receiver->headers);
	buf_free(&receiver->type);
	buf_free(&receiver->download.memory);
}
