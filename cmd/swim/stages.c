#include "swim/stages.h"

#include "base/io.h"
#include "common/cli.h"
#include "common/stop.h"
#include "record/shared_bodies.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static const int stop_signals[] = {SIGINT, SIGTERM, SIGUSR1};

static void mask_stop_signals(int how)
{
	sigset_t set;
	sigemptyset(&set);
	for (size_t i = 0; i < COUNT(stop_signals); i++)
		sigaddset(&set, stop_signals[i]);
	sigprocmask(how, &set, NULL);
}

/* Gives each secret to the stage that takes it, a value a line, and keeps it from the others. */
static void set_secrets(const Options *options, Program program)
{
	for (OptionId id = 0; id < OPTION_COUNT; id++) {
		const Option *option = &option_table[id];
		if (!(option->traits & SECRET))
			continue;
		Buf values = {0};
		EACH_OPTION (use, options, id)
			buf_printf(&values, "%s%s", values.n ? "\n" : "", use->value);
		if (values.n && (option->programs & program))
			setenv(option->variable, buf_cstr(&values), 1);
		else
			unsetenv(option->variable);
		buf_free(&values);
	}
}

static _Noreturn void become(const Plan *plan, Stage *stage, int shared)
{
	shared_pass_on(shared);
	set_secrets(plan->options, stage->program);
	signal(SIGPIPE, SIG_DFL);
	PUSH(stage->words, NULL);
	Buf path = {0};
	if (stage->program) {
		/* The stop signals stay blocked until the stage is ready for them. */
		const char *self = realpath("/proc/self/exe", NULL);
		if (!self)
			die("cannot find swim's own folder: /proc/self/exe: %s", strerror(errno));
		buf_printf(&path, "%.*s/%s", (int)(strrchr(self, '/') - self), self,
			   stage->words.at[0]);
	} else {
		/* Ctrl-C would kill a filter along with the pages that it holds. */
		for (size_t i = 0; i < COUNT(stop_signals); i++)
			signal(stop_signals[i], SIG_IGN);
		mask_stop_signals(SIG_UNBLOCK);
		setpgid(0, 0); /* so that all of a hung one can be killed */
		buf_add(&path, S("/bin/sh"));
	}
	execv(buf_cstr(&path), stage->words.at);
	die("cannot run %s: %s", path.p, strerror(errno));
}

static void spawn(const Plan *plan, Stage *stage, const int fds[3], int shared)
{
	pid_t parent = getpid();
	mask_stop_signals(SIG_BLOCK);
	stage->pid = fork();
	if (stage->pid < 0)
		die("cannot start %s: %s", stage->words.at[0], strerror(errno));
	if (stage->pid == 0) {
		/* A stage that outlived a killed swim would keep its leases from the next. */
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		if (getppid() != parent)
			_exit(EXIT_FAILURE);
		for (int fd = 0; fd < 3; fd++)
			dup2(fds[fd], fd);
		become(plan, stage, shared);
	}
	mask_stop_signals(SIG_UNBLOCK);
}

/*
 * A socket carries pages for a third of a pipe's CPU time. A filter gets pipes all the same, since
 * it may open /dev/stdin, and so do jobs, which rely on a pipe's whole writes.
 */
static void connect_stages(const Stage *from, const Stage *to, int ends[2])
{
	int room = 1 << 20;
	bool pages = from->program && from->program != NEXT && to->program;
	if (pages ? socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends)
		  : pipe2(ends, O_CLOEXEC))
		die("cannot make a pipe: %s", strerror(errno));
	if (pages)
		setsockopt(ends[1], SOL_SOCKET, SO_SNDBUF, &room, sizeof room);
}

/* swim keeps these inputs open too, so that it sees first when their reader has gone. */
static bool holds_input(const Stage *stage)
{
	return !stage->program || stage->role == MARK_STAGE;
}

/* Bodies can be shared where swim-fetch makes the pages, and only our own stages read them. */
static int share_bodies(const Plan *plan)
{
	const Stage *fetcher = plan_stage(plan, FETCH_STAGE);
	bool ours = fetcher && fetcher->program == FETCH && plan_stage(plan, MARK_STAGE);
	for (size_t i = 0; i < plan->stages.n; i++)
		ours &= plan->stages.at[i].program != 0;
	return ours ? shared_create() : -1;
}

static void start(Plan *plan, int input, int errors)
{
	int shared = share_bodies(plan);
	int from = input < 0 ? open("/dev/null", O_RDONLY | O_CLOEXEC)
			     : fcntl(input, F_DUPFD_CLOEXEC, 0);
	for (size_t i = 0; i < plan->stages.n; i++) {
		int ends[2] = {-1, STDOUT_FILENO};
		if (i + 1 < plan->stages.n)
			connect_stages(&plan->stages.at[i], &plan->stages.at[i + 1], ends);
		spawn(plan, &plan->stages.at[i], (int[]){from, ends[1], errors}, shared);
		if (!holds_input(&plan->stages.at[i]))
			close(from);
		else
			plan->stages.at[i].input = from;
		if ((from = ends[0]) >= 0)
			close(ends[1]);
	}
	if (shared >= 0)
		close(shared);
}

int stage_status(const Stage *stage)
{
	return WIFSIGNALED(stage->status) ? 128 + WTERMSIG(stage->status)
					  : WEXITSTATUS(stage->status);
}

bool stage_failed(const Stage *stage)
{
	int status = stage_status(stage);
	return status && !(stage->program && (status == EXIT_AGAIN || status == EXIT_EMPTY));
}

bool stages_report(const Plan *plan)
{
	const Stage *last = NULL;
	for (size_t i = 0; i < plan->stages.n; i++)
		last = stage_failed(&plan->stages.at[i]) ? &plan->stages.at[i] : last;
	for (const Stage *stage = plan->stages.at; last && stage <= last; stage++) {
		const char *name = stage->words.at[stage->program ? 0 : stage->words.n - 1];
		/* Our own stages before the last that failed have lost their reader, and said so.
		 */
		if (WIFSIGNALED(stage->status))
			report("%s was killed by signal %d", name, WTERMSIG(stage->status));
		else if (stage_failed(stage) && (stage == last || !stage->program))
			report("%s failed with status %d", name, stage_status(stage));
	}
	return !last;
}

static void let_go_of_input(Stage *stage)
{
	struct pollfd input = {stage->input, 0, 0};
	stage->early = poll(&input, 1, 0) == 0;
	close(stage->input);
}

/* Nothing more can be committed. Left to themselves, the others would each complain of that. */
static void abandon(Plan *plan)
{
	for (Stage *stage = plan->stages.at; stage < plan->stages.at + plan->stages.n; stage++)
		if (stage->pid && stage->program)
			kill(stage->pid, SIGKILL);
	for (Stage *stage = plan->stages.at; stage < plan->stages.at + plan->stages.n; stage++)
		if (stage->pid && stage->program && waitpid(stage->pid, NULL, 0) == stage->pid)
			stage->pid = 0;
}

/* Collects the stages that have ended, and returns whether any is left. */
static bool reap(Plan *plan, bool *any_failed)
{
	bool left = false;
	for (Stage *stage = plan->stages.at; stage < plan->stages.at + plan->stages.n; stage++) {
		if (stage->pid && waitpid(stage->pid, &stage->status, WNOHANG) == stage->pid) {
			stage->pid = 0;
			*any_failed |= stage_failed(stage);
			if (stage->role == MARK_STAGE && stage_failed(stage))
				abandon(plan);
			if (holds_input(stage))
				let_go_of_input(stage);
		}
		left |= stage->pid != 0;
	}
	return left;
}

static void ask_to_stop(const Plan *plan)
{
	for (size_t i = 0; i < plan->stages.n; i++)
		if (plan->stages.at[i].pid && plan->stages.at[i].role <= FETCH_STAGE)
			kill(plan->stages.at[i].pid, SIGUSR1);
}

/* Once the source has ended, nothing else would notice a filter that hangs. */
static void watch_filter(const Plan *plan, Stopwatch *alone, Progress *progress)
{
	const Stage *source = plan_stage(plan, SOURCE_STAGE),
		    *filter = plan_stage(plan, EXTRACT_STAGE);
	if (!source || source->pid || !filter || filter->program || !filter->pid) {
		*alone = stopwatch_start();
	} else if (stopwatch_read(alone) > opt_int(plan->options, OPT_LEASE)) {
		progress_clear(progress);
		report("the filter has not ended within --lease seconds, so it is taken to hang");
		kill(-filter->pid, SIGKILL);
		*alone = stopwatch_start();
	}
}

void stages_run(Plan *plan, int input, Progress *progress)
{
	int wake = stop_watch();
	stop_wake_on(SIGCHLD);
	start(plan, input, progress->errors[1]);
	Stopwatch alone = stopwatch_start();
	for (bool asked = false, any_failed = false; reap(plan, &any_failed);) {
		if (!asked && (any_failed || stop_asked())) {
			asked = true;
			ask_to_stop(plan);
			if (stop_asked()) {
				progress_clear(progress);
				report("finishing what is in flight; a second signal stops at once");
			}
		}
		watch_filter(plan, &alone, progress);
		struct pollfd fds[] = {{wake, POLLIN, 0}, {progress->errors[0], POLLIN, 0}};
		poll(fds, COUNT(fds), progress_update(progress));
		stop_clear();
	}
	progress_clear(progress);
}
