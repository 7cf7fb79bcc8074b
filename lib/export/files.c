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
enum { DEEPEST = 1024, LONGEST_STEM = 200, LONGEST_EXTENSION = 8, FOLDER = 0 };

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

/* Puts the path that a URL would like in `wanted`. Returns the length of its folders, or 0. */
static size_t want(Files *files, Str text)
{
	const Url *url = &files->url;
	if (!url_parse(&files->url, text, NULL, S("")))
		return 0;
	Str rest = str_from(url_path(url), 1);
	files->wanted.n = 0;
	add_name(files, url_host(url), url_port(url));
	buf_addc(&files->wanted, '/');
	while (str_find(rest, '/') < rest.n && files->wanted.n < DEEPEST) {
		add_name(files, str_cut(&rest, '/'), S(""));
		buf_addc(&files->wanted, '/');
	}
	size_t folders = files->wanted.n;
	add_name(files, rest.n ? rest : S("index.html"), str_from(url_text(url), url->path_end));
	return folders;
}

/* Whether the path is this body's, which it becomes if it was free. */
static bool take(Files *files, Str path, int64_t body_id)
{
	int64_t *owner = map_get(&files->taken, path);
	if (!owner) {
		owner = mem_new(sizeof *owner);
		*owner = body_id;
		map_put(&files->taken, path, owner);
	}
	return *owner == body_id;
}

void files_plan(Files *files, Str url)
{
	for (size_t n = want(files, url); n--;)
		if (files->wanted.p[n] == '/')
			take(files, str_upto(buf_str(&files->wanted), n), FOLDER);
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
	size_t folders = want(files, url);
	if (!folders)
		return false;
	Str wanted = buf_str(&files->wanted);
	buf_set(&files->path, wanted);
	for (uint64_t mark = str_hash(url); !take(files, buf_str(&files->path), body_id); mark++) {
		files->path.n = folders;
		add_marked(&files->path, str_from(wanted, folders), mark);
	}
	*path = buf_str(&files->path);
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
	url_free(&files->url);
	buf_free(&files->wanted);
	buf_free(&files->path);
	buf_free(&files->name);
	buf_free(&files->scratch);
}
