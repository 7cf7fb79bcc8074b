/* A growing array of bytes, empty when zeroed. Setting `n` to 0 keeps the memory for reuse. */
#ifndef SWIM_BUF_H
#define SWIM_BUF_H

#include "base/mem.h"
#include "base/str.h"

#include <stdarg.h>

typedef struct {
	char *p;
	size_t n, room;
} Buf;

/* Makes room for `count` more bytes and returns where they go. The caller then adds to `n`. */
static inline char *buf_room(Buf *buf, size_t count)
{
	if (!buf->p || buf->room - buf->n < count)
		buf->p = mem_grow(buf->p, &buf->room, buf->n + count, 1);
	return buf->p + buf->n;
}

/* `text` must not point into `buf`. */
static inline void buf_add(Buf *buf, Str text)
{
	if (text.n)
		memcpy(buf_room(buf, text.n), text.p, text.n);
	buf->n += text.n;
}

static inline void buf_addc(Buf *buf, char c)
{
	*buf_room(buf, 1) = c;
	buf->n++;
}

/* The contents. They are valid until the buffer next changes. */
static inline Str buf_str(const Buf *buf)
{
	return (Str){buf->p ? buf->p : "", buf->n};
}

/* Replaces the contents, and returns them. */
static inline Str buf_set(Buf *buf, Str text)
{
	buf->n = 0;
	buf_add(buf, text);
	return buf_str(buf);
}

/* The contents with a NUL after them. */
static inline char *buf_cstr(Buf *buf)
{
	*buf_room(buf, 1) = '\0';
	return buf->p;
}

void buf_add_int(Buf *buf, int64_t value);
/* Appends `prefix`, then the byte as two upper-case hexadecimal digits. */
void buf_add_hex(Buf *buf, Str prefix, char byte);
void buf_printf(Buf *buf, const char *format, ...) __attribute__((format(printf, 2, 3)));
void buf_vprintf(Buf *buf, const char *format, va_list args) __attribute__((format(printf, 2, 0)));
/* Removes the first `count` bytes. */
void buf_drop(Buf *buf, size_t count);
/* Frees the memory and leaves an empty buffer. */
void buf_free(Buf *buf);

#endif
