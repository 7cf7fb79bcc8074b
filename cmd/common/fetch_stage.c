#include "common/fetch_stage.h"

#include "base/temporary.h"
#include "common/cli.h"
#include "common/stop.h"
#include "record/shared_bodies.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* After a stop, how long to go on handing back what arrives if the input stays open. */
#define STOP_GRACE MICROS(SECOND)
enum { BATCH_SIZE = 128 << 10, WORTH_KEEPING = 4 << 20 };

typedef struct {
	Fetcher *fetcher;
	const PageFilter *filter; /* or NULL */
	LineReader input;
	Url url;
	Buf out;
	size_t written;        /* of `out` */
	size_t shared_written; /* shared_count, when that was last empty */
	bool blocked;          /* the last write did not take it all */
	bool bad_input;
	int signals;
	Micros leave_at;
} FetchStage;

static bool take_line(FetchStage *stage, Str line)
{
	Record record;
	if (!record_read(&record, &stage->input, line))
		return false;
	switch (record.kind) {
	case RECORD_JOB:
		fetcher_add_job(stage->fetcher, &record);
		return true;
	case RECORD_HOST:
		return fetcher_add_host(stage->fetcher, &record);
	case RECORD_TEXT:
	case RECORD_BLANK:
		if (url_line_is_comment(line))
			return true;
		if (!url_parse_typed(&stage->url, line))
			return false;
		if (stage->filter)
			stage->filter->note_url(&stage->url);
		fetcher_add_url(stage->fetcher, &stage->url);
		return true;
	default:
		buf_add(&stage->out, line);
		buf_addc(&stage->out, '\n');
		return true;
	}
}

static void read_input(FetchStage *stage)
{
	must(lines_fill(&stage->input));
	for (Str line; lines_next(&stage->input, &line);) {
		if (!take_line(stage, line)) {
			report("line %ld: %s", stage->input.number, failure());
			stage->bad_input = true;
		}
	}
}

/*
 * Writes what stdout will take now: waiting for a slow reader would run out the clocks of the
 * transfers in flight. Other programs may share the file, so it is non-blocking only meanwhile.
 */
static void write_output(FetchStage *stage)
{
	Str rest = str_from(buf_str(&stage->out), stage->written);
	int flags = fcntl(STDOUT_FILENO, F_GETFL);
	fcntl(STDOUT_FILENO, F_SETFL, flags | O_NONBLOCK);
	ssize_t count = write(STDOUT_FILENO, rest.p, rest.n);
	int cause = errno;
	fcntl(STDOUT_FILENO, F_SETFL, flags);
	if (count < 0 && cause != EAGAIN && cause != EINTR)
		die("cannot write the output: %s", strerror(cause));

	stage->written += (size_t)MAX(count, 0);
	stage->blocked = stage->written < stage->out.n;
	if (stage->blocked)
		return;
	stage->written = stage->out.n = 0;
	stage->shared_written = shared_count();
	if (stage->out.room > WORTH_KEEPING)
		buf_free(&stage->out);
}

/* Waits for any event, and serves those of stdin, stdout and signals. Returns whether one came. */
static bool await(FetchStage *stage, Micros timeout)
{
	enum { INPUT, OUTPUT, SIGNALS, NETWORK, FILTER };
	const PageFilter *filter = stage->filter;
	bool reading = !stage->input.at_end && fetcher_has_room(stage->fetcher) &&
		       stage->out.n < OUTPUT_BACKLOG;
	struct pollfd fds[] = {
		[INPUT] = {.fd = reading ? stage->input.fd : -1, .events = POLLIN},
		[OUTPUT] = {.fd = STDOUT_FILENO, .events = stage->blocked ? POLLOUT : 0},
		[SIGNALS] = {.fd = stage->signals, .events = POLLIN},
		[NETWORK] = {.fd = fetcher_fd(stage->fetcher), .events = POLLIN},
		[FILTER] = filter ? filter->poll_for() : (struct pollfd){.fd = -1},
	};
	struct timespec span = {timeout / MICROS(SECOND), timeout % MICROS(SECOND) * 1000};
	int count = ppoll(fds, COUNT(fds), timeout == NEVER ? NULL : &span, NULL);
	if (fds[SIGNALS].revents)
		stop_clear();
	if (fds[INPUT].revents)
		read_input(stage);
	/* An idle writer gets no EPIPE, so it has to look. */
	if (fds[OUTPUT].revents & (POLLERR | POLLHUP | POLLNVAL))
		die("cannot write the output: its reader has gone");
	if (fds[OUTPUT].revents)
		write_output(stage);
	return count != 0;
}

static bool is_idle(const FetchStage *stage)
{
	const PageFilter *filter = stage->filter;
	return fetcher_is_idle(stage->fetcher) && (!filter || filter->is_idle());
}

static Micros time_to_sleep(const FetchStage *stage)
{
	Micros timeout = fetcher_timeout(stage->fetcher);
	if (stage->filter)
		timeout = MIN(timeout, stage->filter->timeout());
	if (stage->leave_at != NEVER && is_idle(stage))
		timeout = MIN(timeout, stage->leave_at - clock_steady_micros());
	return MAX(timeout, 0);
}

/* What waits to be written, with the bodies that it refers to. Those take no system call. */
static size_t batch_size(const FetchStage *stage)
{
	return stage->out.n + (shared_count() - stage->shared_written) / 4;
}

static void run(FetchStage *stage)
{
	const PageFilter *filter = stage->filter;
	for (;;) {
		if ((stop_asked() || fetcher_fault(stage->fetcher)) && stage->leave_at == NEVER) {
			stage->leave_at = clock_steady_micros() + STOP_GRACE;
			if (filter)
				filter->stop();
			fetcher_stop(stage->fetcher);
		}
		fetcher_step(stage->fetcher);
		if (fetcher_fault(stage->fetcher) && stage->leave_at == NEVER)
			continue;
		if (filter)
			filter->step(stage->fetcher, &stage->out);
		if (is_idle(stage) &&
		    (stage->input.at_end || clock_steady_micros() >= stage->leave_at))
			return;

		/* A small batch waits only while there is more to do at once. */
		if (stage->out.n && !stage->blocked) {
			if (batch_size(stage) < BATCH_SIZE &&
			    (await(stage, 0) || !time_to_sleep(stage)))
				continue;
			write_output(stage);
		}
		await(stage, time_to_sleep(stage));
	}
}

/* Operands take the place of stdin. */
static int open_input(const Options *options)
{
	Buf lines = {0};
	Url url = {0};
	for (size_t i = 0; i < options->operands.n; i++) {
		if (!url_parse_typed(&url, str_of(options->operands.at[i])))
			die_usage("URL %zu: %s", i + 1, failure());
		buf_printf(&lines, "%s\n", options->operands.at[i]);
	}
	int fd = lines.n ? temporary_memory(buf_str(&lines)) : STDIN_FILENO;
	must(fd >= 0);
	buf_free(&lines);
	url_free(&url);
	return fd;
}

int fetch_stage_run(const Options *options, const PageFilter *filter)
{
	FetchStage stage = {.filter = filter,
			    .url = {.keeps_route = filter != NULL},
			    .input = {.fd = open_input(options), .limit = RECORD_LIMIT},
			    .leave_at = NEVER};
	if (!(stage.fetcher = fetcher_open(options, filter ? filter->fetched : &stage.out)))
		die_usage("%s", failure());
	shared_attach();
	stage.signals = stop_watch();
	stop_wake_on(SHARED_SIGNAL);
	io_widen(STDOUT_FILENO);
	run(&stage);

	size_t left = fetcher_left(stage.fetcher) + (filter ? filter->left() : 0);
	if (left)
		report("stopped with %s%zu URL%s not fetched",
		       stage.input.at_end ? "" : "at least ", left, left == 1 ? "" : "s");
	bool ok = !fetcher_fault(stage.fetcher) && !stage.bad_input;
	if (fetcher_fault(stage.fetcher))
		report("%s", fetcher_fault(stage.fetcher));
	ok = fetcher_close(stage.fetcher) && ok;
	buf_drop(&stage.out, stage.written);
	cli_finish(&stage.out);
	buf_free(&stage.input.buf);
	url_free(&stage.url);
	return !ok ? EXIT_FAILURE : stage.leave_at != NEVER ? EXIT_AGAIN : EXIT_SUCCESS;
}
