/* A page's body, which is in memory or, if it was large, in a file. It is read in pieces. */
#ifndef SWIM_PAGE_BODY_H
#define SWIM_PAGE_BODY_H

#include "base/buf.h"

/* For a body in memory, set `bytes` and zero the rest. */
typedef struct {
	Str bytes;
	char *path; /* of the file, or NULL */
	int fd;
	int64_t file_size;
} PageBody;

/* Opens the file that a page's META names. Fails if it is missing or has another size. */
bool page_body_open(PageBody *body, Str meta);
void page_body_close(PageBody *body);

static inline int64_t page_body_size(const PageBody *body)
{
	return body->path ? body->file_size : (int64_t)body->bytes.n;
}

/* Passes the whole body to `take`, in order. Fails if that does, or the file cannot be read. */
bool page_body_read(const PageBody *body, bool (*take)(void *context, Str piece), void *context);
bool page_body_write(const PageBody *body, int fd);

#endif
