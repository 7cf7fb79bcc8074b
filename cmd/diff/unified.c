#include "diff/unified.h"

#include "base/child.h"
#include "base/error.h"
#include "base/temporary.h"
#include "base/utf8.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static bool is_binary(Str text)
{
	return str_find(text, '\0') < text.n;
}

/* Labels the side on diff's command line, and returns its file or -1. */
static int add_side(Words *words, DiffSide side)
{
	words_add(words, "--label=%.*s", FMT(side.label.n ? side.label : S("/dev/null")));
	Buf text = {0};
	if (is_binary(side.text))
		buf_add(&text, side.text);
	else
		utf8_add_printable(&text, side.text, false);
	int file = temporary_memory(buf_str(&text));
	buf_free(&text);
	return file;
}

static bool run_diff(const Launch *launch)
{
	Child child;
	int error = child_start(&child, launch);
	if (error)
		return fail("--unified needs diff, of the package diffutils: %s", strerror(error));
	int status = child_wait(&child);
	if (WIFSIGNALED(status) && WTERMSIG(status) == SIGPIPE) /* the reader has had enough */
		raise(SIGPIPE);
	return (WIFEXITED(status) && WEXITSTATUS(status) <= 1) || fail("diff failed");
}

bool unified_print(DiffSide earlier, DiffSide later)
{
	enum { EARLIER = 3, LATER };
	Words words = {0};
	words_add(&words, "diff");
	words_add(&words, "%s", is_binary(earlier.text) || is_binary(later.text) ? "-q" : "-u");
	int fds[LATER + 1] = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO};
	fds[EARLIER] = add_side(&words, earlier);
	fds[LATER] = add_side(&words, later);
	words_add(&words, "/dev/fd/%d", EARLIER);
	words_add(&words, "/dev/fd/%d", LATER);
	bool ok = fds[EARLIER] >= 0 && fds[LATER] >= 0 &&
		  run_diff(&(Launch){.argv = words.at, .fds = fds, .fd_count = COUNT(fds)});
	close(fds[EARLIER]);
	close(fds[LATER]);
	words_free(&words);
	return ok;
}
