/*
 * Who is at work on a database. Processes hold fcntl locks on single bytes of its
 * -lock file, which the kernel drops the moment that they die.
 */
#ifndef SWIM_LOCK_H
#define SWIM_LOCK_H

#include "base/buf.h"

#include <sys/types.h>

/* Returns the -lock file's descriptor, or -1. A process must open it only once. */
int lock_open(const char *database);
/* Whether another process holds a pipeline or is a swim-mark. */
bool lock_any(int fd);

/*
 * A pipeline also locks a byte of the database's own `file`, which stays if the -lock file is
 * deleted. Closing that descriptor drops SQLite's locks, so close it last.
 */
bool lock_hold(int fd, int file, int64_t pipeline);
/* False for a pipeline that this process holds itself. */
bool lock_alive(int fd, int file, int64_t pipeline);
/* The process id of the pipeline's swim-next, or 0 if it is not known. */
int lock_holder(int fd, int64_t pipeline);

/* A swim-mark says so once it has had a pipeline's job. Its fetcher may outlive its swim-next. */
void lock_hold_tail(int fd, int64_t pipeline);
bool lock_tail_alive(int fd, int64_t pipeline);

/* A swim-mark is known by the pipe that it reads. */
void lock_hold_mark(int fd, ino_t input);
bool lock_mark_alive(int fd, ino_t input);
/* A lock can come and go unseen, so the file names the last swim-mark that has begun. */
bool lock_mark_was_last(int fd, ino_t input);

/* Tries to become the one process that may checkpoint, until lock_end_checkpoint. */
bool lock_begin_checkpoint(int fd);
void lock_end_checkpoint(int fd);

#endif
