#include "swim/runner.h"

#include "common/cli.h"
#include "common/stop.h"
#include "record/shared_bodies.h"
#include "swim/progress.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

typedef struct {
	const Options *options;
	Progress progress;
	int last_input; /* of the last stage. Held here too, so the others do not see it die. */
	bool any_failed;
} Runner;

#define EACH_STAGE(stage, step)                                                                    \
	for (Stage * (stage) = (step)->stages.at; (stage) < (step)->stages.at + (step)->stages.n;  \
	     (stage)++)

static Stage *last_of(const Step *step)
{
	return &step->stages.at[step->stages.n - 1];
}

/* Bodies can be shared where swim-fetch makes the pages, and only our own stages read them. */
static int share_bodies(const Step *step)
{
	bool fetches = false, ours = true;
	EACH_STAGE (stage, step) {
		fetches |= stage->program == FETCH;
		ours &= stage->program != 0;
	}
	return fetches && ours ? shared_create() : -1;
}

static void start(Runner *runner, Step *step)
{
	int shared = share_bodies(step);
	shared_pass_on(shared);
	int from = open("/dev/null", O_RDONLY | O_CLOEXEC);
	EACH_STAGE (stage, step) {
		int ends[2] = {from, STDOUT_FILENO};
		if (stage != last_of(step) && pipe2(ends, O_CLOEXEC) != 0)
			die("cannot make a pipe: %s", strerror(errno));
		stage_start(stage, (int[]){from, ends[1], runner->progress.errors[1]});
		if (stage != last_of(step)) {
			close(from);
			close(ends[1]);
		}
		from = ends[0];
	}
	runner->last_input = from;
	if (shared >= 0)
		close(shared);
}

/* swim-extract exits 1 when the pages that it got have all failed. The verdict judges that. */
static bool has_failed(const Stage *stage)
{
	return stage->status && stage->status != EXIT_AGAIN && stage->status != EXIT_EMPTY &&
	       stage->status != 128 + SIGPIPE &&
	       !(stage->program == EXTRACT && stage->status == EXIT_FAILURE);
}

/* Once swim-mark has died, the others would each only complain of that. */
static void end_the_rest(Runner *runner, Step *step)
{
	bool input_goes_on = poll(&(struct pollfd){.fd = runner->last_input}, 1, 0) == 0;
	EACH_STAGE (stage, step)
		if (stage->child.pid && input_goes_on)
			child_end(&stage->child);
	close(runner->last_input);
}

/* Collects the stages that have ended, and returns whether any is left. */
static bool reap(Runner *runner, Step *step)
{
	EACH_STAGE (stage, step) {
		if (!stage->child.pid || !child_has_exited(&stage->child))
			continue;
		progress_clear(&runner->progress);
		stage_end(stage);
		runner->any_failed |= has_failed(stage) && !stop_asked();
		if (stage == last_of(step))
			end_the_rest(runner, step);
	}
	bool left = false;
	EACH_STAGE (stage, step)
		left |= stage->child.pid != 0;
	return left;
}

/* The stages after these end when their input does. */
static void ask_to_stop(Runner *runner, Step *step)
{
	progress_clear(&runner->progress);
	report("finishing what is in flight; a second signal stops at once");
	EACH_STAGE (stage, step)
		if (stage->child.pid && (stage->program & (NEXT | CAT | FETCHERS)))
			kill(stage->child.pid, SIGUSR1);
}

/* Once the first stage has ended, nothing else would notice a filter that hangs. */
static void watch_filter(Runner *runner, Step *step, Stopwatch *alone)
{
	if (step->stages.at->child.pid)
		*alone = stopwatch_start();
	if (stopwatch_read(alone) <= opt_int(runner->options, OPT_LEASE))
		return;
	EACH_STAGE (stage, step) {
		if (!stage->program && stage->child.pid) {
			progress_clear(&runner->progress);
			report("the filter has not ended within --lease seconds, so it is taken to hang");
			child_end(&stage->child);
			runner->any_failed = true;
		}
	}
}

static int run_pipeline(Runner *runner, Step *step)
{
	int wake = stop_watch();
	stop_wake_on(SIGCHLD);
	start(runner, step);
	Stopwatch alone = stopwatch_start();
	for (bool asked = false; reap(runner, step);) {
		if (!asked && (asked = stop_asked()))
			ask_to_stop(runner, step);
		watch_filter(runner, step, &alone);
		struct pollfd fds[] = {{wake, POLLIN, 0}, {runner->progress.errors[0], POLLIN, 0}};
		poll(fds, COUNT(fds), progress_update(&runner->progress));
		stop_clear();
	}
	progress_clear(&runner->progress);
	return last_of(step)->status;
}

static int run_alone(Stage *stage, bool reads_list)
{
	int input = reads_list ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
			       : open("/dev/null", O_RDONLY | O_CLOEXEC);
	stage_start(stage, (int[]){input, STDOUT_FILENO, STDERR_FILENO});
	close(input);
	stage_end(stage);
	return stage->status;
}

/* Returns false if the script would end here. */
static bool run_step(Runner *runner, Step *step)
{
	bool rounds = step->kind == STEP_ROUNDS;
	while (!runner->any_failed && !stop_asked() && !(rounds && !run_alone(&step->until, false)))
		if (run_pipeline(runner, step) || !rounds)
			break;
	return last_of(step)->status != EXIT_FAILURE;
}

int run_plan(Plan *plan, const Options *options)
{
	Runner runner = {.options = options};
	progress_look_before(&runner.progress, options);
	Step *step = plan->at;
	for (int status; step->kind == STEP_SEED; step++)
		if ((status = run_alone(step->stages.at, step->reads_list)))
			return status == EXIT_USAGE ? EXIT_USAGE : EXIT_FAILURE;

	progress_start(&runner.progress, options);
	while (step->kind != STEP_VERDICT && run_step(&runner, step))
		step++;
	bool work_left = progress_finish(&runner.progress);

	int verdict = step->kind == STEP_VERDICT ? run_alone(step->stages.at, false) : EXIT_FAILURE;
	return runner.any_failed ? EXIT_FAILURE : stop_asked() && work_left ? EXIT_AGAIN : verdict;
}
