#include "extract/command.h"

#include "base/options.h"
#include "record/meta.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OUTPUT_LIMIT = 32 << 20, READ_SIZE = 64 << 10 };

typedef ARRAY(char *) Environment;

static void set_variable(Environment *environment, const char *name, Str value)
{
	Buf text = {0};
	buf_printf(&text, "%s=%.*s", name, FMT(value));
	PUSH(*environment, buf_cstr(&text));
}

static bool is_inherited(Str variable)
{
	Str name = str_cut(&variable, '=');
	for (const Option *option = option_table; option < option_table + OPTION_COUNT; option++)
		if ((option->traits & SECRET) && str_eq(name, str_of(option->variable)))
			return false;
	return !str_listed(S("SWIM_URL SWIM_STATUS SWIM_TYPE SWIM_DEPTH SWIM_ARGS"), ' ', name);
}

static Environment environment_for(Page *page)
{
	const Record *record = &page->record;
	Environment environment = {0};
	Str depth = meta_text(record->field[F_META], "depth", &page->scratch);
	set_variable(&environment, "SWIM_DEPTH", depth.n ? depth : S("0"));
	set_variable(&environment, "SWIM_URL", url_text(&page->url));
	set_variable(&environment, "SWIM_STATUS", record->field[F_STATUS]);
	set_variable(&environment, "SWIM_TYPE", page->type);
	set_variable(&environment, "SWIM_ARGS", record_value(record, F_ARGS, &page->scratch));
	for (char **variable = environ; *variable; variable++)
		if (is_inherited(str_of(*variable)))
			PUSH(environment, str_dup(str_of(*variable)));
	PUSH(environment, NULL);
	return environment;
}

/* Returns 0 or an errno. The child has a process group of its own, and no signal set aside. */
static int spawn(pid_t *pid, char *const *argv, Page *page, int input, int output)
{
	posix_spawn_file_actions_t files;
	posix_spawn_file_actions_init(&files);
	posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
	posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
	sigset_t none, all;
	sigemptyset(&none);
	sigfillset(&all);
	posix_spawnattr_t settings;
	posix_spawnattr_init(&settings);
	posix_spawnattr_setsigmask(&settings, &none);
	posix_spawnattr_setsigdefault(&settings, &all);
	posix_spawnattr_setflags(&settings, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK |
						    POSIX_SPAWN_SETSIGDEF);
	Environment environment = environment_for(page);
	int error = posix_spawn(pid, argv[0], &files, &settings, argv, environment.at);
	for (size_t i = 0; i < environment.n; i++)
		free(environment.at[i]);
	free(environment.at);
	posix_spawnattr_destroy(&settings);
	posix_spawn_file_actions_destroy(&files);
	return error;
}

/*
 * The command inherits the reading end of a pipe that nobody writes to. When the other end closes,
 * as it does however this process dies, the kernel sends SIGKILL to the command's whole group.
 */
static void tie(int reading_end, pid_t group)
{
	fcntl(reading_end, F_SETOWN, -group);
	fcntl(reading_end, F_SETSIG, SIGKILL);
	fcntl(reading_end, F_SETFL, O_ASYNC);
}

static void close_open(int fd)
{
	if (fd >= 0)
		close(fd);
}

bool command_start(Command *command, char *const *argv, Page *page, Millis time_limit)
{
	/* The body is a file rather than a pipe, so a command may read any part of it or none. */
	int input = memfd_create("body", MFD_CLOEXEC), output[2] = {-1, -1}, lifeline[2] = {-1, -1};
	bool ready = input >= 0 && io_write(input, page->body) && lseek(input, 0, SEEK_SET) == 0 &&
		     pipe2(output, O_CLOEXEC) == 0 && pipe2(lifeline, O_CLOEXEC) == 0 &&
		     fcntl(output[0], F_SETFL, O_NONBLOCK) == 0 &&
		     fcntl(lifeline[0], F_SETFD, 0) == 0;
	pid_t pid = 0;
	int error = ready ? spawn(&pid, argv, page, input, output[1]) : errno;
	if (error) {
		page_fail(page, error == ENOENT ? "missing" : "cannot-run", "cannot run %s: %s",
			  argv[0], error == ENOEXEC ? "it needs a #! line" : strerror(error));
		close_open(output[0]);
		close_open(lifeline[1]);
	} else {
		tie(lifeline[0], pid);
		command->printed.n = 0;
		*command = (Command){pid, output[0], lifeline[1], clock_steady() + time_limit,
				     command->printed};
	}
	close_open(input);
	close_open(output[1]);
	close_open(lifeline[0]);
	return !error;
}

static void read_output(Command *command)
{
	Buf *printed = &command->printed;
	while (command->output >= 0 && printed->n <= OUTPUT_LIMIT) {
		ssize_t count = read(command->output, buf_room(printed, READ_SIZE), READ_SIZE);
		if (count < 0)
			return;
		printed->n += (size_t)count;
		if (count == 0) {
			close(command->output);
			command->output = -1;
		}
	}
}

/* It is not reaped yet, so that its group's id cannot pass to another before the kill. */
static bool has_exited(const Command *command)
{
	siginfo_t info = {0};
	return waitid(P_PID, (id_t)command->pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
	       info.si_pid;
}

/* Kills whatever is left of the group, and returns the command's status. */
static int end(Command *command)
{
	int status = 0;
	kill(-command->pid, SIGKILL);
	kill(command->pid, SIGKILL); /* in case it has left the group */
	waitpid(command->pid, &status, 0);
	close_open(command->output);
	close(command->lifeline);
	command->pid = 0;
	return status;
}

bool command_advance(Command *command, Page *page)
{
	read_output(command);
	Str printed = buf_str(&command->printed);
	if (printed.n > OUTPUT_LIMIT) {
		page_fail(page, "too-much-output", "the command printed more than %d MiB",
			  OUTPUT_LIMIT >> 20);
	} else if (command->output >= 0 || !has_exited(command)) {
		if (clock_steady() < command->deadline)
			return false;
		page_fail(page, "timeout", "the command took longer than --exec-time");
	}
	int status = end(command);
	if (WIFSIGNALED(status))
		page_fail(page, "signal", "the command was ended by signal %d (%s)",
			  WTERMSIG(status), strsignal(WTERMSIG(status)));
	else if (WEXITSTATUS(status) > (printed.n ? 0 : 1)) /* grep exits 1 if it finds nothing */
		page_fail(page, WEXITSTATUS(status) == 127 ? "missing" : "exit",
			  "the command exited with status %d", WEXITSTATUS(status));
	printed_read(page, printed);
	return true;
}
