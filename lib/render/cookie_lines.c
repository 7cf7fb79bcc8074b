#include "render/cookie_lines.h"

#include "url/scope.h"

#define HTTP_ONLY S("#HttpOnly_")
enum { DOMAIN, SUBDOMAINS, COOKIE_PATH, SECURE, EXPIRES, NAME, VALUE, FIELDS };

static void split(Str line, Str field[FIELDS])
{
	for (int i = 0; i < FIELDS; i++)
		field[i] = str_cut(&line, '\t');
}

static bool is_within(Str domain, Str site)
{
	return str_ends(domain, site) &&
	       (domain.n == site.n || domain.p[domain.n - site.n - 1] == '.');
}

Str cookie_key(Buf *key, Str domain, Str name)
{
	key->n = 0;
	buf_printf(key, "%.*s %.*s", FMT(domain), FMT(name));
	return buf_str(key);
}

void cookie_lines_give(DevTools *devtools, const char *context, Str lines, const Url *url,
		       const Map *cross_site)
{
	Buf site = {0}, key = {0};
	url_domain(url, &site);
	while (lines.n) {
		Str line = str_cut(&lines, '\n'), field[FIELDS];
		bool http_only = str_starts(line, HTTP_ONLY);
		split(str_from(line, http_only ? HTTP_ONLY.n : 0), field);
		int64_t expires;
		bool anywhere = map_get(cross_site, cookie_key(&key, field[DOMAIN], field[NAME]));
		if (!(anywhere || is_within(field[DOMAIN], buf_str(&site))) ||
		    !str_to_int(field[EXPIRES], &expires))
			continue;
		/* One at a time, since a cookie that the browser refuses fails its whole list. */
		devtools_send(devtools, NULL, "Storage.setCookies",
			      "{'browserContextId':%s,'cookies':[{'domain':%S,'path':%S,'name':%S,"
			      "'value':%S,'secure':%b,'httpOnly':%b,'expires':%J%J}]}",
			      context, field[DOMAIN], field[COOKIE_PATH], field[NAME], field[VALUE],
			      str_eq(field[SECURE], S("TRUE")), http_only,
			      expires ? field[EXPIRES] : S("-1"),
			      anywhere ? S(",\"sameSite\":\"None\"") : S(""));
	}
	buf_free(&site);
	buf_free(&key);
}

bool cookie_lines_read(Buf *lines, yajl_val list)
{
	for (size_t i = 0; YAJL_IS_ARRAY(list) && i < list->u.array.len; i++) {
		yajl_val cookie = list->u.array.values[i];
		const char *domain = message_text(cookie, "domain");
		double expires = message_number(cookie, "expires");
		buf_add(lines, message_flag(cookie, "httpOnly") ? HTTP_ONLY : S(""));
		buf_printf(lines, "%s\t%s\t%s\t%s\t%.0f\t%s\t%s\n", domain,
			   *domain == '.' ? "TRUE" : "FALSE", message_text(cookie, "path"),
			   message_flag(cookie, "secure") ? "TRUE" : "FALSE", MAX(expires, 0),
			   message_text(cookie, "name"), message_text(cookie, "value"));
	}
	return list;
}

/* Appends each line of `lines` that `others` lacks, as it is or as expired. */
static void add_missing(Buf *changes, Str lines, Str others, bool expired)
{
	Map known = {0};
	while (others.n)
		map_put(&known, str_cut(&others, '\n'), &known);
	while (lines.n) {
		Str line = str_cut(&lines, '\n'), field[FIELDS];
		if (map_get(&known, line))
			continue;
		split(line, field);
		if (expired)
			field[EXPIRES] = S("1");
		for (int i = 0; i < FIELDS; i++) {
			buf_add(changes, field[i]);
			buf_addc(changes, i == VALUE ? '\n' : '\t');
		}
	}
	map_free(&known, NULL);
}

void cookie_lines_compare(Buf *changes, Str before, Str after)
{
	add_missing(changes, before, after, true);
	add_missing(changes, after, before, false);
}
