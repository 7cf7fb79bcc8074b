#include "check/scratch.h"

#include "common/cli.h"

#include <errno.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static int remove_entry(const char *path, const struct stat *file, int kind, struct FTW *place)
{
	(void)file, (void)kind, (void)place;
	remove(path);
	return 0;
}

static _Noreturn void clean_up_after(pid_t child, const char *folder, const sigset_t *signals)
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
	nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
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

	const char *top = getenv("TMPDIR");
	top = top && *top ? top : "/tmp";
	Buf folder = {0};
	buf_printf(&folder, "%s/swim-check-XXXXXX", top);
	if (!mkdtemp(buf_cstr(&folder)))
		die("cannot make a temporary folder in %s: %s; see TMPDIR", top, strerror(errno));
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	pid_t child = fork();
	if (child < 0) {
		rmdir(folder.p);
		die("cannot start a process: %s", strerror(errno));
	}
	if (child)
		clean_up_after(child, folder.p, &signals);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	sigprocmask(SIG_SETMASK, &before, NULL);
	return folder.p;
}
