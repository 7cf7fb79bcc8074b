/* A page's body, which is in memory or, if it was large, in a file. It is read in pieces. */
#ifndef SWIM_CONTENT_H
#define SWIM_CONTENT_H

#include "base/buf.h"

/* For a body in memory, set `bytes` and zero the rest. */
typedef struct {
	Str bytes;
	char *path; /* of the file, or NULL */
	int fd;
	int64_t file_size;
} Content;

/* Opens the file that a page's META names. Fails if it is missing or has another size. */
bool content_open(Content *content, Str meta);
void content_close(Content *content);

static inline int64_t content_size(const Content *content)
{
	return content->path ? content->file_size : (int64_t)content->bytes.n;
}

/* Passes the whole body to `take`, in order. Fails if that does, or the file cannot be read. */
bool content_read(const Content *content, bool (*take)(void *context, Str piece), void *context);
bool content_write(const Content *content, int fd);

#endif
