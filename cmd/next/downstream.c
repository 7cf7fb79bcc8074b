#include "next/downstream.h"

#include "base/str.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PATH_SIZE = 64, STAT_SIZE = 128 };

/* A process that reads a pipe. */
typedef struct {
	int64_t pid;
	ino_t input;
} Reader;

/* The inode of the pipe that a process has as that descriptor, or 0. */
static ino_t pipe_of(int64_t pid, int fd)
{
	char path[PATH_SIZE];
	struct stat file;
	snprintf(path, sizeof path, "/proc/%lld/fd/%d", (long long)pid, fd);
	return stat(path, &file) == 0 && S_ISFIFO(file.st_mode) ? file.st_ino : 0;
}

/* proc(5): the file `stat` begins "PID (NAME) STATE PARENT". */
static bool is_sibling(int64_t pid)
{
	char path[PATH_SIZE], text[STAT_SIZE];
	snprintf(path, sizeof path, "/proc/%lld/stat", (long long)pid);
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t count = fd < 0 ? 0 : read(fd, text, sizeof text - 1);
	if (fd >= 0)
		close(fd);
	text[MAX(count, 0)] = '\0';
	const char *name_end = strrchr(text, ')');
	return name_end && strlen(name_end) > S(") S ").n &&
	       strtol(name_end + S(") S ").n, NULL, 10) == getppid();
}

static void add_pipe(Downstream *downstream, ino_t pipe)
{
	for (size_t i = 0; pipe && i < downstream->pipes.n; i++)
		if (downstream->pipes.at[i] == pipe)
			return;
	if (pipe)
		PUSH(downstream->pipes, pipe);
}

bool downstream_look(Downstream *downstream)
{
	size_t known = downstream->pipes.n;
	add_pipe(downstream, pipe_of(getpid(), STDOUT_FILENO));
	ARRAY(Reader) readers = {0};
	DIR *processes = opendir("/proc");
	for (const struct dirent *entry; processes && (entry = readdir(processes));) {
		Reader reader;
		if (str_to_int(str_of(entry->d_name), &reader.pid) &&
		    (reader.input = pipe_of(reader.pid, STDIN_FILENO)))
			PUSH(readers, reader);
	}
	if (processes)
		closedir(processes);

	downstream->has_sibling = false;
	for (size_t pipe = 0; pipe < downstream->pipes.n; pipe++) {
		for (const Reader *reader = readers.at;
		     readers.n && reader < readers.at + readers.n; reader++) {
			if (reader->input != downstream->pipes.at[pipe])
				continue;
			add_pipe(downstream, pipe_of(reader->pid, STDOUT_FILENO));
			downstream->has_sibling |= is_sibling(reader->pid);
		}
	}
	free(readers.at);
	return downstream->pipes.n > known;
}
