#include "cat/archive.h"

#include "base/error.h"
#include "base/io.h"
#include "export/warc.h"

#include <errno.h>
#include <unistd.h>

enum { READ_SIZE = 64 << 10 };

/* RFC 1952, 2.3.1: the two identifying bytes, and deflate as the method. */
#define GZIP_START S("\x1F\x8B\x08")

/* Moves `kept`, a piece of `buf`, to its start, and returns room for READ_SIZE bytes after it. */
static char *make_room(Buf *buf, Str *kept)
{
	if (kept->n)
		memmove(buf->p, kept->p, kept->n);
	buf->n = kept->n;
	char *room = buf_room(buf, READ_SIZE);
	kept->p = buf->p;
	return room;
}

static bool read_raw(Archive *archive)
{
	if (archive->ended)
		return false;
	char *room = make_room(&archive->raw_bytes, &archive->raw);
	ssize_t count;
	while ((count = read(archive->fd, room, READ_SIZE)) < 0 && errno == EINTR)
		continue;
	if (count < 0)
		archive->broken = !fail("%s", strerror(errno));
	if (count > 0 && archive->copy >= 0 &&
	    !io_write(archive->copy, (Str){room, (size_t)count})) {
		archive->copy_failure = str_dup(str_of(failure()));
		close(archive->copy);
		archive->copy = -1;
	}
	archive->ended = count <= 0;
	archive->raw.n += (size_t)MAX(count, 0);
	archive->read_so_far += MAX(count, 0);
	return count > 0;
}

static void begin(Archive *archive)
{
	while (archive->raw.n < GZIP_START.n && read_raw(archive))
		continue;
	archive->begun = true;
	archive->packed = str_starts(archive->raw, GZIP_START);
	if (archive->packed && inflateInit2(&archive->zlib, GZIP_WINDOW) != Z_OK)
		abort(); /* out of memory */
}

/* Unpacks once, which may give no text. Returns false at the end or on damage. */
static bool unpack(Archive *archive)
{
	z_stream *zlib = &archive->zlib;
	if (!archive->raw.n && !read_raw(archive) && (archive->broken || !archive->in_member))
		return false;
	if (!archive->in_member) {
		archive->member = archive->read_so_far - (int64_t)archive->raw.n;
		inflateReset(zlib);
	}
	zlib->next_out = (Bytef *)make_room(&archive->text_bytes, &archive->text);
	zlib->avail_out = READ_SIZE;
	zlib->next_in = (Bytef *)archive->raw.p;
	zlib->avail_in = (uInt)archive->raw.n;
	int status = inflate(zlib, Z_NO_FLUSH);
	archive->raw = str_from(archive->raw, archive->raw.n - zlib->avail_in);
	archive->text.n += READ_SIZE - zlib->avail_out;
	archive->in_member = status == Z_OK;
	if (status != Z_OK && status != Z_STREAM_END)
		archive->broken = !fail("its gzip data is %s",
					status == Z_BUF_ERROR ? "cut short" : "damaged");
	return !archive->broken;
}

bool archive_fill(Archive *archive)
{
	size_t before = archive->text.n;
	if (!archive->begun)
		begin(archive);
	while (archive->packed && !archive->broken && archive->text.n == before && unpack(archive))
		continue;
	if (!archive->packed && (archive->raw.n || read_raw(archive))) {
		make_room(&archive->text_bytes, &archive->text);
		buf_add(&archive->text_bytes, archive->raw);
		archive->text = buf_str(&archive->text_bytes);
		archive->raw.n = 0;
	}
	return archive->text.n > before;
}

int64_t archive_offset(const Archive *archive)
{
	return archive->packed ? archive->member
			       : archive->read_so_far - (int64_t)(archive->raw.n + archive->text.n);
}

void archive_check_member(Archive *archive)
{
	while (!archive->text.n && archive->in_member && unpack(archive))
		continue;
}

/* Reading the same bytes again is bounded, or crafted lengths could make it quadratic. */
static bool go_back(Archive *archive, int64_t offset)
{
	int64_t distance = archive->read_so_far - offset;
	int64_t allowed = 4 * archive->read_so_far + ((int64_t)64 << 20);
	if (distance < 0 || archive->read_again + distance > allowed ||
	    lseek(archive->fd, -distance, SEEK_CUR) < 0)
		return false;
	archive->read_again += distance;
	archive->read_so_far = offset;
	archive->raw.n = archive->text.n = 0;
	archive->ended = false;
	return true;
}

void archive_recover(Archive *archive, int64_t offset)
{
	if (archive->packed && !archive->broken)
		return;
	go_back(archive, offset + 1);
	archive->broken = archive->in_member = false;
	if (!archive->packed)
		return;
	archive->text.n = 0;
	do {
		const char *start = archive->raw.n ? memmem(archive->raw.p, archive->raw.n,
							    GZIP_START.p, GZIP_START.n)
						   : NULL;
		size_t kept = MIN(archive->raw.n, GZIP_START.n - 1);
		archive->raw = str_from(archive->raw, start ? (size_t)(start - archive->raw.p)
							    : archive->raw.n - kept);
		if (start)
			return;
	} while (read_raw(archive));
	archive->raw.n = 0;
}

void archive_free(Archive *archive)
{
	if (archive->packed)
		inflateEnd(&archive->zlib);
	buf_free(&archive->raw_bytes);
	buf_free(&archive->text_bytes);
}
