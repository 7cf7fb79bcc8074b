#include "base/io.h"

#include "base/error.h"
#include "base/utf8.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_SIZE = 256 << 10, PIPE_SIZE = 1 << 20 };

static bool ready(int fd, short event, int timeout)
{
	return poll(&(struct pollfd){.fd = fd, .events = event}, 1, timeout) > 0;
}

bool lines_fill(LineReader *reader)
{
	buf_drop(&reader->buf, reader->start);
	reader->scanned -= reader->start;
	reader->start = 0;
	ssize_t count;
	while ((count = read(reader->fd, buf_room(&reader->buf, READ_SIZE), READ_SIZE)) < 0) {
		if (errno != EINTR && errno != EAGAIN)
			return fail("cannot read the input: %s", strerror(errno));
		ready(reader->fd, POLLIN, -1);
	}
	reader->buf.n += (size_t)count;
	reader->at_end = count == 0;
	return true;
}

bool lines_next(LineReader *reader, Str *line)
{
	Str all = buf_str(&reader->buf);
	size_t end = reader->scanned + str_find(str_from(all, reader->scanned), '\n');
	/* A byte order mark and a CR do not count against the limit. */
	size_t length = end - reader->start;
	reader->skipping |= length > reader->limit && length - reader->limit > UTF8_BOM.n + 1;
	if (reader->skipping)
		reader->start = end;
	reader->scanned = end;
	if (end == all.n && !(reader->at_end && (reader->start < end || reader->skipping)))
		return false;

	*line = str_from(str_upto(all, end), reader->start);
	if (reader->number++ == 0 && str_starts(*line, UTF8_BOM))
		*line = str_from(*line, UTF8_BOM.n);
	line->n -= str_ends(*line, S("\r"));
	reader->unended = end == all.n;
	reader->too_long = reader->skipping || line->n > reader->limit;
	if (reader->too_long)
		line->n = 0;
	reader->skipping = false;
	reader->start = reader->scanned = end + !reader->unended;
	return true;
}

bool io_write(int fd, Str bytes)
{
	while (bytes.n) {
		ssize_t count = write(fd, bytes.p, bytes.n);
		if (count >= 0)
			bytes = str_from(bytes, (size_t)count);
		else if (errno == EAGAIN)
			ready(fd, POLLOUT, -1);
		else if (errno != EINTR)
			return fail("%s", strerror(errno));
	}
	return true;
}

bool io_flush(Buf *out)
{
	Str bytes = buf_str(out);
	out->n = 0;
	return io_write(STDOUT_FILENO, bytes) || fail("cannot write the output: %s", failure());
}

bool io_readable(int fd, int timeout)
{
	return ready(fd, POLLIN, timeout);
}

bool io_is_pipe(int fd)
{
	struct stat file;
	return fstat(fd, &file) == 0 && (S_ISFIFO(file.st_mode) || S_ISSOCK(file.st_mode));
}

void io_widen(int fd)
{
	fcntl(fd, F_SETPIPE_SZ, PIPE_SIZE);
}

bool io_make_parents(const char *path)
{
	char *copy = str_dup(str_of(path));
	bool ok = true;
	for (char *slash = copy; ok && *slash && (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		if (mkdir(copy, 0777) != 0 && errno != EEXIST)
			ok = fail("cannot create the folder %s: %s", copy, strerror(errno));
		*slash = '/';
	}
	free(copy);
	return ok;
}
