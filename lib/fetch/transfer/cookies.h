/* The cookies that all transfers share, and the Netscape file that keeps them. */
#ifndef SWIM_COOKIES_H
#define SWIM_COOKIES_H

#include "base/map.h"
#include "base/microseconds.h"
#include "base/options.h"
#include "url/url.h"

#include <curl/curl.h>

/* Off when zeroed. */
typedef struct {
	CURL *store; /* a handle that only reaches the shared cookies; NULL when they are off */
	char *jar;
	Map set;     /* "HOST NAME" for each cookie of -b NAME=VALUE that the host has set since */
	Map weights; /* by site, no less than its cookies weigh; it spares most requests a look at
			them */
	bool changed;
	Micros next_save;
} Cookies;

/* Whether or not it succeeds, the caller frees them with cookies_free. */
bool cookies_init(Cookies *cookies, const Options *options, CURLSH *share);
void cookies_free(Cookies *cookies);

/* Does nothing if they are on. */
bool cookies_turn_on(Cookies *cookies, CURLSH *share);
/* Takes a line of a Netscape cookie file, which may be blank or a comment. */
bool cookies_add(Cookies *cookies, Str line);
/* Appends such a line for each cookie. */
void cookies_list(const Cookies *cookies, Buf *out);

/* Fails if libcurl would leave out some cookies of a request whose other headers have that size. */
bool cookies_fit(Cookies *cookies, const Url *url, size_t headers_size);
/* Notes which of the `given` "NAME=VALUE; ..." a response's Set-Cookie headers name. */
void cookies_note_set(Cookies *cookies, const Url *url, Str headers, Str given);
/* Appends those of the `given` that the site has neither replaced nor removed for this URL. */
void cookies_add_given(const Cookies *cookies, const Url *url, Str given, Buf *header);

/* When the jar should next be saved, or NEVER. */
static inline Micros cookies_due(const Cookies *cookies)
{
	return cookies->jar && cookies->changed ? cookies->next_save : NEVER;
}

/* Replaces the jar in one step, with a file that only its owner can read. */
bool cookies_save(Cookies *cookies);

#endif
