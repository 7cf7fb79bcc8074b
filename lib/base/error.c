#include "base/error.h"

#include "base/utf8.h"

#include <errno.h>
#include <stdio.h>

static _Thread_local char cause[1024];

void failure_set(const char *format, ...)
{
	char text[sizeof cause];
	va_list args;
	va_start(args, format);
	vsnprintf(text, sizeof text, format, args);
	va_end(args);
	memcpy(cause, text, strlen(text) + 1);
}

const char *failure(void)
{
	return cause;
}

__attribute__((format(printf, 2, 0))) static void write_line(const char *name, const char *format,
							     va_list args)
{
	Buf message = {0}, line = {0};
	buf_vprintf(&message, format, args);
	buf_printf(&line, "%s%s", name, *name ? ": " : "  ");
	for (Str rest = buf_str(&message); rest.n;) {
		uint32_t c;
		size_t length = utf8_decode(rest, &c);
		/* report_bare keeps newlines and tabs, since a quoted argument may hold them. */
		if (length && !sets_direction(c) &&
		    (!is_control(c) || (!*name && (c == '\n' || c == '\t')))) {
			buf_add(&line, str_upto(rest, length));
		} else {
			buf_add_hex(&line, S("\\x"), rest.p[0]);
			length = 1;
		}
		rest = str_from(rest, length);
	}
	buf_addc(&line, '\n');
	fputs(buf_cstr(&line), stderr);
	buf_free(&message);
	buf_free(&line);
}

void vreport(const char *format, va_list args)
{
	write_line(program_invocation_short_name, format, args);
}

void report_bare(const char *format, ...)
{
	va_list args;
	va_start(args, format);
	write_line("", format, args);
	va_end(args);
}

void report(const char *format, ...)
{
	va_list args;
	va_start(args, format);
	vreport(format, args);
	va_end(args);
}
