#include "export/page_body.h"

#include "base/error.h"
#include "base/io.h"
#include "record/meta.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PIECE_SIZE = 256 << 10 };

bool page_body_open(PageBody *body, Str meta)
{
	Buf path = {0};
	meta_text(meta, "file", &path);
	*body = (PageBody){.path = buf_cstr(&path), .file_size = meta_int(meta, "size", -1)};
	body->fd = open(body->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	struct stat file;
	if (body->fd < 0 || fstat(body->fd, &file) != 0)
		failure_set("its body is in %s: %s", body->path, strerror(errno));
	else if (!S_ISREG(file.st_mode) || file.st_size != body->file_size)
		failure_set("its body was in %s, which has changed since", body->path);
	else
		return true;
	page_body_close(body);
	return false;
}

void page_body_close(PageBody *body)
{
	if (body->path && body->fd >= 0)
		close(body->fd);
	free(body->path);
	*body = (PageBody){0};
}

bool page_body_read(const PageBody *body, bool (*take)(void *context, Str piece), void *context)
{
	if (!body->path)
		return take(context, body->bytes);
	char *piece = mem_resize(NULL, PIECE_SIZE);
	bool ok = true;
	for (int64_t at = 0; ok && at < body->file_size;) {
		ssize_t count = pread(body->fd, piece, MIN(PIECE_SIZE, body->file_size - at), at);
		ok = count > 0 ? take(context, (Str){piece, (size_t)count})
			       : fail("%s: %s", body->path,
				      count ? strerror(errno) : "it has become shorter");
		at += count;
	}
	free(piece);
	return ok;
}

static bool write_piece(void *fd, Str piece)
{
	return io_write(*(int *)fd, piece);
}

bool page_body_write(const PageBody *body, int fd)
{
	return page_body_read(body, write_piece, &fd);
}
