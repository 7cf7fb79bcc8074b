#include "export/files.h"

#include "base/error.h"
#include "base/io.h"
#include "base/utf8.h"
#include "url/percent.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

/* Folders stop at DEEPEST bytes, so that a path stays well within PATH_MAX. */
enum { DEEPEST = 1024, LONGEST_STEM = 200, LONGEST_EXTENSION = 8, NOBODY = 0 };

/* Appends a name with a mark before its extension, cut short at a character if need be. */
static void add_marked(Buf *out, Str name, uint64_t mark)
{
	const char *dot = memrchr(name.p, '.', name.n);
	Str extension = str_from(name, dot ? (size_t)(dot - name.p) : name.n);
	if (extension.n > LONGEST_EXTENSION)
		extension.n = 0;
	Str stem = str_upto(name, MIN(name.n - extension.n, LONGEST_STEM));
	while (!utf8_valid(stem))
		stem.n--;
	buf_printf(out, "%.*s~%08" PRIx32 "%.*s", FMT(stem), (uint32_t)mark, FMT(extension));
}

/* Appends a part of a URL as one name, decoded but for what a name must not hold. */
static void add_name(Files *files, Str part, Str query)
{
	Buf *name = &files->name;
	name->n = files->scratch.n = 0;
	percent_decode(&files->scratch, part);
	buf_add(&files->scratch, query);
	Str rest = buf_str(&files->scratch);
	bool dots = str_eq(rest, S(".")) || str_eq(rest, S(".."));
	if (!rest.n)
		buf_addc(name, '%');
	while (rest.n) {
		uint32_t c = 0;
		size_t length = utf8_decode(rest, &c);
		bool plain = !dots && c != '/' && !is_control(c);
		if (plain)
			buf_add(name, str_upto(rest, length));
		else
			buf_add_hex(name, S("%"), rest.p[0]);
		rest = str_from(rest, plain ? length : 1);
	}
	if (name->n > NAME_MAX)
		add_marked(&files->wanted, buf_str(name), str_hash(buf_str(name)));
	else
		buf_add(&files->wanted, buf_str(name));
}

static Str query_of(const Url *url)
{
	return str_from(url_text(url), url->path_end);
}

/* The path that `files->url` would like, with that query. */
static Str want(Files *files, Str query)
{
	Str rest = str_from(url_path(&files->url), 1);
	files->wanted.n = 0;
	add_name(files, url_host(&files->url), url_port(&files->url));
	buf_addc(&files->wanted, '/');
	while (str_find(rest, '/') < rest.n && files->wanted.n < DEEPEST) {
		add_name(files, str_cut(&rest, '/'), S(""));
		buf_addc(&files->wanted, '/');
	}
	files->folders = files->wanted.n;
	add_name(files, rest.n ? rest : S("index.html"), query);
	return buf_str(&files->wanted);
}

/* The body that has this path, which is the one given if it was free. */
static int64_t *claim(Map *paths, Str path, int64_t body_id)
{
	int64_t *owner = map_get(paths, path);
	if (!owner) {
		owner = mem_new(sizeof *owner);
		*owner = body_id;
		map_put(paths, path, owner);
	}
	return owner;
}

static bool take(Map *paths, Str path, int64_t body_id)
{
	return *claim(paths, path, body_id) == body_id;
}

void files_plan(Files *files, Str url, int64_t body_id)
{
	if (!url_parse(&files->url, url, NULL, S("")))
		return;
	Str path = want(files, S(""));
	for (size_t n = 0; n < files->folders; n++)
		if (path.p[n] == '/')
			*claim(&files->taken, str_upto(path, n), NOBODY) = NOBODY;
	if (!query_of(&files->url).n)
		claim(&files->taken, path, body_id);
	else if (!take(&files->queried, path, body_id))
		*claim(&files->queried, path, NOBODY) = NOBODY;
}

/* A query that tells no pages apart is left out: style.css?v=2 is style.css on the server. */
static Str choose_path(Files *files, int64_t body_id)
{
	Str query = query_of(&files->url), wanted = want(files, S(""));
	if (query.n &&
	    !(take(&files->queried, wanted, body_id) && take(&files->taken, wanted, body_id)))
		wanted = want(files, query);
	buf_set(&files->path, wanted);
	for (uint64_t mark = str_hash(url_text(&files->url));
	     !take(&files->taken, buf_str(&files->path), body_id); mark++) {
		files->path.n = files->folders;
		add_marked(&files->path, str_from(wanted, files->folders), mark);
	}
	return buf_str(&files->path);
}

/* Steps down from the folder `*fd` into `name`, which is made if need be. */
static bool enter(int *fd, const char *name)
{
	if (mkdirat(*fd, name, 0777) != 0 && errno != EEXIST)
		return fail("%s", strerror(errno));
	int inner = openat(*fd, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	if (inner < 0)
		return errno == ENOTDIR || errno == ELOOP
			       ? fail("'%s' is a file or a symbolic link, not a folder", name)
			       : fail("%s", strerror(errno));
	close(*fd);
	*fd = inner;
	return true;
}

/* A new file, since the old one may be a link to somewhere else. */
static bool replace(int folder, const char *name, Str body)
{
	if (unlinkat(folder, name, 0) != 0 && errno != ENOENT)
		return fail("%s", strerror(errno));
	int fd = openat(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
	if (fd < 0)
		return fail("%s", strerror(errno));
	bool written = io_write(fd, body);
	if (close(fd) != 0 && written)
		written = fail("%s", strerror(errno));
	if (!written)
		unlinkat(folder, name, 0);
	return written;
}

static bool store(Files *files, Str path, Str body)
{
	int fd = dup(files->fd);
	if (fd < 0)
		return fail("%s", strerror(errno));
	bool ok = true;
	while (ok && path.n) {
		buf_set(&files->name, str_cut(&path, '/'));
		const char *name = buf_cstr(&files->name);
		ok = path.n ? enter(&fd, name) : replace(fd, name, body);
	}
	close(fd);
	return ok;
}

bool files_write(Files *files, Str url, int64_t body_id, Str body, Str *path)
{
	if (!url_parse(&files->url, url, NULL, S("")))
		return false;
	*path = choose_path(files, body_id);
	return store(files, *path, body) ||
	       fail("cannot write %s/%.*s: %s", files->folder, FMT(*path), failure());
}

bool files_open(Files *files, const char *folder)
{
	*files = (Files){.folder = folder, .fd = -1};
	buf_printf(&files->path, "%s/", folder);
	if (!io_make_parents(buf_cstr(&files->path)))
		return false;
	files->fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	return files->fd >= 0 || fail("%s: %s", folder, strerror(errno));
}

void files_close(Files *files)
{
	close(files->fd);
	map_free(&files->taken, free);
	map_free(&files->queried, free);
	url_free(&files->url);
	buf_free(&files->wanted);
	buf_free(&files->path);
	buf_free(&files->name);
	buf_free(&files->scratch);
}
