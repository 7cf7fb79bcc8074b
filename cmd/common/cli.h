/* How every program starts and ends. */
#ifndef SWIM_CLI_H
#define SWIM_CLI_H

#include "base/error.h"
#include "base/options.h"

enum { EXIT_USAGE = 2, EXIT_EMPTY = 3, EXIT_AGAIN = 75 };

/*
 * Parses the command line and answers --help and --version. `operands` is their synopsis, or NULL
 * if the program takes none. The options last as long as the program.
 */
Options *cli_start(Program program, int argc, char **argv, const char *operands,
		   const char *summary);

/* Report, and exit with EXIT_FAILURE or EXIT_USAGE. */
_Noreturn void die(const char *format, ...) __attribute__((format(printf, 1, 2)));
_Noreturn void die_usage(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Dies with failure() unless `ok`. */
static inline void must(bool ok)
{
	if (!ok)
		die("%s", failure());
}

/* Writes `out` to stdout once it holds enough to be worth a write, or dies. */
void cli_spill(Buf *out);
/* Writes the rest of `out` to stdout and frees it, or dies. */
void cli_finish(Buf *out);

#endif
