#include "url/normal.h"

#include "url/percent.h"

static Str name_of(Str parameter)
{
	return str_cut(&parameter, '=');
}

/* Compares the names that two parameters start with. */
static int compare_names(Str a, Str b)
{
	for (size_t i = 0;; i++) {
		int x = i < a.n && a.p[i] != '=' && a.p[i] != '&' ? a.p[i] : 0;
		int y = i < b.n && b.p[i] != '=' && b.p[i] != '&' ? b.p[i] : 0;
		if (x != y || !x)
			return x - y;
	}
}

/* Parameters of one name keep their order, which a server may act on. */
static int compare_parameters(const void *left, const void *right)
{
	const Str *a = left, *b = right;
	int order = compare_names(*a, *b);
	return order ? order : (a->p > b->p) - (a->p < b->p);
}

/* Returns how many parameters there are, or 0 if they are in order already. */
static size_t count_unsorted(Str query)
{
	size_t count = 1;
	bool sorted = true;
	for (size_t end; (end = str_find(query, '&')) < query.n; count++) {
		sorted = sorted && compare_names(query, str_from(query, end + 1)) <= 0;
		query = str_from(query, end + 1);
	}
	return sorted ? 0 : count;
}

/* Sorts the query at the end of `out`, using the room after it as scratch space. */
static void sort_query(Buf *out, size_t start)
{
	size_t count = count_unsorted(str_from(buf_str(out), start)), length = out->n - start;
	if (!count)
		return;
	char *spare = buf_room(out, length);
	Str rest = {memcpy(spare, out->p + start, length), length};
	Str few[32], *parameters = count <= COUNT(few) ? few : mem_new(count * sizeof(Str));
	for (size_t i = 0; i < count; i++)
		parameters[i] = str_cut(&rest, '&');
	qsort(parameters, count, sizeof(Str), compare_parameters);
	out->n = start;
	for (size_t i = 0; i < count; i++) {
		buf_add(out, i ? S("&") : S(""));
		buf_add(out, parameters[i]);
	}
	if (parameters != few)
		free(parameters);
}

void url_key(Buf *out, const Url *url)
{
	percent_normalise(out, url_path(url));
	Str resource = url_resource(url);
	if (url->path_end < resource.n) {
		buf_addc(out, '?');
		size_t start = out->n;
		percent_normalise(out, str_from(resource, url->path_end + 1));
		sort_query(out, start);
	}
	if (url->route_length)
		percent_normalise(out, url_route(url));
}

/* Whether the parameter has that name, however either is escaped. */
static bool is_named(Str parameter, Str name)
{
	Str spelling = name_of(parameter);
	if (str_eq(spelling, name))
		return true;
	for (; spelling.n && name.n; name = str_from(name, 1)) {
		int byte = spelling.p[0] == '%' ? hex_byte(str_from(spelling, 1)) : -1;
		if (name.p[0] != (byte < 0 ? spelling.p[0] : (char)byte))
			return false;
		spelling = str_from(spelling, byte < 0 ? 1 : 3);
	}
	return !spelling.n && !name.n;
}

/* Moves text that lies further on in `buf` to its end. */
static void keep(Buf *buf, Str text)
{
	memmove(buf->p + buf->n, text.p, text.n);
	buf->n += text.n;
}

/* Each piece of the path starts at a slash or a semicolon. */
static void strip_path(Buf *text, Str path, Str name)
{
	while (path.n) {
		Str piece = str_upto(path, 1);
		while (piece.n < path.n && path.p[piece.n] != '/' && path.p[piece.n] != ';')
			piece.n++;
		path = str_from(path, piece.n);
		if (piece.p[0] != ';' || str_find(piece, '=') == piece.n ||
		    !is_named(str_from(piece, 1), name))
			keep(text, piece);
	}
}

/* Each piece of the query starts at its question mark or an ampersand. */
static void strip_query(Buf *text, Str query, Str name)
{
	size_t start = text->n;
	while (query.n) {
		Str piece = str_upto(query, 1 + str_find(str_from(query, 1), '&'));
		query = str_from(query, piece.n);
		if (!is_named(str_from(piece, 1), name))
			keep(text, piece);
	}
	if (text->n > start)
		text->p[start] = '?';
}

void url_strip_param(Url *url, Str name)
{
	Str path = url_path(url), query = str_from(url_resource(url), url->path_end);
	Str route = url_route(url), route_path = str_upto(route, str_find(route, '?'));
	url->text.n = url->path_start;
	strip_path(&url->text, path, name);
	url->path_end = url->text.n;
	strip_query(&url->text, query, name);
	size_t route_start = url->text.n;
	keep(&url->text, route_path);
	strip_query(&url->text, str_from(route, route_path.n), name);
	url->route_length = url->text.n - route_start;

	/* "/a/..;id=1/b" has just become "/a/../b", which the parser must resolve. */
	Url resolved = {.keeps_route = true};
	if (url_path(url).n < path.n && url_parse(&resolved, url_text(url), NULL, S(""))) {
		buf_set(&url->text, url_text(&resolved));
		url->path_end = resolved.path_end;
	}
	url_free(&resolved);
}

bool url_repeats(const Url *url)
{
	Str rest = str_from(url_path(url), 1), last = S("");
	for (int run = 0; rest.n;) {
		Str segment = str_cut(&rest, '/');
		run = str_eq(segment, last) ? run + 1 : 1;
		if (run > 3)
			return true;
		last = segment;
	}
	return false;
}
