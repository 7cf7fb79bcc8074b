/* The rules that say which URLs a run wants. */
#ifndef SWIM_SCOPE_H
#define SWIM_SCOPE_H

#include "base/options.h"
#include "base/pattern.h"
#include "url/url.h"

typedef enum { SCOPE_PREFIX, SCOPE_HOST, SCOPE_DOMAIN, SCOPE_ANY } Reach;

typedef struct {
	Reach reach;
	int64_t depth;
	ARRAY(Pattern) include, exclude;
} Scope;

/* Whether or not it succeeds, the caller frees the scope with scope_free. */
bool scope_init(Scope *scope, const Options *settings);
void scope_free(Scope *scope);

/*
 * Replaces `out` with the URL's root: its host, its domain, or its host and folder, and a final
 * slash. A URL is within reach of a seed when the seed's root is a prefix of its own.
 */
Str scope_root(const Scope *scope, const Url *url, Buf *out);
bool scope_includes(Scope *scope, const Url *url);
bool scope_excludes(Scope *scope, const Url *url);

/* Replaces `out` with the URL's registrable domain, or its host if it has none. */
Str url_domain(const Url *url, Buf *out);

#endif
