#include "base/buf.h"

#include <stdio.h>

void buf_add_int(Buf *buf, int64_t value)
{
	char digits[20], *end = digits + sizeof digits, *at = end;
	uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
	do
		*--at = (char)('0' + rest % 10);
	while (rest /= 10);
	if (value < 0)
		*--at = '-';
	buf_add(buf, (Str){at, (size_t)(end - at)});
}

void buf_add_hex(Buf *buf, Str prefix, char byte)
{
	static const char digits[] = "0123456789ABCDEF";
	buf_add(buf, prefix);
	buf_addc(buf, digits[(unsigned char)byte >> 4]);
	buf_addc(buf, digits[byte & 15]);
}

void buf_vprintf(Buf *buf, const char *format, va_list args)
{
	va_list again;
	va_copy(again, args);
	char *end = buf_room(buf, 64);
	int length = vsnprintf(end, buf->room - buf->n, format, args);
	size_t count = (size_t)MAX(length, 0);
	if (count >= buf->room - buf->n)
		vsnprintf(buf_room(buf, count + 1), count + 1, format, again);
	buf->n += count;
	va_end(again);
}

void buf_printf(Buf *buf, const char *format, ...)
{
	va_list args;
	va_start(args, format);
	buf_vprintf(buf, format, args);
	va_end(args);
}

void buf_drop(Buf *buf, size_t count)
{
	buf->n -= count;
	if (count && buf->n)
		memmove(buf->p, buf->p + count, buf->n);
}

void buf_free(Buf *buf)
{
	free(buf->p);
	*buf = (Buf){0};
}
