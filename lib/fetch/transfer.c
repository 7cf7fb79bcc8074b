#include "fetch/transfer.h"

#include "base/error.h"
#include "fetch/headers.h"
#include "url/address.h"

#include <netinet/in.h>

/* How far a request has got. */
typedef struct {
	Micros started;
	bool refused_address, tried_address, sent, unanswered;
} Phase;

struct Transfer {
	Client *client;
	CURL *easy;
	struct curl_slist *sent_headers;
	Request request;
	Phase progress;
	Receiver receiver;
	bool uses_jar;
	Buf scratch;
	char curl_detail[CURL_ERROR_SIZE];
};

static void note_sent(Transfer *transfer)
{
	if (!transfer->progress.sent)
		transfer->request.on_sent(transfer->request.context, transfer->request.owner);
	transfer->progress.sent = true;
}

static int64_t port_of(const Url *url)
{
	int64_t port = url->https ? 443 : 80;
	if (url_port(url).n)
		str_to_int(str_from(url_port(url), 1), &port);
	return port;
}

static bool is_private(Transfer *transfer, const char *address)
{
	transfer->scratch.n = 0;
	buf_printf(&transfer->scratch, strchr(address, ':') ? "[%s]" : "%s", address);
	return host_is_private(buf_str(&transfer->scratch));
}

static int on_connected(void *context, char *remote, char *local, int remote_port, int local_port)
{
	(void)local, (void)local_port;
	Transfer *transfer = context;
	/* A request that may reach private addresses can have left this connection open. */
	if (transfer->request.public_only && remote_port == port_of(transfer->request.url) &&
	    is_private(transfer, remote)) {
		receiver_fail(&transfer->receiver, "private", "the host's address is not public");
		return CURL_PREREQFUNC_ABORT;
	}
	/* When a reused connection closes with no answer, libcurl would ask again out of turn. */
	if (transfer->progress.sent) {
		transfer->progress.unanswered = true;
		receiver_fail(&transfer->receiver, "network",
			      "the connection closed with no answer");
		return CURL_PREREQFUNC_ABORT;
	}
	note_sent(transfer);
	return CURL_PREREQFUNC_OK;
}

/* libcurl does not say whose socket it opens, but only a proxy's can have another port. */
static bool is_proxy(const struct curl_sockaddr *address, const Url *url)
{
	struct sockaddr_in start; /* an IPv6 address has its port in the same place */
	memcpy(&start, &address->addr, sizeof start);
	return ntohs(start.sin_port) != port_of(url);
}

/* Checking the very address that is dialled leaves no gap for a name that changes its answer. */
static curl_socket_t on_dial(void *context, curlsocktype purpose, struct curl_sockaddr *address)
{
	(void)purpose;
	Transfer *transfer = context;
	Client *client = transfer->client;
	if (transfer->request.public_only && is_proxy(address, transfer->request.url)) {
		if (!client->warned_of_proxy)
			report("the proxy looks up names, so it must refuse those with private addresses");
		client->warned_of_proxy = true;
	} else if (transfer->request.public_only && !address_is_public(&address->addr)) {
		transfer->progress.refused_address = true;
		return CURL_SOCKET_BAD;
	}
	transfer->progress.tried_address = true;
	return socket(address->family, address->socktype | SOCK_CLOEXEC, address->protocol);
}

static Transfer *transfer_new(Client *client)
{
	Transfer *transfer = mem_new(sizeof *transfer);
	CURL *easy = transfer->easy = client_handle(client);
	transfer->client = client;
	receiver_init(&transfer->receiver, client, easy);
	curl_easy_setopt(easy, CURLOPT_PRIVATE, transfer);
	curl_easy_setopt(easy, CURLOPT_ERRORBUFFER, transfer->curl_detail);
	curl_easy_setopt(easy, CURLOPT_OPENSOCKETFUNCTION, on_dial);
	curl_easy_setopt(easy, CURLOPT_OPENSOCKETDATA, transfer);
	curl_easy_setopt(easy, CURLOPT_PREREQFUNCTION, on_connected);
	curl_easy_setopt(easy, CURLOPT_PREREQDATA, transfer);
	return transfer;
}

static void transfer_free(Transfer *transfer)
{
	curl_easy_cleanup(transfer->easy);
	receiver_free(&transfer->receiver);
	buf_free(&transfer->scratch);
	free(transfer);
}

void transfer_pool_free(TransferPool *pool)
{
	for (size_t i = 0; i < pool->spare.n; i++)
		transfer_free(pool->spare.at[i]);
	free(pool->spare.at);
}

static void add_header(Transfer *transfer, Str name, Str value)
{
	buf_set(&transfer->scratch, name);
	buf_add(&transfer->scratch, S(": "));
	buf_add(&transfer->scratch, value);
	transfer->sent_headers =
		curl_slist_append(transfer->sent_headers, buf_cstr(&transfer->scratch));
}

static bool has_header(const Transfer *transfer, Str name)
{
	for (const struct curl_slist *sent = transfer->sent_headers; sent; sent = sent->next)
		if (str_case_eq((Str){sent->data, strcspn(sent->data, ":;")}, name))
			return true;
	return false;
}

/* Adds a header, unless the request has one of that name. */
static void offer_header(Transfer *transfer, Str name, Str value)
{
	if (!has_header(transfer, name))
		add_header(transfer, name, value);
}

static void set_payload(Transfer *transfer, const Payload *payload)
{
	if (!payload->post) {
		curl_easy_setopt(transfer->easy, CURLOPT_HTTPGET, 1L);
		return;
	}
	Str data = buf_str(&payload->data);
	curl_easy_setopt(transfer->easy, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)data.n);
	curl_easy_setopt(transfer->easy, CURLOPT_POSTFIELDS, data.p);
	if (payload->type.n)
		offer_header(transfer, S("Content-Type"), buf_str(&payload->type));
	/* With no value, it keeps libcurl from waiting for a 100 Continue. */
	offer_header(transfer, S("Expect"), S(""));
}

Transfer *transfer_start(TransferPool *pool, const Request *request)
{
	Client *client = pool->client;
	/* A handle that has used the jar cannot be made to leave it alone. */
	Transfer *transfer = pool->spare.n && !request->own_cookies
				     ? pool->spare.at[--pool->spare.n]
				     : transfer_new(client);
	CURL *easy = transfer->easy;
	if (client->cookies.store && !request->own_cookies && !transfer->uses_jar) {
		curl_easy_setopt(easy, CURLOPT_COOKIEFILE, "");
		transfer->uses_jar = true;
	}
	transfer->request = *request;
	transfer->receiver.want = request->want;
	transfer->progress = (Phase){.started = clock_steady_micros()};
	transfer->sent_headers =
		access_grant(&transfer->client->access, easy, request->url, request->typed,
			     request->own_cookies ? request->cookie : S(""));
	set_payload(transfer, request->payload);
	for (Str lines = request->headers; lines.n;) {
		Str value = str_cut(&lines, '\n'), name = str_cut(&value, ':');
		offer_header(transfer, name, str_trim(value));
	}
	curl_easy_setopt(easy, CURLOPT_HTTPHEADER, transfer->sent_headers);
	buf_set(&transfer->scratch, url_text(request->url));
	curl_easy_setopt(easy, CURLOPT_URL, buf_cstr(&transfer->scratch));
	/* Wait to share an HTTP/2 connection. Without TLS that would take a whole response. */
	curl_easy_setopt(easy, CURLOPT_PIPEWAIT, (long)request->url->https);
	curl_easy_setopt(easy, CURLOPT_TIMEOUT_MS,
			 (long)(request->listen ? request->listen : client->max_time));
	loop_add(&client->loop, easy);
	return transfer;
}

static const char *error_of(CURLcode result, const Phase *progress)
{
	switch (result) {
	case CURLE_URL_MALFORMAT:
		return "url";
	case CURLE_COULDNT_RESOLVE_HOST:
		return "dns";
	case CURLE_COULDNT_CONNECT:
		return "connect";
	case CURLE_SSL_CONNECT_ERROR:
		return "tls";
	case CURLE_PEER_FAILED_VERIFICATION:
	case CURLE_SSL_CACERT_BADFILE:
		return "certificate";
	case CURLE_BAD_CONTENT_ENCODING:
		return "encoding";
#if CURL_AT_LEAST_VERSION(8, 6, 0)
	case CURLE_TOO_LARGE:
#endif
	case CURLE_OUT_OF_MEMORY: /* an older libcurl's answer to a header line of over 100 KiB */
		return "too-large";
	case CURLE_OPERATION_TIMEDOUT:
		return progress->sent ? "timeout" : "connect";
	default:
		return progress->sent ? "network" : "connect";
	}
}

/* Whether a whole response came. If not, notes why. */
static bool succeeded(Transfer *transfer, CURLcode result)
{
	const Phase *progress = &transfer->progress;
	Receiver *receiver = &transfer->receiver;
	if (receiver->error)
		return false;
	if (receiver->enough ||
	    (result == CURLE_OPERATION_TIMEDOUT && transfer->request.listen && receiver->headed))
		return true;
	if (result == CURLE_OK && receiver->headed)
		return decoder_is_whole(receiver->decoder) ||
		       receiver_fail(receiver, "network", "the compressed body is cut short");
	if (result == CURLE_OK)
		return receiver_fail(receiver, "network", "the response ended within its headers");
	if (progress->refused_address && !progress->tried_address)
		return receiver_fail(receiver, "private", "the host's address is not public");
	/* libcurl quotes a proxy's URL that it cannot use, password and all. */
	const char *detail = transfer->curl_detail;
	return receiver_fail(receiver, error_of(result, progress),
			     *detail && !strchr(detail, '@') ? detail : curl_easy_strerror(result));
}

static void describe(Transfer *transfer, Response *response)
{
	Cookies *cookies = &transfer->client->cookies;
	response->status = transfer->receiver.status;
	response->omitted = transfer->receiver.omitted;
	response->type = buf_str(&transfer->receiver.type);
	response->headers = response->raw_headers = buf_str(&transfer->receiver.headers);
	if (response->status >= 400)
		response->retry_after = headers_retry_after(response->headers);
	if (cookies->store) {
		response->set_cookie = headers_get(response->headers, S("Set-Cookie")).n > 0;
		response->headers = headers_mask_cookies(response->headers, &transfer->scratch);
		cookies->changed |= response->set_cookie;
	}
}

Transfer *transfer_take(Client *client, void **owner, Response *response)
{
	CURLcode result;
	CURL *easy = loop_take(&client->loop, &result);
	if (!easy)
		return NULL;
	char *pointer = NULL;
	curl_off_t elapsed = 0;
	curl_easy_getinfo(easy, CURLINFO_PRIVATE, &pointer);
	curl_easy_getinfo(easy, CURLINFO_TOTAL_TIME_T, &elapsed);
	Transfer *transfer = (void *)pointer;
	Receiver *receiver = &transfer->receiver;

	*owner = transfer->request.owner;
	*response = (Response){.started = transfer->progress.started, .elapsed = elapsed};
	if (succeeded(transfer, result) && !download_read(&receiver->download, &response->body))
		receiver_fail(receiver, "network", failure());
	response->unanswered = transfer->progress.unanswered;
	response->error = receiver->error;
	if (response->error)
		response->detail = receiver->detail;
	else
		describe(transfer, response);
	note_sent(transfer);
	return transfer;
}

void transfer_release(TransferPool *pool, Transfer *transfer)
{
	/*
	 * libcurl 7.88 counts a handle's lost connections for life, and fails the sixth. It also
	 * keeps a Host header's name, and would send that site's cookies with the handle's next
	 * request.
	 */
	bool spoiled = transfer->receiver.error || has_header(transfer, S("Host")) ||
		       transfer->request.own_cookies;
	curl_easy_setopt(transfer->easy, CURLOPT_HTTPHEADER, NULL);
	curl_slist_free_all(transfer->sent_headers);
	receiver_clear(&transfer->receiver);
	if (spoiled)
		transfer_free(transfer);
	else
		PUSH(pool->spare, transfer);
}

void transfer_abort(TransferPool *pool, Transfer *transfer)
{
	loop_remove(&pool->client->loop, transfer->easy);
	note_sent(transfer);
	transfer_release(pool, transfer);
}
