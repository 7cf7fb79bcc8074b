#include "cat/source.h"

#include "base/error.h"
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

static bool read_raw(Source *source)
{
	if (source->ended)
		return false;
	char *room = make_room(&source->raw_bytes, &source->raw);
	ssize_t count;
	while ((count = read(source->fd, room, READ_SIZE)) < 0 && errno == EINTR)
		continue;
	if (count < 0)
		source->broken = !fail("%s", strerror(errno));
	source->ended = count <= 0;
	source->raw.n += (size_t)MAX(count, 0);
	source->read_so_far += MAX(count, 0);
	return count > 0;
}

static void begin(Source *source)
{
	while (source->raw.n < GZIP_START.n && read_raw(source))
		continue;
	source->begun = true;
	source->packed = str_starts(source->raw, GZIP_START);
	if (source->packed && inflateInit2(&source->zlib, GZIP_WINDOW) != Z_OK)
		abort(); /* out of memory */
}

/* Unpacks once, which may give no text. Returns false at the end or on damage. */
static bool unpack(Source *source)
{
	z_stream *zlib = &source->zlib;
	if (!source->raw.n && !read_raw(source) && (source->broken || !source->in_member))
		return false;
	if (!source->in_member) {
		source->member = source->read_so_far - (int64_t)source->raw.n;
		inflateReset(zlib);
	}
	zlib->next_out = (Bytef *)make_room(&source->text_bytes, &source->text);
	zlib->avail_out = READ_SIZE;
	zlib->next_in = (Bytef *)source->raw.p;
	zlib->avail_in = (uInt)source->raw.n;
	int status = inflate(zlib, Z_NO_FLUSH);
	source->raw = str_from(source->raw, source->raw.n - zlib->avail_in);
	source->text.n += READ_SIZE - zlib->avail_out;
	source->in_member = status == Z_OK;
	if (status != Z_OK && status != Z_STREAM_END)
		source->broken = !fail("its gzip data is %s",
				       status == Z_BUF_ERROR ? "cut short" : "damaged");
	return !source->broken;
}

bool source_fill(Source *source)
{
	size_t before = source->text.n;
	if (!source->begun)
		begin(source);
	while (source->packed && !source->broken && source->text.n == before && unpack(source))
		continue;
	if (!source->packed && (source->raw.n || read_raw(source))) {
		make_room(&source->text_bytes, &source->text);
		buf_add(&source->text_bytes, source->raw);
		source->text = buf_str(&source->text_bytes);
		source->raw.n = 0;
	}
	return source->text.n > before;
}

int64_t source_offset(const Source *source)
{
	return source->packed ? source->member
			      : source->read_so_far - (int64_t)(source->raw.n + source->text.n);
}

void source_check_member(Source *source)
{
	while (!source->text.n && source->in_member && unpack(source))
		continue;
}

/* Reading the same bytes again is bounded, or crafted lengths could make it quadratic. */
static bool go_back(Source *source, int64_t offset)
{
	int64_t distance = source->read_so_far - offset;
	int64_t allowed = 4 * source->read_so_far + ((int64_t)64 << 20);
	if (distance < 0 || source->read_again + distance > allowed ||
	    lseek(source->fd, -distance, SEEK_CUR) < 0)
		return false;
	source->read_again += distance;
	source->read_so_far = offset;
	source->raw.n = source->text.n = 0;
	source->ended = false;
	return true;
}

void source_recover(Source *source, int64_t offset)
{
	if (source->packed && !source->broken)
		return;
	go_back(source, offset + 1);
	source->broken = source->in_member = false;
	if (!source->packed)
		return;
	source->text.n = 0;
	do {
		const char *start = source->raw.n ? memmem(source->raw.p, source->raw.n,
							   GZIP_START.p, GZIP_START.n)
						  : NULL;
		size_t kept = MIN(source->raw.n, GZIP_START.n - 1);
		source->raw = str_from(source->raw, start ? (size_t)(start - source->raw.p)
							  : source->raw.n - kept);
		if (start)
			return;
	} while (read_raw(source));
	source->raw.n = 0;
}

void source_free(Source *source)
{
	if (source->packed)
		inflateEnd(&source->zlib);
	buf_free(&source->raw_bytes);
	buf_free(&source->text_bytes);
}
