#include "export/folder.h"

#include "base/error.h"
#include "base/io.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* A file has this name until it is whole. No page's name starts with a dot. */
#define PART ".swim-part"

static bool failed(void)
{
	return fail("%s", strerror(errno));
}

bool folder_open(Folder *folder, const char *path)
{
	*folder = (Folder){.path = path, .fd = -1, .inner_fd = -1};
	buf_printf(&folder->name, "%s/", path);
	if (!io_make_parents(buf_cstr(&folder->name)))
		return false;
	folder->fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (folder->fd < 0)
		return fail("%s: %s", path, strerror(errno));
	return flock(folder->fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK ||
	       fail("%s: another export is writing there", path);
}

static void leave_inner(Folder *folder)
{
	if (folder->inner_fd >= 0)
		close(folder->inner_fd);
	folder->inner_fd = -1;
}

void folder_close(Folder *folder)
{
	leave_inner(folder);
	close(folder->fd);
	buf_free(&folder->inner);
	buf_free(&folder->name);
}

/* Opens the folder `name` within `outer`, and may make it. Returns -1 on failure. */
static int open_inner(int outer, const char *name, bool create)
{
	int flags = O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;
	int fd = openat(outer, name, flags);
	if (fd < 0 && errno == ENOENT && create && mkdirat(outer, name, 0777) == 0)
		fd = openat(outer, name, flags);
	if (fd < 0 && (errno == ENOTDIR || errno == ELOOP))
		failure_set("'%s' is a file or a symbolic link, not a folder", name);
	else if (fd < 0)
		failed();
	return fd;
}

/* Makes `inner_fd` the folder at `path`, which is empty or ends in a slash. */
static bool enter(Folder *folder, Str path, bool create)
{
	if (folder->inner_fd >= 0 && str_eq(path, buf_str(&folder->inner)))
		return true;
	leave_inner(folder);
	buf_set(&folder->inner, path);
	folder->inner_fd = open_inner(folder->fd, ".", false);
	while (folder->inner_fd >= 0 && path.n) {
		buf_set(&folder->name, str_cut(&path, '/'));
		int fd = open_inner(folder->inner_fd, buf_cstr(&folder->name), create);
		leave_inner(folder);
		folder->inner_fd = fd;
	}
	return folder->inner_fd >= 0;
}

static bool file_goes_on_with(void *fd, Str piece)
{
	char old[64 << 10];
	while (piece.n) {
		ssize_t count = read(*(int *)fd, old, MIN(piece.n, sizeof old));
		if (count <= 0 || memcmp(old, piece.p, (size_t)count) != 0)
			return false;
		piece = str_from(piece, (size_t)count);
	}
	return true;
}

static bool set_time(int fd, Millis modified)
{
	struct timespec times[] = {{.tv_nsec = UTIME_OMIT}, {.tv_sec = modified / SECOND}};
	return !modified || futimens(fd, times) == 0 || failed();
}

/* Whether the file has that body already, and now that time too. */
static bool is_current(int folder, const char *name, const PageBody *body, Millis modified)
{
	int fd = openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	if (fd < 0)
		return false;
	struct stat file;
	bool same = fstat(fd, &file) == 0 && S_ISREG(file.st_mode) &&
		    file.st_size == page_body_size(body) &&
		    page_body_read(body, file_goes_on_with, &fd);
	/* A file with other links shares its time with them. */
	if (same && modified && file.st_mtime != modified / SECOND)
		same = file.st_nlink == 1 && set_time(fd, modified);
	close(fd);
	return same;
}

static bool replace(int folder, const char *name, const PageBody *body, Millis modified)
{
	int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
	int fd = openat(folder, PART, flags, 0666);
	if (fd < 0 && errno == EEXIST && unlinkat(folder, PART, 0) == 0)
		fd = openat(folder, PART, flags, 0666);
	if (fd < 0)
		return failed();
	bool ok = page_body_write(body, fd) && set_time(fd, modified);
	if (close(fd) != 0 && ok)
		ok = failed();
	ok = ok && (renameat(folder, PART, folder, name) == 0 || failed());
	int cause = errno;
	if (!ok)
		unlinkat(folder, PART, 0);
	errno = cause;
	return ok;
}

/* Enters the folder of a file, and returns the file's name; or NULL. */
static const char *reach(Folder *folder, Str path, bool create)
{
	const char *slash = memrchr(path.p, '/', path.n);
	size_t start = slash ? (size_t)(slash + 1 - path.p) : 0;
	if (!enter(folder, str_upto(path, start), create))
		return NULL;
	buf_set(&folder->name, str_from(path, start));
	return buf_cstr(&folder->name);
}

static bool write_failed(Folder *folder, Str path)
{
	folder->full = errno == ENOSPC || errno == EDQUOT || errno == EROFS;
	return fail("cannot write %s/%.*s: %s", folder->path, FMT(path), failure());
}

bool folder_write(Folder *folder, Str path, const PageBody *body, Millis modified)
{
	const char *name = reach(folder, path, true);
	return (name && (is_current(folder->inner_fd, name, body, modified) ||
			 replace(folder->inner_fd, name, body, modified))) ||
	       write_failed(folder, path);
}

bool folder_replace(Folder *folder, Str path, Str bytes)
{
	const char *name = reach(folder, path, true);
	return (name && replace(folder->inner_fd, name, &(PageBody){.bytes = bytes}, 0)) ||
	       write_failed(folder, path);
}

Found folder_read(Folder *folder, Str path, Buf *out)
{
	enum { LARGEST = 1 << 30 };
	const char *name = reach(folder, path, false);
	struct stat file;
	if (out)
		out->n = 0;
	if (!name || fstatat(folder->inner_fd, name, &file, AT_SYMLINK_NOFOLLOW) != 0)
		return FOUND_NOTHING;
	if (!S_ISREG(file.st_mode) || file.st_size > LARGEST)
		return FOUND_OTHER;
	if (!out)
		return FOUND_FILE;
	int fd = openat(folder->inner_fd, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	if (fd < 0)
		return FOUND_OTHER;
	size_t size = (size_t)file.st_size;
	for (ssize_t count;
	     out->n < size && (count = read(fd, buf_room(out, size - out->n), size - out->n)) > 0;)
		out->n += (size_t)count;
	close(fd);
	return out->n == size ? FOUND_FILE : FOUND_OTHER;
}

bool folder_remove(Folder *folder, Str path)
{
	const char *name = reach(folder, path, false);
	if (!name || (unlinkat(folder->inner_fd, name, 0) != 0 && !failed()))
		return fail("cannot remove %s/%.*s: %s", folder->path, FMT(path), failure());
	for (const char *slash; (slash = memrchr(path.p, '/', path.n));) {
		path.n = (size_t)(slash - path.p);
		if (!(name = reach(folder, path, false)) ||
		    unlinkat(folder->inner_fd, name, AT_REMOVEDIR) != 0)
			break;
	}
	return true;
}
