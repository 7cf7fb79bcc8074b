#include "fetch/body/large_file.h"

#include "base/digest.h"
#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { PIECE_SIZE = 256 << 10, HASH_IN_NAME = 32, LONGEST_NAME = 100 };

static bool hash(const PartialFile *partial, Buf *hex)
{
	Digest digest = digest_start(&nettle_sha256);
	char *piece = mem_new(PIECE_SIZE);
	ssize_t count;
	for (off_t at = 0; (count = pread(partial->fd, piece, PIECE_SIZE, at)) > 0; at += count)
		digest_feed(&digest, (Str){piece, (size_t)count});
	free(piece);
	digest_add_hex(hex, &digest);
	return count == 0;
}

/* The hash keeps the versions of a file apart, and the end of its URL says what it is. */
static void choose_path(LargeFile *file)
{
	Str path = url_path(file->partial->url), name = S("");
	while (path.n)
		name = str_cut(&path, '/');
	name = str_from(name, name.n - MIN(name.n, LONGEST_NAME));
	buf_printf(&file->path, "%s/%.*s%s", file->partial->folder, HASH_IN_NAME, file->sha256.p,
		   name.n ? "-" : "");
	for (size_t i = 0; i < name.n; i++) {
		char c = name.p[i];
		buf_addc(&file->path,
			 (char)(ascii_letter(c) || ascii_digit(c) || c == '.' || c == '-' ? c
											  : '_'));
	}
}

/* A page that outlives a power cut must not name a file that did not. */
static void sync_folder(const char *folder)
{
	int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (fd >= 0) {
		fsync(fd);
		close(fd);
	}
}

static void *finish(void *context)
{
	LargeFile *file = context;
	PartialFile *partial = file->partial;
	bool ok = hash(partial, &file->sha256) && fdatasync(partial->fd) == 0;
	if (ok) {
		choose_path(file);
		ok = partial_move(partial, buf_cstr(&file->path));
	} else {
		failure_set("cannot write a file in %s: %s", partial->folder, strerror(errno));
		/* After a failed sync, nobody knows which bytes the disk has. */
		partial_discard(partial);
	}
	if (ok)
		sync_folder(partial->folder);
	else
		file->failure = str_dup(str_of(failure()));
	return NULL;
}

void large_file_finish(LargeFile *file, PartialFile *partial)
{
	file->partial = partial;
	int error = pthread_create(&file->thread, NULL, finish, file);
	file->running = !error;
	if (error) {
		failure_set("cannot start a thread: %s", strerror(error));
		file->failure = str_dup(str_of(failure()));
	}
}

bool large_file_is_done(LargeFile *file)
{
	file->running = file->running && pthread_tryjoin_np(file->thread, NULL) != 0;
	return !file->running;
}

void large_file_free(LargeFile *file)
{
	buf_free(&file->path);
	buf_free(&file->sha256);
	free(file->failure);
	*file = (LargeFile){0};
}
