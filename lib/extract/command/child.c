#include "extract/command/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

/*
 * The child keeps the reading end of a pipe that nobody writes to. When the other end closes, as it
 * does however the parent dies, the kernel sends SIGKILL to the child's whole group. The child does
 * this itself, before its program runs, since the parent may be killed at any moment.
 */
static void die_with_parent(int reading_end)
{
	setpgid(0, 0);
	fcntl(reading_end, F_SETFD, 0);
	fcntl(reading_end, F_SETOWN, -getpid());
	fcntl(reading_end, F_SETSIG, SIGKILL);
	fcntl(reading_end, F_SETFL, O_ASYNC);
}

static void reset_signals(void)
{
	for (int number = 1; number < NSIG; number++) {
		signal(number, SIG_IGN); /* drops a Ctrl-C that came before it left the group */
		signal(number, SIG_DFL);
	}
	sigset_t none;
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
}

/* None of the parent's handlers may run in the child, which starts with every signal blocked. */
static pid_t fork_blocked(void)
{
	sigset_t all, before;
	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, &before);
	pid_t pid = fork();
	if (pid != 0)
		sigprocmask(SIG_SETMASK, &before, NULL);
	return pid;
}

int child_start(Child *child, char *const *argv, char *const *environment, const int fds[3])
{
	int lifeline[2], report[2]; /* the report is the errno of an exec that failed */
	if (pipe2(lifeline, O_CLOEXEC))
		return errno;
	if (pipe2(report, O_CLOEXEC)) {
		close(lifeline[0]);
		close(lifeline[1]);
		return errno;
	}
	pid_t pid = fork_blocked();
	int error = pid < 0 ? errno : 0;
	if (pid == 0) {
		die_with_parent(lifeline[0]);
		reset_signals();
		for (int fd = 0; fd < 3; fd++)
			dup2(fds[fd], fd);
		execve(argv[0], argv, environment);
		_exit(write(report[1], &errno, sizeof errno) > 0 ? 127 : 126);
	}
	close(lifeline[0]);
	close(report[1]);
	if (pid > 0 && read(report[0], &error, sizeof error) > 0)
		waitpid(pid, NULL, 0);
	close(report[0]);
	if (error)
		close(lifeline[1]);
	else
		*child = (Child){pid, lifeline[1]};
	return error;
}

/* It is not reaped yet, so that its group's id cannot pass to another before the kill. */
bool child_has_exited(const Child *child)
{
	siginfo_t info = {0};
	return waitid(P_PID, (id_t)child->pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
	       info.si_pid;
}

int child_end(Child *child)
{
	int status = 0;
	kill(-child->pid, SIGKILL);
	kill(child->pid, SIGKILL); /* in case it has left the group */
	waitpid(child->pid, &status, 0);
	close(child->lifeline);
	child->pid = 0;
	return status;
}
