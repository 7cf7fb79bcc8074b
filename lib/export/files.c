#include "export/files.h"

#include "export/file_name.h"
#include "url/percent.h"

/* Folders stop at DEEPEST bytes, so that a path stays well within PATH_MAX. */
enum { DEEPEST = 1024, NOBODY = 0 };

static void add_name(Files *files, Str part, Str query)
{
	files->name.n = 0;
	percent_decode(&files->name, part);
	buf_add(&files->name, query);
	file_name_add(&files->preferred, buf_str(&files->name), FOR_LINUX);
}

/* Sets `url`, and `query` to what tells it from other requests for its path. */
static bool read_request(Files *files, const PageRequest *request, Str name)
{
	files->given = name;
	files->url.keeps_route = true;
	if (!url_parse(&files->url, request->url, NULL, S("")))
		return false;
	files->query.n = 0;
	if (!name.n)
		request_add_variant(&files->query, request, &files->url);
	return true;
}

/* The path of `files->url` with that query, if nothing else has it. */
static Str preferred_path(Files *files, Str query)
{
	Str rest = str_from(url_path(&files->url), 1);
	files->preferred.n = 0;
	add_name(files, url_host(&files->url), url_port(&files->url));
	buf_addc(&files->preferred, '/');
	while (str_find(rest, '/') < rest.n && files->preferred.n < DEEPEST) {
		add_name(files, str_cut(&rest, '/'), S(""));
		buf_addc(&files->preferred, '/');
	}
	files->folders = files->preferred.n;
	if (files->given.n)
		file_name_add(&files->preferred, files->given, FOR_LINUX);
	else
		add_name(files, rest.n ? rest : S("index.html"), query);
	return buf_str(&files->preferred);
}

/* The id of the body that has this path. A free path goes to `body_id`. */
static int64_t *owner_of(Map *paths, Str path, int64_t body_id)
{
	int64_t *owner = map_get(paths, path);
	if (!owner) {
		owner = mem_new(sizeof *owner);
		*owner = body_id;
		map_put(paths, path, owner);
	}
	return owner;
}

static bool claim(Map *paths, Str path, int64_t body_id)
{
	return *owner_of(paths, path, body_id) == body_id;
}

void files_plan(Files *files, const PageRequest *request, Str name, int64_t body_id)
{
	if (!read_request(files, request, name))
		return;
	Str path = preferred_path(files, S(""));
	for (size_t n = 0; n < files->folders; n++)
		if (path.p[n] == '/')
			*owner_of(&files->taken, str_upto(path, n), NOBODY) = NOBODY;
	/* A URL that has a name comes before a server that gives it to another. */
	if (name.n)
		return;
	if (!files->query.n)
		owner_of(&files->taken, path, body_id);
	else if (!request->method.n && !claim(&files->queried, path, body_id))
		*owner_of(&files->queried, path, NOBODY) = NOBODY;
}

/* A query that tells no pages apart is left out: style.css?v=2 is style.css on the server. */
static Str choose_path(Files *files, bool is_get, int64_t body_id)
{
	Str query = buf_str(&files->query), preferred = preferred_path(files, S(""));
	if (query.n && !(is_get && claim(&files->queried, preferred, body_id) &&
			 claim(&files->taken, preferred, body_id)))
		preferred = preferred_path(files, query);
	buf_set(&files->path, preferred);
	for (uint64_t mark = str_hash(url_text(&files->url)) + (is_get ? 0 : str_hash(query));
	     !claim(&files->taken, buf_str(&files->path), body_id); mark++) {
		files->path.n = files->folders;
		file_name_add_marked(&files->path, str_from(preferred, files->folders), mark);
	}
	return buf_str(&files->path);
}

bool files_name(Files *files, const PageRequest *request, Str name, int64_t body_id, Str *path)
{
	if (!read_request(files, request, name))
		return false;
	*path = choose_path(files, !request->method.n, body_id);
	return true;
}

void files_free(Files *files)
{
	map_free(&files->taken, free);
	map_free(&files->queried, free);
	url_free(&files->url);
	buf_free(&files->preferred);
	buf_free(&files->path);
	buf_free(&files->name);
	buf_free(&files->query);
}
