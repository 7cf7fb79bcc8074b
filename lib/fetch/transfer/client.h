/* What all transfers share: the options, checked once, and libcurl's state. */
#ifndef SWIM_CLIENT_H
#define SWIM_CLIENT_H

#include "fetch/body/content.h"
#include "fetch/transfer/certificates.h"
#include "fetch/transfer/cookies.h"
#include "fetch/transfer/credentials.h"
#include "fetch/transfer/event_loop.h"
#include "fetch/transfer/local_site.h"

/* What an origin has been found to need. */
typedef enum {
	QUIRK_HTTP_1 = 1 << 0,
	QUIRK_ALL_CERTIFICATES = 1 << 1, /* see certificates_apply */
} Quirk;

/* Zeroed before client_open. */
typedef struct {
	const Options *options;
	const char *user_agent;
	size_t max_size;
	Millis max_time;
	bool public_only, warned_of_proxy;
	int64_t capacity;  /* how many transfers the limit on open files allows */
	char *large_files; /* an absolute path, or NULL */
	BodyPool bodies;
	int open_sockets, highest_socket;
	int64_t kept_connections; /* how many libcurl keeps open */
	int lookups;              /* since libcurl last forgot the names that it had looked up */
	Map quirks;               /* by origin */
	Certificates certificates;
	Credentials credentials;
	Cookies cookies;
	LocalSites local;
	EventLoop loop;
	CURLSH *share;
	struct curl_slist *resolve;
} Client;

/* Fails if an option is wrong. Either way, the caller ends with client_close. */
bool client_open(Client *client, const Options *options);
void client_close(Client *client);

/* A handle with the settings that hold for every request. The caller frees it. */
CURL *client_handle(const Client *client, unsigned quirks);
unsigned client_quirks(const Client *client, const Url *url);
void client_add_quirk(Client *client, const Url *url, Quirk quirk);

#endif
