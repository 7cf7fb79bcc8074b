/* swim-mark: commits each page with its links and items. */
#include "common/cli.h"
#include "common/figures.h"
#include "common/stop.h"
#include "mark/archives.h"
#include "mark/commit.h"
#include "mark/input.h"
#include "record/shared_bodies.h"
#include "state/lock.h"
#include "state/run.h"

#include <unistd.h>

/* While many jobs are out, a short wait puts many pages in one commit. */
enum { LINGER_MILLIS = 10 };

/* Given nothing, grep exits 1. That is no failure, unless there was work to give it. */
static bool filter_has_failed(State *state, const Options *options, int status, int64_t returned)
{
	if (!status || returned)
		return status;
	SqlValue run = Int(run_id(state));
	return opt_has(options, OPT_FAIL_EMPTY)
		       ? db_int(&state->db,
				"SELECT 1 FROM site WHERE run = ? AND (running OR ready <= ?)", run,
				Int(clock_now()))
		       : db_int(&state->db,
				"SELECT 1 FROM request WHERE run = ? AND unprocessed IS NOT NULL",
				run);
}

int main(int argc, char **argv)
{
	const Options *options = cli_start(MARK, argc, argv, NULL,
					   "Commit each page on stdin with its links and items.");
	shared_attach();
	/* In a pipeline, the first signal stops the stages before this one, which then drains. */
	if (io_is_pipe(STDIN_FILENO))
		stop_watch();
	State *state = state_open(options, STATE_CREATE);
	must(state);
	struct stat source;
	if (fstat(STDIN_FILENO, &source) == 0)
		lock_hold_mark(state->lock, source.st_ino);
	MarkProgress progress = {0};
	Marker *marker = marker_new(state, options, &progress);
	must(marker);
	Input *input = input_start(STDIN_FILENO, progress.bodies, marker_dictionary(marker));
	must(input);

	Batch batch;
	while (input_take(input, &batch, progress.busy ? LINGER_MILLIS : 0, progress.bodies)) {
		if (!marker_commit(marker, &batch))
			die("%s; nothing is lost: to resume, run the same command again",
			    failure());
		batch_free(&batch);
		if (progress.logged_out.n)
			die("%s. Log in, and run the same command again",
			    buf_cstr(&progress.logged_out));
	}

	int filter_status;
	progress.faults += input_finish(input, &filter_status);
	if (filter_has_failed(state, options, filter_status, progress.returned)) {
		report("the filter failed with status %d; the jobs that it held stay pending",
		       filter_status);
		progress.faults++;
	}
	if (progress.pass_failed)
		figures_say_if_failed(state);
	must(!marker->imported || archives_settle(marker));
	marker_free(marker);
	state_close(state);
	if (progress.faults || progress.pass_failed)
		return EXIT_FAILURE;
	return !progress.returned && opt_has(options, OPT_FAIL_EMPTY) ? EXIT_EMPTY : EXIT_SUCCESS;
}
