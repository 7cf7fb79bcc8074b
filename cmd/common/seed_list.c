#include "common/seed_list.h"

#include "base/io.h"
#include "base/temporary.h"
#include "common/cli.h"
#include "common/seed_table.h"
#include "url/url.h"

#include <unistd.h>

enum { LINE_LIMIT = 1 << 20, BATCH_BYTES = 32 << 20, BATCH_LINES = 1 << 20, BATCH_MILLIS = 400 };

typedef struct {
	const SeedReader *reader;
	ARRAY(SeedLine) seeds;
	int64_t refused;
} Reading;

static void pass_on(Reading *reading)
{
	if (reading->seeds.n)
		reading->reader->take(reading->reader->context, reading->seeds.at,
				      reading->seeds.n);
	reading->seeds.n = 0;
}

static void refuse(Reading *reading, long line, const char *why)
{
	if (!reading->reader->silent && line)
		report("line %ld: %s", line, why);
	else if (!reading->reader->silent)
		report("%s", why);
	reading->refused++;
}

/* Whether a whole line has a dot, as any URL does. A table's title and header seldom have one. */
static bool may_hold_url(Str text)
{
	Str rest = str_from(text, str_find(text, '.'));
	return str_find(rest, '\n') < rest.n || str_contains(text, S("://"));
}

/*
 * Large batches are cheaper, but a slow writer's URLs should be crawled while it goes on. The first
 * batch shows whether the input is a table, so it waits for a URL.
 */
static void read_batch(LineReader *reader)
{
	do
		must(lines_fill(reader));
	while (!reader->number && !reader->at_end && reader->buf.n < LINE_LIMIT &&
	       !may_hold_url(buf_str(&reader->buf)));
	Millis until = clock_steady() + BATCH_MILLIS;
	for (Millis left; !reader->at_end && reader->buf.n < BATCH_BYTES &&
			  (left = until - clock_steady()) > 0 &&
			  io_readable(reader->fd, (int)left);)
		must(lines_fill(reader));
}

/* A row of a table may start with a #, as its header does in "#,URL". */
static bool is_comment(Str line, bool may_be_row)
{
	return url_line_is_comment(line) &&
	       !(may_be_row && line.n > 1 && line.p[0] == '#' && line.p[1] != ' ');
}

/* Takes the lines that have been read, up to a batch. Returns whether there were any. */
static bool take_lines(Reading *reading, LineReader *input, bool may_be_rows)
{
	for (Str line; reading->seeds.n < BATCH_LINES && lines_next(input, &line);) {
		if (input->too_long)
			refuse(reading, input->number, "longer than the limit of 1 MiB");
		else if (!is_comment(line, may_be_rows))
			PUSH(reading->seeds, (SeedLine){line, input->number});
	}
	return reading->seeds.n > 0;
}

static void keep_urls(Reading *reading, SeedTable *table)
{
	size_t kept = 0;
	for (size_t i = 0; i < reading->seeds.n; i++) {
		SeedLine line = reading->seeds.at[i];
		if (table->header && !seed_table_read(table, &line))
			refuse(reading, line.line, failure());
		else if (!url_line_is_comment(line.text))
			reading->seeds.at[kept++] = line;
	}
	reading->seeds.n = kept;
}

/* Fails, with nothing passed on, if the input as a whole is not a list or a table of URLs. */
static bool read_input(Reading *reading)
{
	LineReader input = {.fd = STDIN_FILENO, .limit = LINE_LIMIT};
	SeedTable table = {0};
	bool ok = true, judged = false;
	io_widen(STDIN_FILENO);
	while (ok && !input.at_end) {
		read_batch(&input);
		ok = input.number || url_list_is_text(buf_str(&input.buf)) ||
		     fail("the input: %s", failure());
		while (ok && take_lines(reading, &input, !judged || table.header)) {
			if (!judged &&
			    !(ok = seed_table_detect(&table, reading->seeds.at, reading->seeds.n)))
				break;
			if (!judged || table.header)
				keep_urls(reading, &table);
			judged = true;
			pass_on(reading);
		}
	}
	buf_free(&input.buf);
	return ok;
}

bool seed_list_is_named(const Options *options)
{
	bool named = false;
	for (size_t i = 0; i < options->operands.n; i++)
		named |= strcmp(options->operands.at[i], "-") == 0;
	return named;
}

int64_t seed_list_read(const SeedReader *reader, const Options *options)
{
	Reading reading = {.reader = reader};
	for (size_t i = 0; i < options->operands.n; i++)
		if (strcmp(options->operands.at[i], "-") != 0)
			PUSH(reading.seeds, (SeedLine){str_of(options->operands.at[i]), 0});
	pass_on(&reading);
	if (seed_list_is_named(options) && !read_input(&reading))
		refuse(&reading, 0, failure());
	free(reading.seeds.at);
	return reading.refused;
}

void seed_list_keep(void)
{
	if (lseek(STDIN_FILENO, 0, SEEK_CUR) == 0)
		return;
	int copy = temporary_file(S(""));
	must(copy >= 0);
	LineReader input = {.fd = STDIN_FILENO};
	for (; !input.at_end; input.buf.n = 0)
		must(lines_fill(&input) &&
		     (io_write(copy, buf_str(&input.buf)) ||
		      fail("cannot keep the list: %s; see TMPDIR", failure())));
	buf_free(&input.buf);
	dup2(copy, STDIN_FILENO);
	close(copy);
	lseek(STDIN_FILENO, 0, SEEK_SET);
}
