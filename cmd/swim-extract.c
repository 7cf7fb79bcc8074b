/* swim-extract: pages in; for each, its links and items and then the page. */
#include "common/cli.h"
#include "common/stop.h"
#include "extract/extractor.h"
#include "record/shared_bodies.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

/* When this many pages have failed and none has worked, the rest would fare no better. */
enum { FAILURES_BEFORE_STOP = 10 };

enum { WATCH_SIGNALS, WATCH_INPUT, WATCH_OUTPUT, WATCH_COMMANDS };

static bool all_failed(const Extractor *extractor, size_t least)
{
	return !extractor->succeeded && extractor->commands_failed >= least;
}

/* Waits for a command or, if `input` is not NULL, for more of it. */
static void wait_for_work(Extractor *extractor, LineReader *input, struct pollfd *fds)
{
	fds[WATCH_INPUT].fd = input ? input->fd : -1;
	int timeout = extractor_watch(extractor, fds + WATCH_COMMANDS);
	nfds_t count = WATCH_COMMANDS + FDS_PER_COMMAND * extractor->running;
	int ready = poll(fds, count, 0);
	/* Output is held back only while there is more to do at once. */
	if (!ready) {
		bool more = extractor_collect(extractor);
		must(io_flush(&extractor->out));
		ready = poll(fds, count, more ? 0 : timeout);
	}
	if (ready < 0 && errno != EINTR)
		die("cannot wait: %s", strerror(errno));
	if (ready > 0 && fds[WATCH_SIGNALS].revents)
		stop_clear();
	if (ready > 0 && input && fds[WATCH_INPUT].revents)
		must(lines_fill(input));
	else if (ready > 0 && fds[WATCH_OUTPUT].revents)
		die("cannot write the output: %s", strerror(EPIPE));
	extractor_advance(extractor);
	cli_spill(&extractor->out);
}

typedef enum { LINE_TAKEN, LINE_MALFORMED, LINE_DROPPED } LineResult;

static LineResult take_line(Extractor *extractor, const LineReader *input, Str line,
			    struct pollfd *fds)
{
	Record record;
	bool ok = record_read(&record, input, line) &&
		  (record.kind != RECORD_TEXT || fail("not a record; pages come from swim-fetch"));
	if (!ok) {
		report("line %ld: %s", input->number, failure());
		return LINE_MALFORMED;
	}
	while (extractor_must_wait(extractor, &record))
		wait_for_work(extractor, NULL, fds);
	if (record.kind != RECORD_BLANK && !extractor_take(extractor, &record)) {
		report("%s; its page stays pending, and a lower --procs may help", failure());
		return LINE_DROPPED;
	}
	cli_spill(&extractor->out);
	return LINE_TAKEN;
}

int main(int argc, char **argv)
{
	Options *options =
		cli_start(EXTRACT, argc, argv, NULL,
			  "Read pages; print the links and items of each, then the page.");
	shared_attach();
	Extractor extractor;
	if (!extractor_init(&extractor, options))
		die_usage("%s", failure());

	struct pollfd *fds =
		mem_new((WATCH_COMMANDS + FDS_PER_COMMAND * extractor.procs) * sizeof *fds);
	fds[WATCH_SIGNALS] = (struct pollfd){.fd = stop_watch(), .events = POLLIN};
	fds[WATCH_INPUT].events = POLLIN;
	fds[WATCH_OUTPUT].fd = STDOUT_FILENO;
	stop_wake_on(SIGCHLD);
	io_widen(STDOUT_FILENO);

	LineReader input = {.fd = STDIN_FILENO, .limit = RECORD_LIMIT};
	bool ok = true, more = true;
	while (more || extractor.running) {
		more &= !all_failed(&extractor, FAILURES_BEFORE_STOP);
		bool reading = more && extractor_has_room(&extractor);
		Str line;
		if (reading && lines_next(&input, &line)) {
			LineResult result = take_line(&extractor, &input, line, fds);
			ok &= result == LINE_TAKEN;
			more = result != LINE_DROPPED;
		} else if (reading && input.at_end) {
			more = false;
		} else if (reading || extractor.running) {
			wait_for_work(&extractor, reading ? &input : NULL, fds);
		}
	}
	while (extractor_collect(&extractor))
		continue;
	must(io_flush(&extractor.out));
	if (all_failed(&extractor, 1))
		die("the command failed on every page (%zu); mend it, then extract those again with swim-cat --unprocessed",
		    extractor.commands_failed);
	extractor_free(&extractor);
	buf_free(&input.buf);
	free(fds);
	return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
