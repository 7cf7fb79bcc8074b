#include "base/child.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_FDS = 8 };

void words_add(Words *words, const char *format, ...)
{
	Buf word = {0};
	va_list args;
	va_start(args, format);
	buf_vprintf(&word, format, args);
	va_end(args);
	PUSH(*words, buf_cstr(&word));
	PUSH(*words, NULL);
	words->n--;
}

void words_add_program(Words *words, const char *name)
{
	char *self = realpath("/proc/self/exe", NULL);
	words_add(words, "%.*s%s", self ? (int)(strrchr(self, '/') - self) + 1 : 0,
		  self ? self : "", name);
	free(self);
}

void words_free(Words *words)
{
	for (size_t i = 0; i < words->n; i++)
		free(words->at[i]);
	free(words->at);
	*words = (Words){0};
}

/*
 * The child keeps the reading end of a pipe that nobody writes to. When the other end closes, as it
 * does however the parent dies, the kernel sends SIGKILL to the child's whole group. The child does
 * this itself, before its program runs, since the parent may be killed at any moment.
 */
static void tie_group_to(int lifeline)
{
	setpgid(0, 0);
	lifeline = fcntl(lifeline, F_DUPFD, 2 * MOST_FDS);
	fcntl(lifeline, F_SETOWN, -getpid());
	fcntl(lifeline, F_SETSIG, SIGKILL);
	fcntl(lifeline, F_SETFL, O_ASYNC);
}

static void reset_signals(const Launch *launch)
{
	for (int number = 1; number < NSIG; number++) {
		if (launch->own_group) /* drops a Ctrl-C that came before it left the group */
			signal(number, SIG_IGN);
		signal(number, SIG_DFL);
	}
	sigset_t none;
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, launch->blocked ? launch->blocked : &none, NULL);
}

/* Each is first moved out of the way, since it may have a number that another is to get. */
static void arrange_descriptors(const Launch *launch)
{
	int moved[MOST_FDS];
	for (int fd = 0; fd < launch->fd_count; fd++)
		moved[fd] = fcntl(launch->fds[fd], F_DUPFD_CLOEXEC, MOST_FDS);
	for (int fd = 0; fd < launch->fd_count; fd++)
		dup2(moved[fd], fd);
}

static _Noreturn void become(const Launch *launch, pid_t parent, int lifeline, int report)
{
	if (launch->own_group)
		tie_group_to(lifeline);
	else if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent)
		_exit(EXIT_FAILURE);
	reset_signals(launch);
	report = fcntl(report, F_DUPFD_CLOEXEC, MOST_FDS);
	arrange_descriptors(launch);
	char *const *environment = launch->environment ? launch->environment : environ;
	/* execvpe would hand a script without a #! line to the shell. */
	if (!launch->prepare || launch->prepare())
		(strchr(launch->argv[0], '/') ? execve : execvpe)(launch->argv[0], launch->argv,
								  environment);
	_exit(write(report, &errno, sizeof errno) > 0 ? 127 : 126);
}

int child_start(Child *child, const Launch *launch)
{
	int lifeline[2] = {-1, -1}, report[2]; /* the report is the errno of an exec that failed */
	if (pipe2(report, O_CLOEXEC))
		return errno;
	/* None of this process's handlers may run in the child. */
	sigset_t all, before;
	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, &before);
	pid_t parent = getpid(),
	      pid = launch->own_group && pipe2(lifeline, O_CLOEXEC) ? -1 : fork();
	if (pid == 0)
		become(launch, parent, lifeline[0], report[1]);
	int error = pid < 0 ? errno : 0;
	sigprocmask(SIG_SETMASK, &before, NULL);
	close(report[1]);
	if (pid > 0 && read(report[0], &error, sizeof error) > 0)
		waitpid(pid, NULL, 0);
	close(report[0]);
	for (int end = 0; end < (error ? 2 : 1) && lifeline[end] >= 0; end++)
		close(lifeline[end]);
	if (!error)
		*child = (Child){pid, lifeline[1]};
	return error;
}

/* It is not reaped yet, so that its group's id cannot pass to another before the kill. */
static bool await_exit(const Child *child, int flags)
{
	siginfo_t info = {0};
	return waitid(P_PID, (id_t)child->pid, &info, WEXITED | WNOWAIT | flags) != 0
		       ? errno != EINTR
		       : info.si_pid != 0;
}

bool child_has_exited(const Child *child)
{
	return await_exit(child, WNOHANG);
}

int child_wait(Child *child)
{
	while (!await_exit(child, 0))
		continue;
	return child_end(child);
}

int child_end(Child *child)
{
	int status = 0;
	if (child->lifeline >= 0) {
		kill(-child->pid, SIGKILL);
		close(child->lifeline);
	}
	kill(child->pid, SIGKILL);
	while (waitpid(child->pid, &status, 0) < 0 && errno == EINTR)
		continue;
	child->pid = 0;
	return status;
}
