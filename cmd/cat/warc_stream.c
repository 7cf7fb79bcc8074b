#include "cat/warc_stream.h"

#include "base/error.h"
#include "base/io.h"
#include "export/warc.h"

#include <archive.h>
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

/* As read(2), but it says why it fails. */
static ssize_t read_some(WarcStream *stream, char *room)
{
	ssize_t count;
	if (stream->zip) {
		/* A read that meets a bad checksum at the end gives up its bytes, so none goes past
		 * that. */
		count = archive_read_data(
			stream->zip, room,
			(size_t)MIN(MAX(stream->size - stream->read_so_far, 1), READ_SIZE));
		if (count < 0)
			failure_set("%s", archive_error_string(stream->zip));
		return count;
	}
	while ((count = read(stream->fd, room, READ_SIZE)) < 0 && errno == EINTR)
		continue;
	if (count < 0)
		failure_set("%s", strerror(errno));
	return count;
}

static bool read_raw(WarcStream *stream)
{
	if (stream->ended)
		return false;
	char *room = make_room(&stream->raw_bytes, &stream->raw);
	ssize_t count = read_some(stream, room);
	stream->broken |= count < 0;
	if (count > 0 && stream->copy >= 0 && !io_write(stream->copy, (Str){room, (size_t)count})) {
		stream->copy_failure = str_dup(str_of(failure()));
		close(stream->copy);
		stream->copy = -1;
	}
	stream->ended = count <= 0;
	stream->raw.n += (size_t)MAX(count, 0);
	stream->read_so_far += MAX(count, 0);
	return count > 0;
}

bool warc_stream_is_zip(WarcStream *stream)
{
	while (stream->raw.n < S("PK").n && read_raw(stream))
		continue;
	if (!str_starts(stream->raw, S("PK")))
		return false;
	while (stream->copy >= 0 && read_raw(stream))
		stream->raw.n = 0;
	return true;
}

static void begin(WarcStream *stream)
{
	while (stream->raw.n < GZIP_START.n && read_raw(stream))
		continue;
	stream->begun = true;
	stream->packed = str_starts(stream->raw, GZIP_START);
	if (stream->packed && inflateInit2(&stream->zlib, GZIP_WINDOW) != Z_OK)
		abort(); /* out of memory */
}

/* Unpacks once, which may give no text. Returns false at the end or on damage. */
static bool unpack(WarcStream *stream)
{
	z_stream *zlib = &stream->zlib;
	if (!stream->raw.n && !read_raw(stream) && (stream->broken || !stream->in_member))
		return false;
	if (!stream->in_member) {
		stream->member = stream->read_so_far - (int64_t)stream->raw.n;
		inflateReset(zlib);
	}
	zlib->next_out = (Bytef *)make_room(&stream->text_bytes, &stream->text);
	zlib->avail_out = READ_SIZE;
	zlib->next_in = (Bytef *)stream->raw.p;
	zlib->avail_in = (uInt)stream->raw.n;
	int status = inflate(zlib, Z_NO_FLUSH);
	stream->raw = str_from(stream->raw, stream->raw.n - zlib->avail_in);
	stream->text.n += READ_SIZE - zlib->avail_out;
	stream->in_member = status == Z_OK;
	if (status != Z_OK && status != Z_STREAM_END)
		stream->broken = !fail("its gzip data is %s",
				       status == Z_BUF_ERROR ? "cut short" : "damaged");
	return !stream->broken;
}

bool warc_stream_fill(WarcStream *stream)
{
	size_t before = stream->text.n;
	if (!stream->begun)
		begin(stream);
	while (stream->packed && !stream->broken && stream->text.n == before && unpack(stream))
		continue;
	if (!stream->packed && (stream->raw.n || read_raw(stream))) {
		make_room(&stream->text_bytes, &stream->text);
		buf_add(&stream->text_bytes, stream->raw);
		stream->text = buf_str(&stream->text_bytes);
		stream->raw.n = 0;
	}
	return stream->text.n > before;
}

int64_t warc_stream_offset(const WarcStream *stream)
{
	return stream->packed ? stream->member
			      : stream->read_so_far - (int64_t)(stream->raw.n + stream->text.n);
}

void warc_stream_check_member(WarcStream *stream)
{
	while (!stream->text.n && stream->in_member && unpack(stream))
		continue;
}

/* Reading the same bytes again is bounded, or crafted lengths could make it quadratic. */
static bool go_back(WarcStream *stream, int64_t offset)
{
	int64_t distance = stream->read_so_far - offset;
	int64_t allowed = 4 * stream->read_so_far + ((int64_t)64 << 20);
	if (distance < 0 || stream->read_again + distance > allowed ||
	    lseek(stream->fd, -distance, SEEK_CUR) < 0)
		return false;
	stream->read_again += distance;
	stream->read_so_far = offset;
	stream->raw.n = stream->text.n = 0;
	stream->ended = false;
	return true;
}

void warc_stream_recover(WarcStream *stream, int64_t offset)
{
	if (stream->packed && !stream->broken)
		return;
	go_back(stream, offset + 1);
	stream->broken = stream->in_member = false;
	if (!stream->packed)
		return;
	stream->text.n = 0;
	do {
		const char *start = stream->raw.n ? memmem(stream->raw.p, stream->raw.n,
							   GZIP_START.p, GZIP_START.n)
						  : NULL;
		size_t kept = MIN(stream->raw.n, GZIP_START.n - 1);
		stream->raw = str_from(stream->raw, start ? (size_t)(start - stream->raw.p)
							  : stream->raw.n - kept);
		if (start)
			return;
	} while (read_raw(stream));
	stream->raw.n = 0;
}

void warc_stream_free(WarcStream *stream)
{
	if (stream->packed)
		inflateEnd(&stream->zlib);
	buf_free(&stream->raw_bytes);
	buf_free(&stream->text_bytes);
}
