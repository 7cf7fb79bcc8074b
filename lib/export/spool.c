#include "export/spool.h"

#include "base/error.h"
#include "base/io.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { END_DIGITS = 18, READ_STEP = 64 << 10 };

static bool failed(const char *path)
{
	return fail("%s: %s", path, strerror(errno));
}

/* Whether either is the start of the other, as a torn file may stop anywhere. */
static bool starts_alike(const Bytef *bytes, size_t count, Str start)
{
	return memcmp(bytes, start.p, MIN(count, start.n)) == 0;
}

/* Moves `end` past each whole record. Fails unless what is left could be the start of another. */
static bool skip_whole_records(const Spool *spool, z_stream *zlib, int64_t *end)
{
	Bytef in[READ_STEP], out[READ_STEP];
	for (;;) {
		if (!zlib->avail_in) {
			ssize_t count =
				pread(spool->fd, in, sizeof in, *end + (off_t)zlib->total_in);
			if (count <= 0)
				return count == 0 || failed(spool->path);
			zlib->next_in = in;
			zlib->avail_in = (uInt)count;
		}
		bool first = !zlib->total_out;
		bool ok = zlib->total_in ||
			  starts_alike(zlib->next_in, zlib->avail_in, S("\x1F\x8B"));
		zlib->next_out = out;
		zlib->avail_out = sizeof out;
		int result = inflate(zlib, Z_NO_FLUSH);
		if (!ok || result < 0 || (first && !starts_alike(out, zlib->total_out, S("WARC/"))))
			return fail("%s has no gzipped WARC record at byte %lld; name another file",
				    spool->path, (long long)*end);
		if (result == Z_STREAM_END) {
			*end += (int64_t)zlib->total_in;
			inflateReset(zlib);
		}
	}
}

static bool find_end(const Spool *spool, int64_t from, int64_t *end)
{
	z_stream zlib = {0};
	if (inflateInit2(&zlib, GZIP_WINDOW) != Z_OK)
		abort(); /* out of memory */
	*end = from;
	bool ok = skip_whole_records(spool, &zlib, end);
	inflateEnd(&zlib);
	return ok;
}

static int64_t read_end(const Spool *spool)
{
	char text[END_DIGITS];
	int64_t end;
	int fd = open(spool->end_path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return 0;
	bool valid = read(fd, text, sizeof text) == END_DIGITS &&
		     str_to_int((Str){text, sizeof text}, &end) && end > 0;
	close(fd);
	return valid ? end : 0;
}

static bool write_end(const Spool *spool, int64_t end)
{
	int fd = open(spool->end_path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
	if (fd < 0)
		return failed(spool->end_path);
	bool ok =
		dprintf(fd, "%0*lld\n", END_DIGITS, (long long)end) > 0 || failed(spool->end_path);
	close(fd);
	return ok;
}

/* Cuts off a torn record. FILE.end may be left over from another file of this name. */
static bool cut_torn_record(const Spool *spool, int64_t *end)
{
	off_t size = lseek(spool->fd, 0, SEEK_END);
	int64_t known = read_end(spool);
	if (!(known && known <= size && find_end(spool, known, end)) && !find_end(spool, 0, end))
		return false;
	return *end == size || ftruncate(spool->fd, *end) == 0 || failed(spool->path);
}

static bool append_locked(Spool *spool, Str records, int64_t *offset)
{
	Buf info = {0};
	int64_t end;
	if (!cut_torn_record(spool, &end))
		return false;
	if (end == 0)
		warc_add_info(&info);
	*offset = end + (int64_t)info.n;
	bool ok = io_write(spool->fd, buf_str(&info)) && io_write(spool->fd, records);
	buf_free(&info);
	if (!ok)
		return fail("%s: %s", spool->path, failure());
	return (fdatasync(spool->fd) == 0 || failed(spool->path)) &&
	       write_end(spool, *offset + (int64_t)records.n);
}

bool spool_append(Spool *spool, Str records, int64_t *offset)
{
	while (flock(spool->fd, LOCK_EX) != 0)
		if (errno != EINTR)
			return failed(spool->path);
	bool ok = append_locked(spool, records, offset);
	flock(spool->fd, LOCK_UN);
	return ok;
}

/* A new file is not on disk until its folder is. */
static bool sync_folder(const char *path)
{
	char *copy = str_dup(str_of(path));
	int fd = open(dirname(copy), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	bool ok = (fd >= 0 && fsync(fd) == 0) || failed(path);
	if (fd >= 0)
		close(fd);
	free(copy);
	return ok;
}

bool spool_open(Spool *spool, const char *path)
{
	struct stat file;
	*spool = (Spool){.fd = -1, .warc = warc_new()};
	if (!io_make_parents(path))
		return false;
	spool->fd = open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
	if (spool->fd < 0 || fstat(spool->fd, &file) != 0)
		return failed(path);
	if (!S_ISREG(file.st_mode))
		return fail("%s is not a regular file", path);
	spool->path = realpath(path, NULL);
	if (!spool->path)
		return failed(path);

	Buf name = {0};
	int64_t offset;
	buf_printf(&name, "%s.end", spool->path);
	spool->end_path = buf_cstr(&name);
	return spool_append(spool, S(""), &offset) && sync_folder(spool->path);
}

void spool_close(Spool *spool)
{
	close(spool->fd);
	free(spool->end_path);
	free(spool->path);
	warc_free(spool->warc);
}
