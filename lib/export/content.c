#include "export/content.h"

#include "base/error.h"
#include "base/io.h"
#include "record/meta.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PIECE_SIZE = 256 << 10 };

bool content_open(Content *content, Str meta)
{
	Buf path = {0};
	meta_text(meta, "file", &path);
	*content = (Content){.path = buf_cstr(&path), .file_size = meta_int(meta, "size", -1)};
	content->fd = open(content->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	struct stat file;
	if (content->fd < 0 || fstat(content->fd, &file) != 0)
		failure_set("its body is in %s: %s", content->path, strerror(errno));
	else if (!S_ISREG(file.st_mode) || file.st_size != content->file_size)
		failure_set("its body was in %s, which has changed since", content->path);
	else
		return true;
	content_close(content);
	return false;
}

void content_close(Content *content)
{
	if (content->path && content->fd >= 0)
		close(content->fd);
	free(content->path);
	*content = (Content){0};
}

bool content_read(const Content *content, bool (*take)(void *context, Str piece), void *context)
{
	if (!content->path)
		return take(context, content->bytes);
	char *piece = mem_resize(NULL, PIECE_SIZE);
	bool ok = true;
	for (int64_t at = 0; ok && at < content->file_size;) {
		ssize_t count =
			pread(content->fd, piece, MIN(PIECE_SIZE, content->file_size - at), at);
		ok = count > 0 ? take(context, (Str){piece, (size_t)count})
			       : fail("%s: %s", content->path,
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

bool content_write(const Content *content, int fd)
{
	return content_read(content, write_piece, &fd);
}
