/* Errors and messages. A library function that fails says why with fail(); cmd/ decides the rest.
 */
#ifndef SWIM_ERROR_H
#define SWIM_ERROR_H

#include <stdarg.h>
#include <stdbool.h>

/* Notes this thread's cause of failure, which may quote failure(). Evaluates to false. */
#define fail(...) (failure_set(__VA_ARGS__), (bool)false)
void failure_set(const char *format, ...) __attribute__((format(printf, 1, 2)));
const char *failure(void);

/* Writes "program: message" to stderr as one line, with control characters spelled out. */
void report(const char *format, ...) __attribute__((format(printf, 1, 2)));
void vreport(const char *format, va_list args) __attribute__((format(printf, 1, 0)));
/* Likewise, but indented and without the name: for a command that the user may copy. */
void report_bare(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
