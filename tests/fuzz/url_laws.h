/* What holds for any link. The fuzzer and the unit tests both check it. */
#ifndef SWIM_URL_LAWS_H
#define SWIM_URL_LAWS_H

#include "url/normal.h"
#include "url/percent.h"

typedef struct {
	Url url, again;
	Buf text, key, key_again;
} UrlWork;

static inline bool same_url(const Url *a, const Url *b)
{
	return str_eq(url_text(a), url_text(b)) && a->https == b->https &&
	       a->host_end == b->host_end && a->path_start == b->path_start &&
	       a->path_end == b->path_end;
}

static inline bool is_settled(const Url *url, Url *again)
{
	for (size_t i = 0; i < url->text.n; i++)
		if (url->text.p[i] <= ' ' || url->text.p[i] > '~' || url->text.p[i] == '#')
			return false;
	return url_parse(again, url_text(url), NULL, S("")) && same_url(url, again) &&
	       url_parse(again, url_text(url), url, S("")) && same_url(url, again);
}

/* Whether the key is a spelling of the same page, and decodes to as many bytes as the URL. */
static inline bool key_is_settled(UrlWork *work)
{
	url_key(&work->key, &work->url);
	buf_set(&work->text, url_origin(&work->url));
	buf_add(&work->text, buf_str(&work->key));
	if (!url_parse(&work->again, buf_str(&work->text), NULL, S("")))
		return false;
	url_key(&work->key_again, &work->again);
	if (!str_eq(buf_str(&work->key), buf_str(&work->key_again)))
		return false;
	work->text.n = work->key_again.n = 0;
	percent_decode(&work->text, url_target(&work->url));
	percent_decode(&work->key_again, buf_str(&work->key));
	return work->text.n == work->key_again.n;
}

static inline const char *first_broken_url_law(UrlWork *work, Str link, const Url *base,
					       Str charset)
{
	if (url_parse_typed(&work->url, link) && !is_settled(&work->url, &work->again))
		return "a typed URL parses to itself";

	/* Tabs count for nothing, but take the slower way through the parser. */
	for (size_t i = 0; i < link.n; i++)
		buf_add(&work->text, (Str){(char[]){link.p[i], '\t'}, 2});
	bool valid = url_parse(&work->url, link, base, charset);
	if (valid != url_parse(&work->again, buf_str(&work->text), base, charset) ||
	    (valid && !same_url(&work->url, &work->again)))
		return "tabs change nothing";
	if (!valid)
		return NULL;

	/* With no base, the origin is never taken on trust. */
	if ((str_starts(link, S("http://")) || str_starts(link, S("https://"))) &&
	    !(url_parse(&work->again, link, NULL, charset) && same_url(&work->url, &work->again)))
		return "an absolute URL needs no base";
	if (!is_settled(&work->url, &work->again))
		return "a URL parses to itself";
	if (!key_is_settled(work))
		return "a key is its own key";

	url_strip_param(&work->url, S("a"));
	if (!is_settled(&work->url, &work->again))
		return "a stripped URL parses to itself";
	url_strip_param(&work->again, S("a"));
	return same_url(&work->url, &work->again) ? NULL : "stripping twice changes nothing";
}

/* The law that the link breaks against the base http://h:8/a/b?c, or NULL. */
static inline const char *broken_url_law(Str link, Str charset)
{
	UrlWork work = {0};
	Url base = {0};
	url_parse(&base, S("http://h:8/a/b?c"), NULL, S(""));
	const char *law = first_broken_url_law(&work, link, &base, charset);
	url_free(&base);
	url_free(&work.url);
	url_free(&work.again);
	buf_free(&work.text);
	buf_free(&work.key);
	buf_free(&work.key_again);
	return law;
}

#endif
