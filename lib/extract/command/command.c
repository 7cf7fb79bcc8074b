#include "extract/command/command.h"

#include "base/error.h"
#include "base/options.h"
#include "base/temporary.h"
#include "record/meta.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OUTPUT_LIMIT = 32 << 20, READ_SIZE = 64 << 10 };

/* execve(2) refuses a variable of more than 128 KiB. */
enum { VARIABLE_LIMIT = 127 << 10 };

static void set_variable(Words *environment, const char *name, Str value)
{
	words_add(environment, "%s=%.*s", name, FMT(value));
}

static bool is_inherited(Str variable)
{
	Str name = str_cut(&variable, '=');
	for (const Option *option = option_table; option < option_table + OPTION_COUNT; option++)
		if ((option->traits & SECRET) && str_eq(name, str_of(option->variable)))
			return false;
	return !str_listed(S("SWIM_URL SWIM_STATUS SWIM_TYPE SWIM_DEPTH SWIM_ARGS SWIM_METHOD "
			     "SWIM_DATA SWIM_RESPONSE_HEADERS SWIM_PASSWORD"),
			   ' ', name);
}

static Str whole_lines_within_limit(Str headers)
{
	if (headers.n <= VARIABLE_LIMIT)
		return headers;
	const char *end = memrchr(headers.p, '\n', VARIABLE_LIMIT);
	return str_upto(headers, end ? (size_t)(end - headers.p) : 0);
}

static bool is_post(Page *page)
{
	Str meta = page->record.field[F_META], method = meta_text(meta, "method", &page->scratch);
	return method.n ? str_case_eq(method, S("POST")) : meta_has(meta, "data");
}

static Words environment_for(Page *page)
{
	const Record *record = &page->record;
	Words environment = {0};
	Str depth = meta_text(record->field[F_META], "depth", &page->scratch);
	set_variable(&environment, "SWIM_DEPTH", depth.n ? depth : S("0"));
	set_variable(&environment, "SWIM_URL", url_text(&page->url));
	set_variable(&environment, "SWIM_STATUS", record->field[F_STATUS]);
	set_variable(&environment, "SWIM_TYPE", page->type);
	set_variable(&environment, "SWIM_ARGS", record_value(record, F_ARGS, &page->scratch));
	set_variable(&environment, "SWIM_METHOD", is_post(page) ? S("POST") : S("GET"));
	set_variable(&environment, "SWIM_DATA",
		     meta_text(record->field[F_META], "data", &page->scratch));
	set_variable(&environment, "SWIM_RESPONSE_HEADERS",
		     whole_lines_within_limit(page->headers));
	for (char **variable = environ; *variable; variable++)
		if (is_inherited(str_of(*variable)))
			words_add(&environment, "%s", *variable);
	return environment;
}

static int spawn(Child *child, char *const *argv, Page *page, const int fds[3])
{
	Words environment = environment_for(page);
	int error = child_start(child, &(Launch){argv, environment.at, fds, 3, .own_group = true});
	words_free(&environment);
	return error;
}

static void close_open(int *fd)
{
	if (*fd >= 0)
		close(*fd);
	*fd = -1;
}

static bool open_pipe(int *reading_end, int *writing_end)
{
	int ends[2];
	if (pipe2(ends, O_CLOEXEC) != 0)
		return false;
	*reading_end = ends[0];
	*writing_end = ends[1];
	return fcntl(ends[0], F_SETFL, O_NONBLOCK) == 0;
}

CommandStart command_start(Command *command, char *const *argv, Page *page, Millis time_limit)
{
	*command = (Command){.output_fd = -1,
			     .error_fd = -1,
			     .deadline = clock_steady() + time_limit,
			     .output = command->output};
	command->output.n = 0;
	/* The body is a file rather than a pipe, so a command may read any part of it or none. */
	int fds[3] = {temporary_memory(page->body), -1, -1};
	bool ready = fds[0] >= 0 && open_pipe(&command->output_fd, &fds[1]) &&
		     open_pipe(&command->error_fd, &fds[2]);
	int error = ready ? spawn(&command->child, argv, page, fds) : errno;
	for (size_t i = 0; i < COUNT(fds); i++)
		close_open(&fds[i]);
	if (!error)
		return COMMAND_RUNNING;
	close_open(&command->output_fd);
	close_open(&command->error_fd);
	if (!ready || error == EAGAIN || error == ENOMEM || error == EMFILE || error == ENFILE) {
		failure_set("cannot start a command: %s", strerror(error));
		return COMMAND_NO_RESOURCES;
	}
	page_fail(page, error == ENOENT ? "missing" : "cannot-run", "cannot run %s: %s", argv[0],
		  error == ENOEXEC ? "it needs a #! line" : strerror(error));
	return COMMAND_REFUSED;
}

/* Appends what can be read at once, and closes the descriptor at its end. */
static bool read_some(int *fd, Buf *out)
{
	ssize_t count = *fd < 0 ? -1 : read(*fd, buf_room(out, READ_SIZE), READ_SIZE);
	if (count == 0)
		close_open(fd);
	out->n += (size_t)MAX(count, 0);
	return count > 0;
}

/* One read empties the pipe, and a command that never stops writing cannot hold the others up. */
static void pass_on_errors(Command *command)
{
	Buf text = {0};
	if (read_some(&command->error_fd, &text)) {
		command->wrote_errors = true;
		io_write(STDERR_FILENO, buf_str(&text));
	}
	buf_free(&text);
}

static void check_status(const Command *command, Page *page, int status)
{
	if (WIFSIGNALED(status)) {
		page_fail(page, "signal", "the command was ended by signal %d (%s)",
			  WTERMSIG(status), strsignal(WTERMSIG(status)));
		return;
	}
	/* grep exits 1 if it finds nothing. So does Python if it crashes, but not in silence. */
	bool silent = !command->output.n && !command->wrote_errors;
	if (WEXITSTATUS(status) > (silent ? 1 : 0))
		page_fail(page, WEXITSTATUS(status) == 127 ? "missing" : "exit",
			  "the command exited with status %d", WEXITSTATUS(status));
}

bool command_advance(Command *command, Page *page)
{
	while (command->output.n <= OUTPUT_LIMIT &&
	       read_some(&command->output_fd, &command->output))
		continue;
	pass_on_errors(command);
	if (command->output.n > OUTPUT_LIMIT) {
		page_fail(page, "too-much-output", "the command printed more than %d MiB",
			  OUTPUT_LIMIT >> 20);
	} else if (command->output_fd >= 0 || !child_has_exited(&command->child)) {
		if (clock_steady() < command->deadline)
			return false;
		page_fail(page, "timeout", "the command took longer than --exec-time");
	}
	int status = child_end(&command->child);
	pass_on_errors(command);
	close_open(&command->output_fd);
	close_open(&command->error_fd);
	check_status(command, page, status);
	return true;
}
