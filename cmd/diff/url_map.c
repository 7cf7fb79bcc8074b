#include "diff/url_map.h"

#include "common/cli.h"
#include "url/url.h"

static void read_prefix(Buf *out, Str typed, const char *whole)
{
	Url url = {0};
	if (!url_parse_typed(&url, typed))
		die_usage("--map '%s' is not FROM=TO with two URLs: %s", whole, failure());
	buf_set(out, url_text(&url));
	out->n -= str_ends(url_text(&url), S("/"));
	url_free(&url);
}

void url_map_start(UrlMap *map, const Options *options)
{
	*map = (UrlMap){0};
	EACH_OPTION (use, options, OPT_MAP) {
		Prefixes pair = {0};
		Str rest = str_of(use->value);
		read_prefix(&pair.from, str_cut(&rest, '='), use->value);
		read_prefix(&pair.to, rest, use->value);
		PUSH(*map, pair);
	}
}

/* http://example.org is no prefix of http://example.org.uk, nor of http://example.org:8080. */
static bool has_prefix(Str text, Str prefix)
{
	if (!str_starts(text, prefix))
		return false;
	Str rest = str_from(text, prefix.n);
	rest = str_from(rest, rest.n && str_find(S(".:-_"), rest.p[0]) < S(".:-_").n);
	return !rest.n || !(ascii_letter(rest.p[0]) || ascii_digit(rest.p[0]));
}

/* Where one prefix begins with the other, the longer is meant. */
static bool is_under(Str text, Str prefix, Str other)
{
	return has_prefix(text, prefix) && !(other.n > prefix.n && has_prefix(text, other));
}

static bool move(Str url, const Buf *from, const Buf *to, Buf *out)
{
	if (!is_under(url, buf_str(from), buf_str(to)))
		return false;
	buf_set(out, buf_str(to));
	buf_add(out, str_from(url, from->n));
	return true;
}

Str url_map_address(UrlMap *map, Str url, Buf *scratch)
{
	for (size_t i = 0; i < map->n; i++) {
		if (move(url, &map->at[i].from, &map->at[i].to, scratch)) {
			map->at[i].used = true;
			return buf_str(scratch);
		}
	}
	return url;
}

bool url_map_twin(const UrlMap *map, size_t i, Str url, Buf *out)
{
	const Prefixes *pair = &map->at[i];
	return move(url, &pair->from, &pair->to, out) || move(url, &pair->to, &pair->from, out);
}

static void replace(Buf *text, Str from, Str to)
{
	Buf out = {0};
	Str rest = buf_str(text);
	for (const char *found; (found = memmem(rest.p, rest.n, from.p, from.n));) {
		buf_add(&out, str_upto(rest, (size_t)(found - rest.p)));
		rest = str_from(rest, (size_t)(found - rest.p));
		buf_add(&out, is_under(rest, from, to) ? to : from);
		rest = str_from(rest, from.n);
	}
	buf_add(&out, rest);
	buf_free(text);
	*text = out;
}

static Str with_escaped_slashes(Buf *out, const Buf *prefix)
{
	out->n = 0;
	for (size_t i = 0; i < prefix->n; i++)
		buf_add(out, prefix->p[i] == '/' ? S("\\/") : (Str){prefix->p + i, 1});
	return buf_str(out);
}

void url_map_text(const UrlMap *map, Buf *text)
{
	Buf from = {0}, to = {0};
	for (const Prefixes *pair = map->at; pair && pair < map->at + map->n; pair++) {
		replace(text, buf_str(&pair->from), buf_str(&pair->to));
		replace(text, with_escaped_slashes(&from, &pair->from),
			with_escaped_slashes(&to, &pair->to));
	}
	buf_free(&from);
	buf_free(&to);
}

void url_map_finish(UrlMap *map)
{
	for (size_t i = 0; i < map->n; i++) {
		if (!map->at[i].used)
			report("--map: no URL begins with %.*s", FMT(map->at[i].from));
		buf_free(&map->at[i].from);
		buf_free(&map->at[i].to);
	}
	free(map->at);
}
