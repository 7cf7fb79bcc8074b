/* What all transfers share: the options, checked once, and libcurl's state. */
#ifndef SWIM_CLIENT_H
#define SWIM_CLIENT_H

#include "fetch/transfer/access.h"
#include "fetch/transfer/cookies.h"
#include "fetch/transfer/loop.h"
#include "fetch/transfer/trust.h"

/* What an origin has been found to need. */
typedef enum {
	QUIRK_HTTP_1 = 1 << 0,
	QUIRK_ALL_CERTIFICATES = 1 << 1, /* see trust_apply */
} Quirk;

/* Zeroed before client_open. */
typedef struct {
	const Options *options;
	const char *user_agent;
	size_t max_size;
	Millis max_time;
	bool public_only, warned_of_proxy;
	int64_t capacity;   /* how many transfers the limit on open files allows */
	size_t held;        /* see Download */
	int heavy_decoders; /* see Content */
	char *large_files;  /* an absolute path, or NULL */
	int64_t max_file_size;
	bool unwritten; /* some large file needs content_flush */
	int open_sockets, highest_socket;
	int64_t kept_connections; /* how many libcurl keeps open */
	int lookups;              /* since libcurl last forgot the names that it had looked up */
	Map quirks;               /* by origin */
	Trust trust;
	Access access;
	Cookies cookies;
	Loop loop;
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
