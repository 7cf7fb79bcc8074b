/* swim-mark: commits each page with its links and items. */
#include "common/cli.h"
#include "common/stop.h"
#include "mark/archives.h"
#include "mark/commit.h"
#include "mark/input.h"
#include "record/shared_bodies.h"

#include <unistd.h>

/* While many jobs are out, a short wait puts many pages in one commit. */
enum { LINGER_MILLIS = 10 };

int main(int argc, char **argv)
{
	Millis started = clock_steady();
	const Options *options = cli_start(MARK, argc, argv, NULL,
					   "Commit each page on stdin with its links and items.");
	shared_attach();
	/* In a pipeline, the first signal stops the stages before this one, which then drains. */
	if (io_is_pipe(STDIN_FILENO))
		stop_watch();
	State *state = state_open(options, STATE_CREATE);
	must(state);
	MarkProgress progress = {0};
	Marker *marker = marker_new(state, options, started, &progress);
	must(marker);
	Input *input = input_start(STDIN_FILENO, progress.bodies, marker_dictionary(marker));
	must(input);

	Batch batch;
	while (input_take(input, &batch, progress.busy ? LINGER_MILLIS : 0, progress.bodies)) {
		if (!marker_commit(marker, &batch))
			die("%s; the pages not yet committed stay pending", failure());
		batch_free(&batch);
		if (progress.logged_out.n)
			die("%s. Log in, and run the same command again",
			    buf_cstr(&progress.logged_out));
	}

	progress.faults += input_finish(input);
	must(!marker->imported || archives_settle(marker));
	marker_free(marker);
	state_close(state);
	if (progress.faults)
		return EXIT_FAILURE;
	return !progress.returned && opt_has(options, OPT_FAIL_EMPTY) ? EXIT_EMPTY : EXIT_SUCCESS;
}
