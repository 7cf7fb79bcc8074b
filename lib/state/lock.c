#include "state/lock.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>

#include <unistd.h>

/* A pipeline locks the byte at its id, and a swim-mark the one at MARKS plus its input's inode. */
#define MARKS ((int64_t)1 << 48)
#define TAILS ((int64_t)1 << 47)
#define CHECKPOINT ((int64_t)1 << 50)
/* In the database itself, far beyond the bytes that SQLite locks. */
#define IN_DATABASE ((int64_t)1 << 52)

int lock_open(const char *database)
{
	Buf path = {0};
	buf_printf(&path, "%s-lock", database);
	int fd = open(buf_cstr(&path), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
	if (fd < 0)
		failure_set("cannot open %s: %s", path.p, strerror(errno));
	buf_free(&path);
	return fd;
}

static bool hold(int fd, int64_t byte)
{
	return fcntl(fd, F_SETLK,
		     &(struct flock){.l_type = F_RDLCK, .l_start = byte, .l_len = 1}) == 0;
}

static bool held(int fd, int64_t first, int64_t count, pid_t *holder)
{
	struct flock lock = {.l_type = F_WRLCK, .l_start = first, .l_len = count};
	bool found = fcntl(fd, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
	*holder = lock.l_pid;
	return found;
}

bool lock_any(int fd)
{
	pid_t holder;
	return held(fd, 0, CHECKPOINT, &holder);
}

/* SQLite unlocks the whole file at times, which leaves only an open file's own locks standing. */
bool lock_hold(int fd, int file, int64_t pipeline)
{
	struct flock lock = {.l_type = F_RDLCK, .l_start = IN_DATABASE + pipeline, .l_len = 1};
	return (hold(fd, pipeline) && fcntl(file, F_OFD_SETLK, &lock) == 0) ||
	       fail("cannot lock the database: %s", strerror(errno));
}

bool lock_alive(int fd, int file, int64_t pipeline)
{
	pid_t holder;
	struct flock lock = {.l_type = F_WRLCK, .l_start = IN_DATABASE + pipeline, .l_len = 1};
	return held(fd, pipeline, 1, &holder) ||
	       (fcntl(file, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK);
}

int lock_holder(int fd, int64_t pipeline)
{
	pid_t holder; /* not positive if it is in another container */
	return held(fd, pipeline, 1, &holder) ? MAX(holder, 0) : 0;
}

void lock_hold_tail(int fd, int64_t pipeline)
{
	hold(fd, TAILS + pipeline);
}

bool lock_tail_alive(int fd, int64_t pipeline)
{
	pid_t holder;
	return held(fd, TAILS + pipeline, 1, &holder);
}

bool lock_begin_checkpoint(int fd)
{
	return fcntl(fd, F_SETLK,
		     &(struct flock){.l_type = F_WRLCK, .l_start = CHECKPOINT, .l_len = 1}) == 0;
}

void lock_end_checkpoint(int fd)
{
	fcntl(fd, F_SETLK, &(struct flock){.l_type = F_UNLCK, .l_start = CHECKPOINT, .l_len = 1});
}

static int64_t byte_of_mark(ino_t input)
{
	return MARKS + (int64_t)(input % (ino_t)MARKS);
}

void lock_hold_mark(int fd, ino_t input)
{
	if (hold(fd, byte_of_mark(input)) && pwrite(fd, &input, sizeof input, 0) < 0)
		return; /* on a full disk, the first commit says so */
}

bool lock_mark_alive(int fd, ino_t input)
{
	pid_t holder;
	return held(fd, byte_of_mark(input), 1, &holder);
}

bool lock_mark_was_last(int fd, ino_t input)
{
	ino_t last;
	return pread(fd, &last, sizeof last, 0) == sizeof last && last == input;
}
