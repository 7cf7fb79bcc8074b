/* A browser's cookies and localStorage, in the JSON that Playwright saves. All of it is secret. */
#ifndef SWIM_STORAGE_STATE_H
#define SWIM_STORAGE_STATE_H

#include "base/map.h"
#include "url/url.h"

/* Empty when zeroed. */
typedef struct {
	Buf cookies;    /* as lines of a Netscape cookie file */
	Map cross_site; /* those with SameSite=None, by cookie_key */
	Buf script;     /* fills the localStorage of a new document; empty if there is none */
	Map secrets;    /* the tokens in its values */
} StorageState;

/* No failure quotes the file. Whether or not it succeeds, the caller calls storage_state_free. */
bool storage_state_read(StorageState *state, const char *path);
void storage_state_free(StorageState *state);

/* Appends text, with a short hash in place of each secret in it. */
void storage_state_mask(const StorageState *state, Buf *out, Str text);
/* Likewise for a URL, whose origin stays as it is. */
void storage_state_mask_url(const StorageState *state, Buf *out, const Url *url);
/* Likewise for the headers of a response from that URL. */
void storage_state_mask_headers(const StorageState *state, Buf *out, Str headers, const Url *from);
/* Whether text has a secret that is too long to be there by chance. */
bool storage_state_is_shown(const StorageState *state, Str text);

#endif
