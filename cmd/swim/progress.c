#include "swim/progress.h"

#include "common/cli.h"
#include "common/figures.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define REDRAW (SECOND / 5)
#define ERASE_LINE "\r\033[K"
enum { MESSAGE_LIMIT = 1 << 20 };

void progress_look_before(Progress *progress, const Options *options)
{
	State *state = opt_has(options, OPT_TERSE) ? NULL : state_open(options, STATE_PEEK);
	Counts counts;
	if (state && state_counts(state, &counts) && counts_left(&counts) + counts.attempts)
		progress->pass_before = counts.pass;
	if (state)
		state_close(state);
}

void progress_start(Progress *progress, const Options *options)
{
	Counts counts;
	must((progress->state = state_open(options, STATE_PEEK)) &&
	     state_counts(progress->state, &counts));
	if (counts.pass == progress->pass_before && counts_left(&counts))
		figures_say_run("resuming", options, &counts, "");
	progress->errors[0] = -1;
	progress->errors[1] = STDERR_FILENO;
	if (!opt_has(options, OPT_TERSE) && isatty(STDERR_FILENO) &&
	    pipe2(progress->errors, O_CLOEXEC) == 0)
		progress->messages =
			(LineReader){.fd = progress->errors[0], .limit = MESSAGE_LIMIT};
}

static void erase(Progress *progress)
{
	if (progress->shown)
		io_write(STDERR_FILENO, S(ERASE_LINE));
	progress->shown = false;
}

static bool pass_messages(Progress *progress)
{
	LineReader *messages = &progress->messages;
	if (!io_readable(progress->errors[0], 0) || !lines_fill(messages))
		return false;
	for (Str line; lines_next(messages, &line);) {
		erase(progress);
		io_write(STDERR_FILENO, line);
		io_write(STDERR_FILENO, S("\n"));
	}
	return true;
}

static void draw(Progress *progress, const Counts *counts)
{
	Buf line = {0};
	buf_add(&line, S(ERASE_LINE));
	figures_add_counts(&line, counts);
	buf_printf(&line, ", %.*f pages/s, ", progress->rate < 10, progress->rate);
	figures_add_bytes(&line, counts->bytes);
	/* A line that wraps cannot be erased. */
	struct winsize window = {0};
	if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col)
		line.n = MIN(line.n, S(ERASE_LINE).n + window.ws_col - 1);
	progress->shown = io_write(STDERR_FILENO, buf_str(&line));
	buf_free(&line);
}

int progress_update(Progress *progress)
{
	if (progress->errors[0] < 0)
		return SECOND;
	pass_messages(progress);
	Millis now = clock_steady(), since = now - progress->drawn;
	Counts counts;
	if (since < REDRAW)
		return (int)(REDRAW - since);
	if (state_counts(progress->state, &counts)) {
		if (progress->drawn) {
			double rate = (double)((counts.attempts - progress->attempts) * SECOND) /
				      (double)since;
			progress->rate += (rate - progress->rate) * (progress->rate > 0 ? 0.15 : 1);
		}
		progress->attempts = counts.attempts;
		draw(progress, &counts);
	}
	progress->drawn = now;
	return REDRAW;
}

void progress_clear(Progress *progress)
{
	while (pass_messages(progress))
		continue;
	erase(progress);
}

bool progress_finish(Progress *progress)
{
	Counts counts;
	bool work_left = state_counts(progress->state, &counts) && counts_left(&counts);
	state_close(progress->state);
	if (progress->errors[0] >= 0) {
		close(progress->errors[0]);
		close(progress->errors[1]);
	}
	buf_free(&progress->messages.buf);
	return work_left;
}
