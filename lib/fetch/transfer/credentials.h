/* Credentials and -H headers, and which origins may have them. No message here quotes a secret. */
#ifndef SWIM_CREDENTIALS_H
#define SWIM_CREDENTIALS_H

#include "fetch/transfer/cookies.h"

/* Empty when zeroed. */
typedef struct {
	Map authorised; /* the origins of --auth-origin */
	Map logins;     /* from origin to its own "user:password" */
	ARRAY(const char *) headers;
	const char *user, *cookie;
	const Cookies *jar; /* whose cookies take the place of `cookie` */
	bool netrc;
} Credentials;

/* Whether or not it succeeds, the caller frees it with credentials_free. */
bool credentials_init(Credentials *credentials, const Options *options);
void credentials_free(Credentials *credentials);
/* Whether there are secrets that no job would be sent, since no origin is authorised. */
bool credentials_are_unused(const Credentials *credentials);

/*
 * Sets what a request for `url` may carry, and clears what the handle carried before. `typed` is
 * the URL as the user gave it, if this request comes of one, and otherwise empty. `cookie` is
 * sent whatever the origin. Returns the headers to send, which the caller frees.
 */
struct curl_slist *credentials_apply(const Credentials *credentials, CURL *easy, const Url *url,
				     const Url *typed, Str cookie);

#endif
