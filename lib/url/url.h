/* http and https URLs, parsed as the WHATWG URL Standard says. */
#ifndef SWIM_URL_H
#define SWIM_URL_H

#include "base/buf.h"

/* A longer URL is skipped by a crawl. The parser itself has no limit. */
enum { URL_LIMIT = 8192 };

/* Empty when zeroed. Parsing into it again reuses its memory; url_free releases that. */
typedef struct {
	Buf text;  /* serialised, without credentials or fragment; all printable ASCII */
	Buf login; /* "user:password", percent-encoded, if the input itself had either */
	bool https;
	/*
	 * Set it before parsing to keep a hash route at the end of `text`. That is a fragment that
	 * starts with #/ or #!, by which a script chooses the page to show.
	 */
	bool keeps_route;
	size_t route_length;                   /* with its # */
	size_t host_end, path_start, path_end; /* offsets in `text` */
} Url;

/*
 * Parses `input`, which is UTF-8, against `base`, which may be NULL but not `url` itself.
 * `charset` is the name of the page's encoding (see charset.h), used for the query; empty means
 * UTF-8. Fails for an invalid URL or another scheme, with a cause that does not quote the input.
 */
bool url_parse(Url *url, Str input, const Url *base, Str charset);

/* Parses a redirect's Location. One with no fragment keeps the route of `from` (RFC 9110, 10.2.2).
 */
bool url_parse_location(Url *url, Str location, const Url *from);

/*
 * Parses a URL as a person types or saves it: spaces or quotes around it, and https if it has no
 * scheme. What is more likely a mistake than a host name is refused, with the cause.
 */
bool url_parse_typed(Url *url, Str input);
/* Fails if these first bytes of a URL list show that it is compressed, or in UTF-16. */
bool url_list_is_text(Str start);
/* Whether a line of a URL list is blank or a # comment. */
bool url_line_is_comment(Str line);
/* The scheme that `input` starts with, as written and without its colon, or empty. */
Str url_scheme_of(Str input);

/* Whether an href may end in a hash route. */
static inline bool href_has_route(Str href)
{
	str_cut(&href, '#');
	return href.n && (href.p[0] == '/' || href.p[0] == '!');
}

void url_drop_route(Url *url);
void url_copy(Url *to, const Url *from);
void url_free(Url *url);

static inline Str url_text(const Url *url)
{
	return buf_str(&url->text);
}

/* The URL without its hash route: what a server is asked for. */
static inline Str url_resource(const Url *url)
{
	return str_upto(url_text(url), url->text.n - url->route_length);
}

/* "#/a/b", or empty */
static inline Str url_route(const Url *url)
{
	return str_from(url_text(url), url_resource(url).n);
}

/* "https://example.org:8443" */
static inline Str url_origin(const Url *url)
{
	return str_upto(url_text(url), url->path_start);
}

/* "example.org", "127.0.0.1" or "[::1]" */
static inline Str url_host(const Url *url)
{
	return str_from(str_upto(url_text(url), url->host_end), url->https ? 8 : 7);
}

/* ":8443", or empty for the scheme's own port */
static inline Str url_port(const Url *url)
{
	return str_from(url_origin(url), url->host_end);
}

/* "/a/b" */
static inline Str url_path(const Url *url)
{
	return str_from(str_upto(url_text(url), url->path_end), url->path_start);
}

/* "/a/b?c=d" */
static inline Str url_target(const Url *url)
{
	return str_from(url_resource(url), url->path_start);
}

#endif
