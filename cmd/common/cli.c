#include "common/cli.h"

#include "base/io.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

enum { SPILL_SIZE = 64 << 10 };

static Options options;
static int failure_status = EXIT_FAILURE;

Options *cli_start(Program program, int argc, char **argv, const char *operands,
		   const char *summary)
{
	const char *name = program_invocation_short_name;
	if (program == DIFF ||
	    program == CHECK) /* as in diff(1), 1 means that something is found */
		failure_status = EXIT_USAGE;
	signal(SIGXFSZ, SIG_IGN); /* so that the write fails, and is reported */
	/* No file may take the place of a closed stream. This stand-in fails at any use. */
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0)
			open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
	if (!options_parse(&options, program, argc, argv))
		die_usage("%s", failure());

	Buf out = {0};
	if (opt_has(&options, OPT_HELP)) {
		buf_printf(&out, "usage: %s [OPTION...]%s%s\n%s\n\n", name, operands ? " " : "",
			   operands ? operands : "", summary);
		options_help(&out, program);
		buf_printf(&out, "\nSee %s(1), and swim(7) for an overview.\n", name);
	} else if (opt_has(&options, OPT_VERSION)) {
		buf_printf(&out, "%s %s\n", name, SWIM_VERSION);
	} else if (!operands && options.operands.n) {
		die_usage("unexpected argument '%s'", options.operands.at[0]);
	} else {
		return &options;
	}
	cli_finish(&out);
	exit(EXIT_SUCCESS);
}

/* Both leave by _exit: other threads may be at work, and nothing waits in stdio. */
void die(const char *format, ...)
{
	va_list args;
	va_start(args, format);
	vreport(format, args);
	va_end(args);
	_exit(failure_status);
}

void die_usage(const char *format, ...)
{
	Buf message = {0};
	va_list args;
	va_start(args, format);
	buf_vprintf(&message, format, args);
	va_end(args);
	report("%s; see %s --help", buf_cstr(&message), program_invocation_short_name);
	_exit(EXIT_USAGE);
}

void cli_spill(Buf *out)
{
	if (out->n >= SPILL_SIZE)
		must(io_flush(out));
}

void cli_finish(Buf *out)
{
	must(io_flush(out));
	buf_free(out);
}
