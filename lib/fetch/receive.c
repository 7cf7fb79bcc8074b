#include "fetch/receive.h"

#include "base/error.h"
#include "fetch/headers.h"
#include "fetch/robots.h"
#include "record/status.h"

/* An unwanted body of up to SMALL_BODY is read and dropped, which saves the connection. */
enum { HEADERS_LIMIT = 256 << 10, SMALL_BODY = 16 << 10 };

bool reception_fail(Reception *reception, const char *error, const char *detail)
{
	reception->error = error;
	snprintf(reception->detail, sizeof reception->detail, "%s", detail);
	return false;
}

static bool too_large(Reception *reception)
{
	failure_set("the body is over %zu bytes; see --max-size", reception->client->max_size);
	return reception_fail(reception, "too-large", failure());
}

/* Of a redirect or an error, the status is worth having without the body. */
static bool undecodable(Reception *reception, const char *detail)
{
	if (status_ok(reception->status))
		return reception_fail(reception, "encoding", detail);
	download_clear(&reception->download);
	reception->omitted = reception->enough = true;
	return false;
}

/* Decides from the headers whether to read the body. */
static bool end_headers(Reception *reception)
{
	Str headers = buf_str(&reception->headers);
	Str type = headers_media_type(headers, &reception->type);
	Want want = reception->want;
	int64_t length = -1;
	str_to_int(headers_get(headers, S("Content-Length")), &length);

	reception->headed = true;
	if (reception->status == 407)
		return reception_fail(reception, "connect",
				      "the proxy answered 407; see --proxy-user");
	if (reception->status == 204 || reception->status == 304)
		return true;
	reception->omitted =
		want == WANT_ROBOTS ? !status_ok(reception->status)
				    : want == WANT_STATUS || !client_wants(reception->client, type);
	if ((reception->enough = reception->omitted))
		return length >= 0 && length <= SMALL_BODY;
	if (!decoder_open(&reception->decoder, headers))
		return undecodable(reception, failure());
	return want == WANT_ROBOTS || reception->decoder ||
	       length <= (int64_t)reception->client->max_size || too_large(reception);
}

static bool take_header(Reception *reception, Str line)
{
	if ((reception->header_bytes += line.n) > HEADERS_LIMIT)
		return reception_fail(reception, "too-large", "the headers are over 256 KiB");
	if (reception->headed) /* a trailer */
		return true;
	if (!reception->status) {
		long status = 0;
		curl_easy_getinfo(reception->easy, CURLINFO_RESPONSE_CODE, &status);
		reception->status = (int)status;
		reception->headers.n = 0;
	} else if (line.p[0] != '\r' && line.p[0] != '\n') {
		headers_add(&reception->headers, line);
	} else if (reception->status < 200) {
		reception->status = 0;
	} else {
		return end_headers(reception);
	}
	return true;
}

static bool take_decoded(void *owner, Str bytes)
{
	Reception *reception = owner;
	Download *download = &reception->download;
	if (reception->want == WANT_ROBOTS) {
		bytes = str_upto(bytes, ROBOTS_LIMIT - download->size);
		reception->enough = download->size + bytes.n == ROBOTS_LIMIT;
	} else if (download->size + bytes.n > reception->client->max_size) {
		return too_large(reception);
	}
	return download_add(download, bytes) ? !reception->enough
					     : reception_fail(reception, "network", failure());
}

static bool take_body(Reception *reception, Str bytes)
{
	/* Chunks may run on past the length that was announced. */
	if (reception->omitted)
		return (reception->dropped += bytes.n) <= SMALL_BODY;
	Decoded result = decoder_feed(reception->decoder, bytes, take_decoded, reception);
	if (result == DECODE_DAMAGED)
		return undecodable(reception, "the body is not in its Content-Encoding");
	reception->enough |= result == DECODE_ENDED;
	return result == DECODE_MORE;
}

static size_t on_header(char *bytes, size_t one, size_t count, void *reception)
{
	(void)one;
	return count && take_header(reception, (Str){bytes, count}) ? count : 0;
}

static size_t on_body(char *bytes, size_t one, size_t count, void *reception)
{
	(void)one;
	return count && take_body(reception, (Str){bytes, count}) ? count : 0;
}

void reception_init(Reception *reception, Client *client, CURL *easy)
{
	*reception = (Reception){.client = client, .easy = easy, .download.held = &client->held};
	curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, on_header);
	curl_easy_setopt(easy, CURLOPT_HEADERDATA, reception);
	curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, on_body);
	curl_easy_setopt(easy, CURLOPT_WRITEDATA, reception);
}

void reception_clear(Reception *reception)
{
	decoder_free(reception->decoder);
	download_clear(&reception->download);
	*reception = (Reception){
		.client = reception->client,
		.easy = reception->easy,
		.headers = reception->headers,
		.type = reception->type,
		.download = reception->download,
	};
}

void reception_free(Reception *reception)
{
	buf_free(&reception->headers);
	buf_free(&reception->type);
	buf_free(&reception->download.memory);
}
