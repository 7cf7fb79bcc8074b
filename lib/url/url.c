/* Section 4.4 of the URL Standard, a part at a time instead of a character at a time. */
#include "url/url.h"

#include "base/error.h"
#include "base/utf8.h"
#include "charset/charset.h"
#include "url/hostname.h"
#include "url/percent.h"

static bool is_slash(char c)
{
	return c == '/' || c == '\\';
}

static bool slash_at(Str text, size_t i)
{
	return i < text.n && is_slash(text.p[i]);
}

Str url_scheme_of(Str input)
{
	for (size_t i = 0; i < input.n; i++) {
		char c = input.p[i];
		if (c == ':')
			return str_upto(input, i);
		if (!ascii_letter(c) &&
		    !(i && (ascii_digit(c) || c == '+' || c == '-' || c == '.')))
			break;
	}
	return S("");
}

static void set_login(Url *url, Str login)
{
	percent_encode(&url->login, str_cut(&login, ':'), IN_LOGIN);
	if (url->login.n || login.n)
		buf_addc(&url->login, ':');
	percent_encode(&url->login, login, IN_LOGIN);
}

static bool add_port(Url *url, Str digits)
{
	int port = 0;
	for (size_t i = 0; i < digits.n; i++)
		if (!ascii_digit(digits.p[i]) || (port = port * 10 + digits.p[i] - '0') > 65535)
			return fail("the port is not a number up to 65535");
	if (!digits.n || port == (url->https ? 443 : 80))
		return true;
	while (digits.n > 1 && digits.p[0] == '0')
		digits = str_from(digits, 1);
	buf_addc(&url->text, ':');
	buf_add(&url->text, digits);
	return true;
}

/* Takes the slashes, credentials, host and port from `rest`. */
static bool set_origin(Url *url, Str *rest)
{
	size_t start = 0;
	while (slash_at(*rest, start))
		start++;
	size_t host = start, end = start;
	for (; end < rest->n && !is_slash(rest->p[end]) && rest->p[end] != '?'; end++)
		if (rest->p[end] == '@')
			host = end + 1;
	if (host > start)
		set_login(url, str_from(str_upto(*rest, host - 1), start));
	Str place = str_from(str_upto(*rest, end), host);
	*rest = str_from(*rest, end);

	size_t colon = str_starts(place, S("[")) ? str_find(place, ']') : 0;
	colon += str_find(str_from(place, colon), ':');
	buf_set(&url->text, url->https ? S("https://") : S("http://"));
	if (!host_parse(&url->text, str_upto(place, colon)))
		return false;
	url->host_end = url->text.n;
	if (colon < place.n && !add_port(url, str_from(place, colon + 1)))
		return false;
	url->path_start = url->text.n;
	return true;
}

/* Starts `url` with the first `count` bytes of `base`, which include its origin. */
static void inherit(Url *url, const Url *base, size_t count)
{
	buf_set(&url->text, str_upto(url_text(base), count));
	url->https = base->https;
	url->host_end = base->host_end;
	url->path_start = base->path_start;
	url->path_end = base->path_end;
}

static void drop_last_segment(Url *url)
{
	while (!str_ends(url_text(url), S("/")))
		url->text.n--;
}

/* 1 for a segment that means ".", 2 for "..", and otherwise 0. */
static int dots_in(Str segment)
{
	int dots = 0;
	for (; segment.n; dots++) {
		if (segment.p[0] == '.')
			segment = str_from(segment, 1);
		else if (segment.n >= 3 && segment.p[0] == '%' &&
			 str_case_starts(segment, S("%2e")))
			segment = str_from(segment, 3);
		else
			return 0;
	}
	return dots <= 2 ? dots : 0;
}

/* Appends a segment, and moves `rest` to the slash or question mark that ends it. */
static void add_segment(Buf *text, Str *rest)
{
	char *out = buf_room(text, 3 * rest->n);
	const char *at = rest->p, *end = at + rest->n;
	for (; at < end; at++) {
		char c = *at;
		if (!percent_needed(c, IN_PATH)) {
			*out++ = c;
		} else if (is_slash(c) || c == '?') {
			break;
		} else {
			text->n = (size_t)(out - text->p);
			buf_add_hex(text, S("%"), c);
			out += 3;
		}
	}
	text->n = (size_t)(out - text->p);
	*rest = (Str){at, (size_t)(end - at)};
}

/* Takes a path from `rest`, and appends it to a URL that ends in a slash. */
static void add_path(Url *url, Str *rest)
{
	Buf *text = &url->text;
	for (bool more = true; more; *rest = str_from(*rest, more)) {
		size_t start = text->n;
		add_segment(text, rest);
		more = slash_at(*rest, 0);
		int dots = dots_in(str_from(buf_str(text), start));
		if (dots == 2 && start > url->path_start + 1) {
			text->n = start - 1;
			drop_last_segment(url);
		} else if (dots) {
			text->n = start;
		} else if (more) {
			buf_addc(text, '/');
		}
	}
	url->path_end = text->n;
}

/* Section 1.3: a character that the encoding lacks is sent as an HTML character reference. */
static void add_legacy_query(Buf *out, Str query, const char *charset)
{
	Buf bytes = {0};
	while (query.n) {
		bytes.n = 0;
		query = charset_encode(&bytes, query, charset);
		percent_encode(out, buf_str(&bytes), IN_QUERY);
		uint32_t c;
		size_t length = utf8_decode(query, &c);
		if (length)
			buf_printf(out, "%%26%%23%u%%3B", c);
		else
			percent_encode(out, str_upto(query, length = MIN(query.n, 1)), IN_QUERY);
		query = str_from(query, length);
	}
	buf_free(&bytes);
}

static void add_query(Url *url, Str query, Str charset)
{
	size_t plain = percent_span(query, IN_QUERY);
	buf_add(&url->text, str_upto(query, plain));
	if (plain == query.n)
		return;
	const char *name = charset_named(charset);
	if (name && charset_has_encoder(name))
		add_legacy_query(&url->text, str_from(query, plain), name);
	else
		percent_encode(&url->text, str_from(query, plain), IN_QUERY);
}

/* Sets all that precedes the query, which it leaves in `rest`. */
static bool set_origin_and_path(Url *url, Str *rest, const Url *base)
{
	/* Most absolute links stay on their site, whose origin need not be parsed again. */
	if (base && slash_at(*rest, base->path_start) && str_starts(*rest, url_origin(base))) {
		inherit(url, base, base->path_start + 1);
		*rest = str_from(*rest, base->path_start + 1);
		add_path(url, rest);
		return true;
	}

	Str scheme = url_scheme_of(*rest);
	if (scheme.n) {
		url->https = scheme.n == 5;
		if (scheme.n < 4 || !str_case_starts(S("https"), scheme))
			return fail("the scheme is not http or https");
		*rest = str_from(*rest, scheme.n + 1);
	} else if (base) {
		url->https = base->https;
	} else {
		return fail("there is no scheme");
	}

	if (!base || base->https != url->https || (slash_at(*rest, 0) && slash_at(*rest, 1))) {
		if (!set_origin(url, rest))
			return false;
		buf_addc(&url->text, '/');
	} else if (!rest->n || rest->p[0] == '?') {
		inherit(url, base, rest->n ? base->path_end : url_resource(base).n);
		return true;
	} else {
		inherit(url, base, slash_at(*rest, 0) ? base->path_start + 1 : base->path_end);
		drop_last_segment(url);
	}
	*rest = str_from(*rest, slash_at(*rest, 0));
	add_path(url, rest);
	return true;
}

static bool is_tab_or_newline(char c)
{
	return c == '\t' || c == '\n' || c == '\r';
}

/* Returns `input` without the white space that URLs ignore. Only tabs and newlines inside it call
 * for a copy. */
static Str clean(Str input, Buf *copy)
{
	while (input.n && (unsigned char)input.p[0] <= ' ')
		input = str_from(input, 1);
	while (input.n && (unsigned char)input.p[input.n - 1] <= ' ')
		input.n--;
	size_t plain = percent_span(input, IN_QUERY);
	if (plain == input.n || input.p[plain] == '#')
		return plain ? str_upto(input, plain) : S("");

	input.n = str_find(input, '#');
	while (plain < input.n && !is_tab_or_newline(input.p[plain]))
		plain++;
	if (plain == input.n)
		return input;
	for (size_t i = 0; i < input.n; i++)
		if (!is_tab_or_newline(input.p[i]))
			buf_addc(copy, input.p[i]);
	return buf_str(copy);
}

/* A second # starts an anchor within the route's page. A bare #! is a link that leads nowhere. */
static void add_route(Url *url, Str input)
{
	str_cut(&input, '#');
	Str route = str_trim(str_cut(&input, '#'));
	if (!str_starts(route, S("/")) && !(str_starts(route, S("!")) && route.n > 1))
		return;
	size_t start = url->text.n;
	buf_addc(&url->text, '#');
	for (size_t i = 0; i < route.n; i++) {
		unsigned char c = (unsigned char)route.p[i];
		if (c > ' ' && c <= '~' && !strchr("\"<>`", c))
			buf_addc(&url->text, route.p[i]);
		else if (!is_tab_or_newline(route.p[i]))
			buf_add_hex(&url->text, S("%"), route.p[i]);
	}
	url->route_length = url->text.n - start;
}

bool url_parse(Url *url, Str input, const Url *base, Str charset)
{
	Buf copy = {0};
	Str rest = clean(input, &copy);
	url->login.n = url->route_length = 0;
	bool valid = set_origin_and_path(url, &rest, base);
	if (valid && rest.n)
		add_query(url, rest, charset);
	if (valid && url->keeps_route)
		add_route(url, input);
	if (copy.p)
		buf_free(&copy);
	return valid;
}

bool url_parse_location(Url *url, Str location, const Url *from)
{
	bool valid = url_parse(url, location, from, S(""));
	if (valid && url->keeps_route && str_find(location, '#') == location.n)
		add_route(url, url_route(from));
	return valid;
}

void url_drop_route(Url *url)
{
	url->text.n -= url->route_length;
	url->route_length = 0;
}

void url_copy(Url *to, const Url *from)
{
	inherit(to, from, from->text.n);
	to->route_length = from->route_length;
	buf_set(&to->login, buf_str(&from->login));
}

void url_free(Url *url)
{
	buf_free(&url->text);
	buf_free(&url->login);
	*url = (Url){0};
}
