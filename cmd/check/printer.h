/* Writes swim-check's findings to stdout, in the format that --format names. */
#ifndef SWIM_CHECK_PRINTER_H
#define SWIM_CHECK_PRINTER_H

#include "base/options.h"
#include "export/table.h"

typedef struct {
	Str file;     /* as the user would type it, or a page's URL */
	Str from_top; /* the file's path within its repository; empty if it has no file */
	uint32_t line;
	Str cause, url, target, text;
	bool moved; /* it is no fault */
} PrintedLink;

typedef struct {
	enum { AS_TEXT, AS_ANNOTATIONS, AS_TABLE } format;
	Table table;
	Buf out, line;
} Printer;

/* It must not move afterwards. */
void printer_start(Printer *printer, const Options *options);
void printer_add(Printer *printer, const PrintedLink *link);
/* Writes what is waiting, so that it comes before the next message. */
void printer_flush(Printer *printer);
void printer_finish(Printer *printer);

/* As report, for a message that quotes a page or a file's name. */
void report_quoting(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
