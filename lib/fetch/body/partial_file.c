#include "fetch/body/partial_file.h"

#include "base/error.h"
#include "base/io.h"
#include "http/headers.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { HEAD_FILE_LIMIT = 1 << 20, WRITE_SIZE = 256 << 10, SYNC_SIZE = 32 << 20 };

/* Names one of the two files, by "part" or "head". The path is valid until the next call. */
static const char *path_of(PartialFile *partial, const char *suffix)
{
	memcpy(partial->path.p + partial->path.n - 4, suffix, 4);
	return buf_cstr(&partial->path);
}

/* Opens and locks the part. `copy` is above 0 while other transfers have the same URL. */
static bool open_part(PartialFile *partial, int copy, int flags)
{
	partial->path.n = 0;
	buf_printf(&partial->path, "%s/%016" PRIx64 "-%d.part", partial->folder,
		   str_hash(url_text(partial->url)), copy);
	int fd = open(buf_cstr(&partial->path), O_RDWR | O_CLOEXEC | O_NOFOLLOW | flags, 0666);
	if (fd < 0)
		return false;
	/* Its last holder may have finished and moved it between the opening and the lock. */
	struct stat held, named;
	bool busy = flock(fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
	if (busy || fstat(fd, &held) != 0 || stat(partial->path.p, &named) != 0 ||
	    held.st_ino != named.st_ino) {
		close(fd);
		errno = EBUSY;
		return false;
	}
	partial->open = true;
	partial->fd = fd;
	partial->size = partial->syncing = held.st_size;
	return true;
}

/* RFC 9110, 13.1.5: a strong ETag or, without any ETag, a date that cannot hide a second change. */
static Str validator_of(Str headers)
{
	Str etag = headers_get(headers, S("ETag")),
	    modified = headers_get(headers, S("Last-Modified"));
	Millis changed = header_date(modified), sent = header_date(headers_get(headers, S("Date")));
	Str validator = etag.n                                         ? etag
			: changed >= 0 && (sent < 0 || sent > changed) ? modified
								       : S("");
	return header_is_value(validator) && !str_starts(validator, S("W/")) ? validator : S("");
}

static void read_head_file(PartialFile *partial)
{
	LineReader head = {.fd = open(path_of(partial, "head"), O_RDONLY | O_CLOEXEC)};
	if (head.fd < 0)
		return;
	while (!head.at_end && head.buf.n < HEAD_FILE_LIMIT && lines_fill(&head))
		continue;
	Str text = buf_str(&head.buf);
	if (head.at_end && str_eq(str_cut(&text, '\n'), url_text(partial->url)))
		buf_set(&partial->headers, text);
	close(head.fd);
	buf_free(&head.buf);
}

bool partial_find(PartialFile *partial, Buf *range, Str *validator)
{
	if (!open_part(partial, 0, 0))
		return false;
	read_head_file(partial);
	Str headers = buf_str(&partial->headers);
	*validator = validator_of(headers);
	partial->length = headers_length(headers);
	if (!validator->n || partial->size < 2 ||
	    (partial->length >= 0 && partial->size > partial->length)) {
		partial_discard(partial);
		return false;
	}
	partial->found = partial->size;
	/* It may be whole already, and a range that starts at the end would be refused. */
	if (partial->length < 0 || partial->size == partial->length)
		partial->size--;
	buf_printf(range, "bytes=%" PRId64 "-", partial->size);
	return true;
}

/* Some servers obey Range and ignore If-Range, so the validators are compared here too. */
bool partial_continues(PartialFile *partial, Str headers)
{
	Str first = buf_str(&partial->headers);
	Str modified = headers_get(headers, S("Last-Modified"));
	Str was_modified = headers_get(first, S("Last-Modified"));
	ContentRange range;
	if (!headers_content_range(headers, &range) || range.first > partial->size ||
	    (partial->length >= 0 && range.length != partial->length) ||
	    !str_eq(headers_get(headers, S("ETag")), headers_get(first, S("ETag"))) ||
	    (modified.n && was_modified.n && !str_eq(modified, was_modified)))
		return false;
	partial->size = partial->syncing = range.first;
	partial->length = range.length;
	return ftruncate(partial->fd, range.first) == 0 &&
	       lseek(partial->fd, range.first, SEEK_SET) >= 0;
}

static bool cannot_write(PartialFile *partial, const char *suffix, const char *cause)
{
	return fail("cannot write %s: %s", path_of(partial, suffix), cause);
}

static bool write_head_file(PartialFile *partial, Str headers)
{
	int fd = open(path_of(partial, "head"), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	if (fd < 0)
		return cannot_write(partial, "head", strerror(errno));
	bool ok = io_write(fd, url_text(partial->url)) && io_write(fd, S("\n")) &&
		  io_write(fd, headers);
	close(fd);
	if (ok)
		buf_set(&partial->headers, headers);
	return ok || cannot_write(partial, "head", failure());
}

bool partial_begin(PartialFile *partial, Str headers, int64_t length)
{
	for (int copy = 0; !open_part(partial, copy, O_CREAT); copy++)
		if (errno != EBUSY)
			return cannot_write(partial, "part", strerror(errno));
	/* In this order, no kill leaves a .head file beside the bytes of another version. */
	unlink(path_of(partial, "head"));
	if (partial->size && ftruncate(partial->fd, 0) != 0)
		return cannot_write(partial, "part", strerror(errno));
	partial->size = partial->syncing = 0;
	partial->length = length;
	return !validator_of(headers).n || write_head_file(partial, headers);
}

bool partial_flush(PartialFile *partial)
{
	Str bytes = buf_str(&partial->unwritten);
	partial->unwritten.n = 0;
	if (!io_write(partial->fd, bytes))
		return cannot_write(partial, "part", failure());
	/* The disk starts on it now, so that the sync at the end is short. */
	if (partial->size - partial->syncing >= SYNC_SIZE) {
		sync_file_range(partial->fd, partial->syncing, 0, SYNC_FILE_RANGE_WRITE);
		partial->syncing = partial->size;
	}
	return true;
}

bool partial_add(PartialFile *partial, Str bytes)
{
	while (bytes.n) {
		Str piece = str_upto(bytes, (size_t)(WRITE_SIZE - partial->size % WRITE_SIZE));
		buf_add(&partial->unwritten, piece);
		partial->size += (int64_t)piece.n;
		bytes = str_from(bytes, piece.n);
		if (partial->size % WRITE_SIZE == 0 && !partial_flush(partial))
			return false;
	}
	return true;
}

static void release(PartialFile *partial)
{
	close(partial->fd);
	partial->open = false;
	partial->headers.n = partial->unwritten.n = 0;
}

bool partial_move(PartialFile *partial, const char *path)
{
	unlink(path_of(partial, "head"));
	if (rename(path_of(partial, "part"), path) != 0)
		return fail("cannot write %s: %s", path, strerror(errno));
	release(partial);
	return true;
}

void partial_discard(PartialFile *partial)
{
	if (!partial->open)
		return;
	unlink(path_of(partial, "head"));
	unlink(path_of(partial, "part"));
	release(partial);
}

void partial_close(PartialFile *partial)
{
	if (!partial->headers.n)
		partial_discard(partial);
	if (partial->open)
		close(partial->fd);
	buf_free(&partial->path);
	buf_free(&partial->unwritten);
	buf_free(&partial->headers);
	*partial = (PartialFile){0};
}
