#include "diff/unified.h"

#include "base/error.h"
#include "base/io.h"
#include "base/utf8.h"

#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

/* A file without a name, which a kill cannot leave behind. diff inherits it, and opens `path`. */
typedef struct {
	FILE *file;
	Buf path, label;
} DiffInput;

static bool input_open(DiffInput *input, DiffSide side)
{
	if (!(input->file = tmpfile()))
		return fail("cannot make a temporary file for diff: %s", strerror(errno));
	buf_printf(&input->path, "/dev/fd/%d", fileno(input->file));
	buf_printf(&input->label, "--label=%.*s", FMT(side.label.n ? side.label : S("/dev/null")));
	Buf text = {0};
	if (str_find(side.text, '\0') < side.text.n)
		buf_add(&text, side.text);
	else
		utf8_add_printable(&text, side.text, false);
	bool ok = io_write(fileno(input->file), buf_str(&text));
	lseek(fileno(input->file), 0, SEEK_SET);
	buf_free(&text);
	return ok;
}

static void input_close(DiffInput *input)
{
	if (input->file)
		fclose(input->file);
	buf_free(&input->path);
	buf_free(&input->label);
}

static bool run_diff(DiffInput *earlier, DiffInput *later, bool binary)
{
	char *arguments[] = {"diff",
			     binary ? "-q" : "-u",
			     buf_cstr(&earlier->label),
			     buf_cstr(&later->label),
			     buf_cstr(&earlier->path),
			     buf_cstr(&later->path),
			     NULL};
	pid_t pid;
	int status, error = posix_spawnp(&pid, "diff", NULL, NULL, arguments, environ);
	if (error)
		return fail("--unified needs diff, of the package diffutils: %s", strerror(error));
	return (waitpid(pid, &status, 0) == pid && WIFEXITED(status) && WEXITSTATUS(status) <= 1) ||
	       fail("diff failed");
}

bool unified_print(DiffSide earlier, DiffSide later)
{
	DiffInput one = {0}, other = {0};
	bool binary = str_find(earlier.text, '\0') < earlier.text.n ||
		      str_find(later.text, '\0') < later.text.n;
	bool ok = input_open(&one, earlier) && input_open(&other, later) &&
		  run_diff(&one, &other, binary);
	input_close(&one);
	input_close(&other);
	return ok;
}
