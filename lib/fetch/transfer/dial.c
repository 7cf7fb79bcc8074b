#include "fetch/transfer/dial.h"

#include "base/error.h"
#include "url/address.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <unistd.h>

#define NAME_SECONDS 60L
enum { MOST_NAMES = 512 };

void dial_note_sent(Dial *dial)
{
	if (!dial->sent)
		dial->request->on_sent(dial->request->context, dial->request->owner);
	dial->sent = true;
}

/* libcurl does not say whose socket it opens, but only a proxy's can have another port. */
static bool is_proxy(int port, const Url *url)
{
	int64_t own = url->https ? 443 : 80;
	if (url_port(url).n)
		str_to_int(str_from(url_port(url), 1), &own);
	return port != own;
}

static int port_of(const void *address)
{
	struct sockaddr_in start; /* an IPv6 address has its port in the same place */
	memcpy(&start, address, sizeof start);
	return ntohs(start.sin_port);
}

static bool is_private(const char *address)
{
	char host[INET6_ADDRSTRLEN + 2];
	snprintf(host, sizeof host, strchr(address, ':') ? "[%s]" : "%s", address);
	return host_is_private(str_of(host));
}

/* NOLINTNEXTLINE(readability-non-const-parameter): libcurl fixes the type */
static int on_connected(void *context, char *remote, char *local, int remote_port, int local_port)
{
	(void)local;
	Dial *dial = context;
	const Request *request = dial->request;
	/* A request that may reach private addresses can have left this connection open. */
	if (request->public_only && !is_proxy(remote_port, request->url) && is_private(remote)) {
		cause_set(dial->cause, "private", "the host's address is not public");
		return CURL_PREREQFUNC_ABORT;
	}
	/* When a connection ends with no answer, libcurl would ask again out of turn. */
	if (dial->sent) {
		if (strstr(dial->curl_detail, "HTTP_1_1_REQUIRED"))
			client_add_quirk(dial->client, request->url, QUIRK_HTTP_1);
		dial->unanswered = true;
		cause_set(dial->cause, "network", "the connection closed with no answer");
		return CURL_PREREQFUNC_ABORT;
	}
	dial->endpoints = (Endpoints){.port = remote_port, .local_port = local_port};
	snprintf(dial->endpoints.address, sizeof dial->endpoints.address, "%s", remote);
	dial_note_sent(dial);
	return CURL_PREREQFUNC_OK;
}

/* Checking the very address that is dialled leaves no gap for a name that changes its answer. */
static curl_socket_t on_dial(void *context, curlsocktype purpose, struct curl_sockaddr *address)
{
	(void)purpose;
	Dial *dial = context;
	Client *client = dial->client;
	if (dial->request->public_only && is_proxy(port_of(&address->addr), dial->request->url)) {
		if (!client->warned_of_proxy)
			report("the proxy looks up names, so it must refuse those with private addresses");
		client->warned_of_proxy = true;
	} else if (dial->request->public_only && !address_is_public(&address->addr)) {
		dial->refused_address = true;
		return CURL_SOCKET_BAD;
	}
	dial->tried_address = true;
	int fd = socket(address->family, address->socktype | SOCK_CLOEXEC, address->protocol);
	if (fd < 0 && (errno == EMFILE || errno == ENFILE || errno == ENOBUFS || errno == ENOMEM)) {
		failure_set("cannot open a socket: %s", strerror(errno));
		cause_set_ours(dial->cause, failure());
	}
	client->highest_socket = MAX(client->highest_socket, fd);
	client->open_sockets += fd >= 0;
	return fd;
}

static int on_lookup(void *resolver, void *reserved, void *context)
{
	(void)resolver, (void)reserved;
	((Dial *)context)->client->lookups++;
	return 0;
}

static int on_close(void *client, curl_socket_t fd)
{
	((Client *)client)->open_sockets--;
	return close(fd);
}

/*
 * After each transfer libcurl walks through all the names that it knows, to drop the old ones. With
 * thousands of hosts that would be most of the work, so now and then a transfer takes all for old.
 */
static void limit_names(Client *client, CURL *easy, bool afresh)
{
	bool forget = afresh || client->lookups >= MOST_NAMES;
	if (forget)
		client->lookups = 0;
	curl_easy_setopt(easy, CURLOPT_DNS_CACHE_TIMEOUT, forget ? 0L : NAME_SECONDS);
}

/*
 * Among many hosts, a connection is closed with the last request that waits for it. Left open, it
 * would take memory, and libcurl 7.88 searches for ever after among the hosts that it has evicted.
 */
static void limit_connections(const Dial *dial, CURL *easy)
{
	int64_t many = dial->client->kept_connections / (dial->request->is_first ? 8 : 2);
	curl_easy_setopt(easy, CURLOPT_FORBID_REUSE,
			 (long)(dial->request->is_last && dial->client->open_sockets > many));
}

void dial_prepare(Dial *dial, CURL *easy)
{
	limit_names(dial->client, easy, dial->request->afresh);
	curl_easy_setopt(easy, CURLOPT_FRESH_CONNECT, (long)dial->request->afresh);
	limit_connections(dial, easy);
}

void dial_attach(Dial *dial, Client *client, CURL *easy)
{
	curl_easy_setopt(easy, CURLOPT_CLOSESOCKETFUNCTION, on_close);
	curl_easy_setopt(easy, CURLOPT_CLOSESOCKETDATA, client);
	curl_easy_setopt(easy, CURLOPT_OPENSOCKETFUNCTION, on_dial);
	curl_easy_setopt(easy, CURLOPT_OPENSOCKETDATA, dial);
	curl_easy_setopt(easy, CURLOPT_PREREQFUNCTION, on_connected);
	curl_easy_setopt(easy, CURLOPT_PREREQDATA, dial);
	curl_easy_setopt(easy, CURLOPT_RESOLVER_START_FUNCTION, on_lookup);
	curl_easy_setopt(easy, CURLOPT_RESOLVER_START_DATA, dial);
}

static bool proxy_is_untrusted(const Dial *dial, CURL *easy)
{
	long problem = 0;
	curl_easy_getinfo(easy, CURLINFO_PROXY_SSL_VERIFYRESULT, &problem);
	return problem && dial->client->trust.verify_proxy;
}

static unsigned quirk_needed(const Dial *dial, CURLcode result)
{
	if (result == CURLE_PEER_FAILED_VERIFICATION)
		return dial->client->trust.file_first ? QUIRK_ALL_CERTIFICATES : 0;
	return strstr(dial->curl_detail, "HTTP_1_1_REQUIRED") ? QUIRK_HTTP_1 : 0;
}

void dial_explain(Dial *dial, CURL *easy, CURLcode result, unsigned quirks)
{
	int unwatched = dial->client->loop.error;
	if (unwatched) {
		failure_set("cannot watch a connection: %s", strerror(unwatched));
		cause_set_ours(dial->cause, failure());
	} else if (dial->refused_address && !dial->tried_address) {
		cause_set(dial->cause, "private", "the host's address is not public");
	} else if (result == CURLE_PEER_FAILED_VERIFICATION && proxy_is_untrusted(dial, easy)) {
		cause_set(dial->cause, "connect",
			  "the proxy's certificate could not be verified; see --proxy-cacert");
	} else {
		cause_of_curl(dial->cause, result, dial->curl_detail, dial->sent);
		unsigned quirk = quirk_needed(dial, result) & ~quirks;
		if (quirk) {
			client_add_quirk(dial->client, dial->request->url, quirk);
			dial->unanswered = true;
		}
	}
}

static bool same_endpoints(const Endpoints *a, const Endpoints *b)
{
	return a->local_port && a->local_port == b->local_port && a->port == b->port &&
	       strcmp(a->address, b->address) == 0;
}

bool dial_shares_connection(const Dial *a, const Dial *b)
{
	return same_endpoints(&a->endpoints, &b->endpoints);
}

static bool has_endpoints(int fd, const Endpoints *wanted)
{
	struct sockaddr_storage storage = {0};
	struct sockaddr *address = (struct sockaddr *)&storage;
	socklen_t size = sizeof storage;
	if (getsockname(fd, address, &size) != 0 || port_of(address) != wanted->local_port)
		return false;
	size = sizeof storage;
	if (getpeername(fd, address, &size) != 0)
		return false;
	Endpoints found = {.port = port_of(address), .local_port = wanted->local_port};
	return getnameinfo(address, size, found.address, sizeof found.address, NULL, 0,
			   NI_NUMERICHOST) == 0 &&
	       same_endpoints(&found, wanted);
}

/* libcurl names a transfer's socket only when no other transfer shares it, so it is looked for. */
bool dial_shut_if_silent(const Dial *dial, Millis silence)
{
	for (int fd = 0;
	     dial->request->url->https && dial->sent && fd <= dial->client->highest_socket; fd++) {
		if (!has_endpoints(fd, &dial->endpoints))
			continue;
		struct tcp_info info;
		return getsockopt(fd, IPPROTO_TCP, TCP_INFO, &info, &(socklen_t){sizeof info}) ==
			       0 &&
		       info.tcpi_last_data_recv >= silence && shutdown(fd, SHUT_RDWR) == 0;
	}
	return false;
}
