#include "check/scratch.h"

#include "base/temporary.h"
#include "common/cli.h"

#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static _Noreturn void clean_up_after(pid_t child, TemporaryFolder *folder, const sigset_t *signals)
{
	int status = 0;
	while (waitpid(child, &status, WNOHANG) == 0) {
		int number = sigwaitinfo(signals, NULL);
		if (number > 0 && number != SIGCHLD)
			kill(child, SIGKILL);
	}
	/* The stages die with their parent, but until then they might make files again. */
	while (wait(NULL) > 0)
		continue;
	temporary_folder_remove(folder);
	if (WIFSIGNALED(status) && WTERMSIG(status) != SIGPIPE)
		report("the check was cut short");
	_exit(WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_USAGE);
}

char *scratch_folder(void)
{
	static const int watched[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM};
	sigset_t signals, before;
	sigemptyset(&signals);
	for (size_t i = 0; i < COUNT(watched); i++)
		sigaddset(&signals, watched[i]);
	sigprocmask(SIG_BLOCK, &signals, &before);

	TemporaryFolder folder;
	must(temporary_folder_create(&folder, "swim-check"));
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	pid_t child = fork();
	if (child < 0) {
		rmdir(folder.path);
		die("cannot start a process: %s", strerror(errno));
	}
	if (child)
		clean_up_after(child, &folder, &signals);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	sigprocmask(SIG_SETMASK, &before, NULL);
	return folder.path;
}
