#include "common/converter.h"

#include "base/error.h"
#include "extract/command/command.h"
#include "http/headers.h"

#include <poll.h>

bool converters_check(const Options *options)
{
	EACH_OPTION (use, options, OPT_CONVERT) {
		Str command = str_of(use->value), subtype = str_trim(str_cut(&command, '='));
		if (!header_is_token(str_cut(&subtype, '/')) || !header_is_token(subtype) ||
		    !str_trim(command).n)
			return fail("--convert takes a media type and a command, such as "
				    "'application/pdf=pdftotext - -', not '%s'",
				    use->value);
	}
	return true;
}

const char *converter_for(const Options *options, Str type, bool allow_wildcard)
{
	const char *named = NULL, *wildcard = NULL;
	EACH_OPTION (use, options, OPT_CONVERT) {
		Str command = str_of(use->value), wanted = str_trim(str_cut(&command, '='));
		if (str_case_eq(wanted, type))
			named = command.p;
		else if (str_eq(wanted, S("*/*")) ||
			 (str_ends(wanted, S("/*")) &&
			  str_case_starts(type, str_upto(wanted, wanted.n - 1))))
			wildcard = command.p;
	}
	return named || !allow_wildcard ? named : wildcard;
}

static void wait_for(Command *command, Page *page)
{
	enum { EXIT_POLL = 2, OUTPUT_POLL = 100 }; /* milliseconds */
	while (!command_advance(command, page)) {
		struct pollfd pipes[] = {{.fd = command->output_fd, .events = POLLIN},
					 {.fd = command->error_fd, .events = POLLIN}};
		poll(pipes, COUNT(pipes), command->output_fd < 0 ? EXIT_POLL : OUTPUT_POLL);
	}
}

bool converter_run(const char *command, const TextSource *source, Millis time_limit, Buf *out)
{
	Page page = {.type = source->type, .headers = source->headers, .body = source->body};
	page.record.field[F_META] = source->meta;
	url_parse(&page.url, source->url, NULL, S(""));
	Command process = {.output = *out};
	char *const argv[] = {"/bin/sh", "-c", (char *)command, NULL};
	CommandStart start = command_start(&process, argv, &page, time_limit);
	process.wrote_errors = true; /* so that a silent exit status of 1 is a failure too */
	if (start == COMMAND_RUNNING)
		wait_for(&process, &page);
	*out = process.output;
	bool ok = start != COMMAND_NO_RESOURCES && (!page.fault || fail("%.*s", FMT(page.why)));
	page_free(&page);
	return ok;
}
