/* Errors and messages. A library function says why it failed with fail(); only cmd/ exits. */
#ifndef SWIM_ERROR_H
#define SWIM_ERROR_H

#include <stdarg.h>
#include <stdbool.h>

/* Stores why this thread failed, and evaluates to false. failure() may be an argument. */
#define fail(...) (failure_set(__VA_ARGS__), (bool)false)
void failure_set(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* The message of this thread's last fail(). */
const char *failure(void);

/* Writes "program: message" to stderr as one line, with control characters spelled out. */
void report(const char *format, ...) __attribute__((format(printf, 1, 2)));
void vreport(const char *format, va_list args) __attribute__((format(printf, 1, 0)));
/* As report, but indented and without the program's name. It prints a command for copying. */
void report_bare(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
