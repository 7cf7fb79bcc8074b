/* When two URLs are the same page, and when one is a trap. */
#ifndef SWIM_NORMAL_H
#define SWIM_NORMAL_H

#include "url/url.h"

/*
 * Appends the path, query and hash route in the form that all spellings of a page share: unreserved
 * escapes decoded, the others in upper case, and parameters stably sorted by name.
 */
void url_key(Buf *out, const Url *url);
/* Removes each `name` parameter from the query and the hash route, and each `;name=value` from the
 * path. */
void url_strip_param(Url *url, Str name);
/* Whether a path segment stands more than three times in a row. */
bool url_repeats(const Url *url);

#endif
