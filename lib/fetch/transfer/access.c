#include "fetch/transfer/access.h"

#include "base/error.h"
#include "http/headers.h"

#include <errno.h>
#include <unistd.h>

/* The URL's "user:password" without its escapes. The caller frees it. */
static char *login_of(const Url *url)
{
	Buf login = {0};
	Str text = buf_str(&url->login);
	for (size_t i = 0; i < text.n; i++) {
		int byte = text.p[i] == '%' ? hex_byte(str_from(text, i + 1)) : -1;
		buf_addc(&login, (char)(byte > 0 ? byte : text.p[i]));
		i += byte > 0 ? 2 : 0;
	}
	return buf_cstr(&login);
}

static bool add_origin(Access *access, const Given *given)
{
	Url url = {0};
	bool ok = url_parse_typed(&url, str_of(given->value)) ||
		  fail("--%s: %s", option_table[given->id].name, failure());
	if (ok && given->id == OPT_AUTH_ORIGIN) {
		map_put(&access->authorised, url_origin(&url), access);
	} else if (ok && url.login.n) {
		free(map_take(&access->logins, url_origin(&url)));
		map_put(&access->logins, url_origin(&url), login_of(&url));
	} else if (ok) {
		ok = fail("--login takes a URL such as https://user:password@example.org");
	}
	url_free(&url);
	return ok;
}

/* As in curl, "Name:" removes a header and "Name;" sends it empty. */
static bool add_header(Access *access, const char *header)
{
	size_t name = strcspn(header, ":;");
	if (!header_is_token((Str){header, name}) || !header_is_value(str_of(header)) ||
	    (header[name] != ':' && strcmp(header + name, ";") != 0))
		return fail("--header takes 'Name: value', on one line");
	PUSH(access->headers, header);
	return true;
}

bool access_init(Access *access, const Options *options)
{
	const char *netrc = opt_text(options, OPT_NETRC_FILE);
	const char *cookie = opt_has(options, OPT_COOKIE) ? opt_text(options, OPT_COOKIE) : "";
	access->netrc = netrc || opt_has(options, OPT_NETRC);
	access->user = opt_text(options, OPT_USER);
	access->cookie = strchr(cookie, '=') ? cookie : NULL;
	if (netrc && eaccess(netrc, R_OK) != 0)
		return fail("cannot read --netrc-file %s: %s", netrc, strerror(errno));
	if (access->user && (!strchr(access->user, ':') || !header_is_value(str_of(access->user))))
		return fail("--user takes USER:PASSWORD, on one line");
	if (!header_is_value(str_of(access->cookie)))
		return fail("--cookie takes NAME=VALUE on one line, or a file");

	bool ok = true;
	EACH_OPTION (use, options, OPT_HEADER)
		ok = ok && add_header(access, use->value);
	EACH_OPTION (use, options, OPT_AUTH_ORIGIN)
		ok = ok && add_origin(access, use);
	EACH_OPTION (use, options, OPT_LOGIN)
		ok = ok && add_origin(access, use);
	return ok;
}

void access_free(Access *access)
{
	map_free(&access->authorised, NULL);
	map_free(&access->logins, free);
	free(access->headers.at);
}

bool access_is_unused(const Access *access)
{
	return !access->authorised.n &&
	       (access->headers.n || access->user || access->cookie || access->netrc);
}

struct curl_slist *access_grant(const Access *access, CURL *easy, const Url *url, const Url *typed,
				Str cookie)
{
	Str origin = url_origin(url);
	bool at_home = str_eq(origin, url_origin(typed));
	bool trusted =
		access->authorised.n ? map_get(&access->authorised, origin) != NULL : at_home;

	char *own = typed->login.n && at_home ? login_of(typed) : NULL;
	const char *login = own ? own : map_get(&access->logins, origin);
	if (!login && trusted)
		login = access->user;
	curl_easy_setopt(easy, CURLOPT_USERPWD, login);
	free(own);
	Buf cookies = {0};
	buf_add(&cookies, cookie);
	if (trusted && access->cookie)
		buf_printf(&cookies, "%s%s", cookie.n ? "; " : "", access->cookie);
	curl_easy_setopt(easy, CURLOPT_COOKIE, cookies.n ? buf_cstr(&cookies) : NULL);
	buf_free(&cookies);
	curl_easy_setopt(easy, CURLOPT_NETRC,
			 (long)(trusted && access->netrc && !login ? CURL_NETRC_OPTIONAL
								   : CURL_NETRC_IGNORED));

	struct curl_slist *headers = NULL;
	for (size_t i = 0; trusted && i < access->headers.n; i++)
		headers = curl_slist_append(headers, access->headers.at[i]);
	return headers;
}
