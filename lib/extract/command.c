#include "extract/command.h"

#include "base/options.h"
#include "record/meta.h"

#include <errno.h>
#include <fcntl.h>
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

static int spawn(Child *child, char *const *argv, Page *page, int input, int output)
{
	Environment environment = environment_for(page);
	int error = child_start(child, argv, environment.at, input, output);
	for (size_t i = 0; i < environment.n; i++)
		free(environment.at[i]);
	free(environment.at);
	return error;
}

static void close_open(int fd)
{
	if (fd >= 0)
		close(fd);
}

bool command_start(Command *command, char *const *argv, Page *page, Millis time_limit)
{
	/* The body is a file rather than a pipe, so a command may read any part of it or none. */
	int input = memfd_create("body", MFD_CLOEXEC), output[2] = {-1, -1};
	bool ready = input >= 0 && io_write(input, page->body) && lseek(input, 0, SEEK_SET) == 0 &&
		     pipe2(output, O_CLOEXEC) == 0 && fcntl(output[0], F_SETFL, O_NONBLOCK) == 0;
	int error = ready ? spawn(&command->child, argv, page, input, output[1]) : errno;
	if (error) {
		page_fail(page, error == ENOENT ? "missing" : "cannot-run", "cannot run %s: %s",
			  argv[0], error == ENOEXEC ? "it needs a #! line" : strerror(error));
		close_open(output[0]);
	} else {
		command->output = output[0];
		command->deadline = clock_steady() + time_limit;
		command->printed.n = 0;
	}
	close_open(input);
	close_open(output[1]);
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

bool command_advance(Command *command, Page *page)
{
	read_output(command);
	Str printed = buf_str(&command->printed);
	if (printed.n > OUTPUT_LIMIT) {
		page_fail(page, "too-much-output", "the command printed more than %d MiB",
			  OUTPUT_LIMIT >> 20);
	} else if (command->output >= 0 || !child_has_exited(&command->child)) {
		if (clock_steady() < command->deadline)
			return false;
		page_fail(page, "timeout", "the command took longer than --exec-time");
	}
	int status = child_end(&command->child);
	close_open(command->output);
	if (WIFSIGNALED(status))
		page_fail(page, "signal", "the command was ended by signal %d (%s)",
			  WTERMSIG(status), strsignal(WTERMSIG(status)));
	else if (WEXITSTATUS(status) > (printed.n ? 0 : 1)) /* grep exits 1 if it finds nothing */
		page_fail(page, WEXITSTATUS(status) == 127 ? "missing" : "exit",
			  "the command exited with status %d", WEXITSTATUS(status));
	command_output_read(page, printed);
	return true;
}
