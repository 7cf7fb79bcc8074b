#include "fetch/transfer/connection.h"

#include "base/error.h"
#include "url/address.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <unistd.h>

#define NAME_SECONDS 60L
enum { MOST_NAMES = 512 };

void connection_note_sent(Connection *connection)
{
	if (!connection->sent)
		connection->request->on_sent(connection->request->context,
					     connection->request->owner);
	connection->sent = true;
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
	Connection *connection = context;
	const Request *request = connection->request;
	/* A request that may reach private addresses can have left this connection open. */
	if (request->public_only && !is_proxy(remote_port, request->url) && is_private(remote)) {
		cause_set(connection->cause, "private", "the host's address is not public");
		return CURL_PREREQFUNC_ABORT;
	}
	/* When a connection ends with no answer, libcurl would ask again out of turn. */
	if (connection->sent) {
		connection->unanswered = true;
		cause_set(connection->cause, "network", "the connection closed with no answer");
		return CURL_PREREQFUNC_ABORT;
	}
	connection->endpoints = (Endpoints){.port = remote_port, .local_port = local_port};
	snprintf(connection->endpoints.address, sizeof connection->endpoints.address, "%s", remote);
	connection_note_sent(connection);
	return CURL_PREREQFUNC_OK;
}

/* Checking the very address that is connected to leaves no gap for a name that changes its answer.
 */
static curl_socket_t on_open_socket(void *context, curlsocktype purpose,
				    struct curl_sockaddr *address)
{
	(void)purpose;
	Connection *connection = context;
	Client *client = connection->client;
	if (connection->request->public_only &&
	    is_proxy(port_of(&address->addr), connection->request->url)) {
		if (!client->warned_of_proxy)
			report("the proxy looks up names, so it must refuse those with private addresses");
		client->warned_of_proxy = true;
	} else if (connection->request->public_only && !address_is_public(&address->addr)) {
		connection->refused_address = true;
		return CURL_SOCKET_BAD;
	}
	connection->tried_address = true;
	int fd = socket(address->family, address->socktype | SOCK_CLOEXEC, address->protocol);
	if (fd < 0 && (errno == EMFILE || errno == ENFILE || errno == ENOBUFS || errno == ENOMEM)) {
		failure_set("cannot open a socket: %s", strerror(errno));
		cause_set_ours(connection->cause, failure());
	}
	client->highest_socket = MAX(client->highest_socket, fd);
	client->open_sockets += fd >= 0;
	return fd;
}

static int on_lookup(void *resolver, void *reserved, void *context)
{
	(void)resolver, (void)reserved;
	((Connection *)context)->client->lookups++;
	return 0;
}

static int on_close(void *client, curl_socket_t fd)
{
	((Client *)client)->open_sockets--;
	return close(fd);
}

/*
 * After each transfer libcurl walks through all the names that it knows, to drop the old ones. With
 * thousands of hosts that would be most of the work, so now and then one transfer empties the
 * cache.
 */
static void limit_names(Client *client, CURL *easy, bool fresh_connection)
{
	bool forget = fresh_connection || client->lookups >= MOST_NAMES;
	if (forget)
		client->lookups = 0;
	curl_easy_setopt(easy, CURLOPT_DNS_CACHE_TIMEOUT, forget ? 0L : NAME_SECONDS);
}

/*
 * Among many hosts, a connection is closed with the last request that waits for it. Left open, it
 * would take memory, and libcurl 7.88 searches for ever after among the hosts that it has evicted.
 */
static void limit_connections(const Connection *connection, CURL *easy)
{
	int64_t many =
		connection->client->kept_connections / (connection->request->is_first ? 8 : 2);
	curl_easy_setopt(
		easy, CURLOPT_FORBID_REUSE,
		(long)(connection->request->is_last && connection->client->open_sockets > many));
}

void connection_prepare(Connection *connection, CURL *easy)
{
	limit_names(connection->client, easy, connection->request->fresh_connection);
	curl_easy_setopt(easy, CURLOPT_FRESH_CONNECT, (long)connection->request->fresh_connection);
	limit_connections(connection, easy);
}

void connection_attach(Connection *connection, Client *client, CURL *easy)
{
	curl_easy_setopt(easy, CURLOPT_CLOSESOCKETFUNCTION, on_close);
	curl_easy_setopt(easy, CURLOPT_CLOSESOCKETDATA, client);
	curl_easy_setopt(easy, CURLOPT_OPENSOCKETFUNCTION, on_open_socket);
	curl_easy_setopt(easy, CURLOPT_OPENSOCKETDATA, connection);
	curl_easy_setopt(easy, CURLOPT_PREREQFUNCTION, on_connected);
	curl_easy_setopt(easy, CURLOPT_PREREQDATA, connection);
	curl_easy_setopt(easy, CURLOPT_RESOLVER_START_FUNCTION, on_lookup);
	curl_easy_setopt(easy, CURLOPT_RESOLVER_START_DATA, connection);
}

static bool proxy_is_untrusted(const Connection *connection, CURL *easy)
{
	long problem = 0;
	curl_easy_getinfo(easy, CURLINFO_PROXY_SSL_VERIFYRESULT, &problem);
	return problem && connection->client->certificates.verify_proxy;
}

static unsigned quirk_needed(const Connection *connection, CURLcode result)
{
	if (result == CURLE_PEER_FAILED_VERIFICATION)
		return connection->client->certificates.file_first ? QUIRK_ALL_CERTIFICATES : 0;
	return strstr(connection->curl_detail, "HTTP_1_1_REQUIRED") ? QUIRK_HTTP_1 : 0;
}

void connection_explain(Connection *connection, CURL *easy, CURLcode result, unsigned quirks)
{
	int unwatched = connection->client->loop.error;
	if (unwatched) {
		failure_set("cannot watch a connection: %s", strerror(unwatched));
		cause_set_ours(connection->cause, failure());
	} else if (connection->refused_address && !connection->tried_address) {
		cause_set(connection->cause, "private", "the host's address is not public");
	} else if (result == CURLE_PEER_FAILED_VERIFICATION &&
		   proxy_is_untrusted(connection, easy)) {
		cause_set(connection->cause, "connect",
			  "the proxy's certificate could not be verified; see --proxy-cacert");
	} else {
		cause_of_curl(connection->cause, result, connection->curl_detail, connection->sent);
		unsigned quirk = quirk_needed(connection, result) & ~quirks;
		if (quirk) {
			client_add_quirk(connection->client, connection->request->url, quirk);
			connection->unanswered = true;
		}
	}
}

static bool same_endpoints(const Endpoints *a, const Endpoints *b)
{
	return a->local_port && a->local_port == b->local_port && a->port == b->port &&
	       strcmp(a->address, b->address) == 0;
}

bool connection_is_shared(const Connection *a, const Connection *b)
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
bool connection_shut_if_silent(const Connection *connection, Millis silence)
{
	for (int fd = 0; connection->request->url->https && connection->sent &&
			 fd <= connection->client->highest_socket;
	     fd++) {
		if (!has_endpoints(fd, &connection->endpoints))
			continue;
		struct tcp_info info;
		return getsockopt(fd, IPPROTO_TCP, TCP_INFO, &info, &(socklen_t){sizeof info}) ==
			       0 &&
		       info.tcpi_last_data_recv >= silence && shutdown(fd, SHUT_RDWR) == 0;
	}
	return false;
}
