#include "common/downstream.h"

#include "base/io.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_PIPELINE = 64, PATH_SIZE = 64 };

/* The inode of the pipe that a process has as that descriptor, or 0. */
static ino_t pipe_of(int64_t pid, int fd)
{
	char path[PATH_SIZE];
	struct stat file;
	snprintf(path, sizeof path, "/proc/%lld/fd/%d", (long long)pid, fd);
	return stat(path, &file) == 0 && S_ISFIFO(file.st_mode) ? file.st_ino : 0;
}

static int reader_of(ino_t pipe, Str children)
{
	for (int64_t pid; str_to_int(str_cut(&children, ' '), &pid);)
		if (pipe_of(pid, STDIN_FILENO) == pipe)
			return (int)pid;
	return 0;
}

int downstream_end(void)
{
	char path[PATH_SIZE];
	int parent = getppid(), last = 0;
	snprintf(path, sizeof path, "/proc/%d/task/%d/children", parent, parent);
	LineReader children = {.fd = open(path, O_RDONLY | O_CLOEXEC), .limit = 1 << 20};
	if (children.fd < 0)
		return 0;
	Str list = S("");
	while (!children.at_end && lines_fill(&children))
		continue;
	lines_next(&children, &list);

	ino_t pipe = pipe_of(getpid(), STDOUT_FILENO);
	for (int step = 0, reader;
	     step < LONGEST_PIPELINE && pipe && (reader = reader_of(pipe, list)); step++)
		pipe = pipe_of(last = reader, STDOUT_FILENO);
	close(children.fd);
	buf_free(&children.buf);
	return last;
}

/* A process that has ended keeps its id until its parent collects it, but not its program. */
bool downstream_alive(int pid)
{
	char path[PATH_SIZE];
	snprintf(path, sizeof path, "/proc/%d/exe", pid);
	return pid && access(path, F_OK) == 0;
}
