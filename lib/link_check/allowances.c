#include "link_check/allowances.h"

#include "base/error.h"
#include "base/io.h"
#include "base/utf8.h"
#include "http/status.h"
#include "url/percent.h"
#include "url/url.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { FILE_LIMIT = 1 << 20 };

static bool add_pattern(Allowances *allowances, Str text)
{
	Exclusion exclusion = {.text = str_dup(text)};
	PUSH(allowances->exclusions, exclusion);
	return pattern_compile(&allowances->exclusions.at[allowances->exclusions.n - 1].pattern,
			       exclusion.text, 0);
}

/* A # within a pattern starts a fragment, so a comment's must come first or after a space. */
static Str without_comment(Str line)
{
	size_t end = 0;
	while (end < line.n && !(line.p[end] == '#' && (!end || ascii_space(line.p[end - 1]))))
		end++;
	return str_trim(str_upto(line, end));
}

/* Takes a line, which may end in LF, CRLF or CR. */
static Str take_line(Str *text)
{
	size_t length = 0;
	while (length < text->n && text->p[length] != '\n' && text->p[length] != '\r')
		length++;
	Str line = str_upto(*text, length);
	*text = str_from(*text, length);
	*text = str_from(*text, str_starts(*text, S("\r\n")) ? 2 : text->n > 0);
	/* Files that were joined with cat have a byte order mark in the middle. */
	return str_from(line, str_starts(line, UTF8_BOM) ? UTF8_BOM.n : 0);
}

static bool add_lines(Allowances *allowances, Str text, const char *path)
{
	for (long number = 1; text.n; number++) {
		Str line = without_comment(take_line(&text));
		if (!utf8_valid(line) || str_find(line, '\0') < line.n)
			return fail("%s:%ld: the line is not text in UTF-8", path, number);
		if (line.n && !add_pattern(allowances, line))
			return fail("%s:%ld: %s", path, number, failure());
	}
	return true;
}

static bool read_file(Allowances *allowances, const char *path)
{
	LineReader file = {.fd = open(path, O_RDONLY | O_CLOEXEC)};
	if (file.fd < 0)
		return fail("cannot read --exclude-from %s: %s", path, strerror(errno));
	bool ok = true;
	while (ok && !file.at_end)
		ok = lines_fill(&file) && (file.buf.n <= FILE_LIMIT || fail("it is over 1 MiB"));
	close(file.fd);
	ok = ok && url_list_is_text(buf_str(&file.buf))
		     ? add_lines(allowances, buf_str(&file.buf), path)
		     : fail("%s: %s", path, failure());
	buf_free(&file.buf);
	return ok;
}

bool allowances_read(Allowances *allowances, const Options *options)
{
	*allowances = (Allowances){.statuses = opt_str(options, OPT_ACCEPT_STATUS)};
	if (allowances->statuses.n && !status_list_check(allowances->statuses))
		return fail("--accept-status: %s", failure());
	EACH_OPTION (use, options, OPT_EXCLUDE)
		if (!add_pattern(allowances, str_of(use->value)))
			return fail("--exclude: %s", failure());
	EACH_OPTION (use, options, OPT_EXCLUDE_FROM)
		if (!read_file(allowances, use->value))
			return false;
	return true;
}

void allowances_free(Allowances *allowances)
{
	for (size_t i = 0; i < allowances->exclusions.n; i++) {
		pattern_free(&allowances->exclusions.at[i].pattern);
		free(allowances->exclusions.at[i].text);
	}
	free(allowances->exclusions.at);
}

bool allowances_exclude(Allowances *allowances, Str url)
{
	Buf decoded = {0};
	url = allowances_show(allowances, url);
	percent_decode(&decoded, url);
	bool found = false;
	for (size_t i = 0; !found && i < allowances->exclusions.n; i++) {
		Pattern *pattern = &allowances->exclusions.at[i].pattern;
		found = pattern_find(pattern, url, 0) == MATCH_FOUND ||
			(decoded.n != url.n &&
			 pattern_find(pattern, buf_str(&decoded), 0) == MATCH_FOUND);
	}
	buf_free(&decoded);
	return found;
}

bool allowances_accept(const Allowances *allowances, const char *cause)
{
	int64_t status;
	return allowances->statuses.n && str_to_int(str_of(cause), &status) &&
	       status_listed(allowances->statuses, (int)status);
}
