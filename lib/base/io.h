/* Lines in and bytes out, on file descriptors. */
#ifndef SWIM_IO_H
#define SWIM_IO_H

#include "base/buf.h"

/* Set `fd` and `limit` and zero the rest. The owner frees `buf`. */
typedef struct {
	int fd;
	size_t limit;  /* the longest line that is kept */
	long number;   /* of the line last returned */
	bool too_long; /* that line passed the limit, and was returned empty */
	bool unended;  /* that line had no newline */
	bool at_end;   /* the input has ended, though lines may remain */
	bool skipping; /* the line being read is too long, and is being discarded */
	Buf buf;
	size_t start;   /* where in `buf` the next line begins */
	size_t scanned; /* how far `buf` has been searched for a newline */
} LineReader;

/* Reads once, so it does not block on a readable `fd`. Lines returned earlier become invalid. */
bool lines_fill(LineReader *reader);
/* Takes the next line, without LF, CRLF or byte order mark. False if no whole line is buffered. */
bool lines_next(LineReader *reader, Str *line);

/* Writes all of `bytes`. */
bool io_write(int fd, Str bytes);
/* Writes all of `out` to stdout, and empties it. */
bool io_flush(Buf *out);
/* Whether `fd` can be read, or has ended, within that many milliseconds. */
bool io_readable(int fd, int timeout);
/* Whether another process is at the other end: a pipe or a socket. */
bool io_is_pipe(int fd);
/* Asks for a larger pipe, so that stages wake each other less often. Harmless on other files. */
void io_widen(int fd);
/* Creates the folders that lead to `path`. */
bool io_make_parents(const char *path);

#endif
