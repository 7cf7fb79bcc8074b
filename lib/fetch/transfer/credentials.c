#include "fetch/transfer/credentials.h"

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

static bool add_origin(Credentials *credentials, const Given *given)
{
	Url url = {0};
	bool ok = url_parse_typed(&url, str_of(given->value)) ||
		  fail("--%s: %s", option_table[given->id].name, failure());
	if (ok && given->id == OPT_AUTH_ORIGIN) {
		map_put(&credentials->authorised, url_origin(&url), credentials);
	} else if (ok && url.login.n) {
		free(map_take(&credentials->logins, url_origin(&url)));
		map_put(&credentials->logins, url_origin(&url), login_of(&url));
	} else if (ok) {
		ok = fail("--login takes a URL such as https://user:password@example.org");
	}
	url_free(&url);
	return ok;
}

/* As in curl, "Name:" removes a header and "Name;" sends it empty. */
static bool add_header(Credentials *credentials, const char *header)
{
	size_t name = strcspn(header, ":;");
	if (!header_is_token((Str){header, name}) || !header_is_value(str_of(header)) ||
	    (header[name] != ':' && strcmp(header + name, ";") != 0))
		return fail("--header takes 'Name: value', on one line");
	PUSH(credentials->headers, header);
	return true;
}

bool credentials_init(Credentials *credentials, const Options *options)
{
	const char *netrc = opt_text(options, OPT_NETRC_FILE);
	const char *cookie = opt_has(options, OPT_COOKIE) ? opt_text(options, OPT_COOKIE) : "";
	credentials->netrc = netrc || opt_has(options, OPT_NETRC);
	credentials->user = opt_text(options, OPT_USER);
	credentials->cookie = strchr(cookie, '=') ? cookie : NULL;
	if (netrc && eaccess(netrc, R_OK) != 0)
		return fail("cannot read --netrc-file %s: %s", netrc, strerror(errno));
	if (credentials->user &&
	    (!strchr(credentials->user, ':') || !header_is_value(str_of(credentials->user))))
		return fail("--user takes USER:PASSWORD, on one line");
	if (!header_is_value(str_of(credentials->cookie)))
		return fail("--cookie takes NAME=VALUE on one line, or a file");

	bool ok = true;
	EACH_OPTION (use, options, OPT_HEADER)
		ok = ok && add_header(credentials, use->value);
	EACH_OPTION (use, options, OPT_AUTH_ORIGIN)
		ok = ok && add_origin(credentials, use);
	EACH_OPTION (use, options, OPT_LOGIN)
		ok = ok && add_origin(credentials, use);
	return ok;
}

void credentials_free(Credentials *credentials)
{
	map_free(&credentials->authorised, NULL);
	map_free(&credentials->logins, free);
	free(credentials->headers.at);
}

bool credentials_are_unused(const Credentials *credentials)
{
	return !credentials->authorised.n && (credentials->headers.n || credentials->user ||
					      credentials->cookie || credentials->netrc);
}

struct curl_slist *credentials_apply(const Credentials *credentials, CURL *easy, const Url *url,
				     const Url *typed, Str cookie)
{
	Str origin = url_origin(url);
	bool typed_origin = str_eq(origin, url_origin(typed));
	bool trusted = credentials->authorised.n ? map_get(&credentials->authorised, origin) != NULL
						 : typed_origin;

	char *own = typed->login.n && typed_origin ? login_of(typed) : NULL;
	const char *login = own ? own : map_get(&credentials->logins, origin);
	if (!login && trusted)
		login = credentials->user;
	curl_easy_setopt(easy, CURLOPT_USERPWD, login);
	free(own);
	Buf cookies = {0};
	buf_add(&cookies, cookie);
	if (trusted && credentials->cookie)
		cookies_add_given(credentials->jar, url, str_of(credentials->cookie), &cookies);
	curl_easy_setopt(easy, CURLOPT_COOKIE, cookies.n ? buf_cstr(&cookies) : NULL);
	buf_free(&cookies);
	curl_easy_setopt(easy, CURLOPT_NETRC,
			 (long)(trusted && credentials->netrc && !login ? CURL_NETRC_OPTIONAL
									: CURL_NETRC_IGNORED));

	struct curl_slist *headers = NULL;
	for (size_t i = 0; trusted && i < credentials->headers.n; i++)
		headers = curl_slist_append(headers, credentials->headers.at[i]);
	return headers;
}
