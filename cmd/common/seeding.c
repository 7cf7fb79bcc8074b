#include "common/seeding.h"

#include "base/io.h"
#include "common/cli.h"
#include "common/seed_table.h"
#include "url/url.h"

#include <unistd.h>

enum { LINE_LIMIT = 1 << 20, BATCH_BYTES = 32 << 20, BATCH_LINES = 1 << 20, BATCH_MILLIS = 400 };

typedef ARRAY(SeedLine) SeedLines;

static void commit(State *state, const Options *options, SeedLines *seeds, SeedCounts *counts)
{
	if (seeds->n)
		must(seed_add(state, options, seeds->at, seeds->n, counts));
	seeds->n = 0;
}

/* Large batches are cheaper, but a slow writer's URLs should be crawled while it goes on. */
static void read_batch(LineReader *reader)
{
	must(lines_fill(reader));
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
static bool take_lines(LineReader *reader, bool may_be_rows, SeedLines *seeds, SeedCounts *counts)
{
	for (Str line; seeds->n < BATCH_LINES && lines_next(reader, &line);) {
		if (reader->too_long) {
			report("line %ld: longer than the limit of 1 MiB", reader->number);
			counts->refused++;
		} else if (!is_comment(line, may_be_rows)) {
			PUSH(*seeds, (SeedLine){line, reader->number});
		}
	}
	return seeds->n > 0;
}

static void keep_urls(SeedTable *table, SeedLines *seeds, SeedCounts *counts)
{
	size_t kept = 0;
	for (size_t i = 0; i < seeds->n; i++) {
		SeedLine line = seeds->at[i];
		if (table->header && !seed_table_read(table, &line)) {
			report("line %ld: %s", line.line, failure());
			counts->refused++;
		} else if (!url_line_is_comment(line.text)) {
			seeds->at[kept++] = line;
		}
	}
	seeds->n = kept;
}

/* Fails, with nothing queued, if the input as a whole is not a list or a table of URLs. */
static bool seed_input(State *state, const Options *options, SeedCounts *counts)
{
	LineReader reader = {.fd = STDIN_FILENO, .limit = LINE_LIMIT};
	SeedLines seeds = {0};
	SeedTable table = {0};
	bool ok = true, judged = false;
	io_widen(STDIN_FILENO);
	while (ok && !reader.at_end) {
		read_batch(&reader);
		ok = reader.number || url_list_is_text(buf_str(&reader.buf)) ||
		     fail("the input: %s", failure());
		while (ok && take_lines(&reader, !judged || table.header, &seeds, counts)) {
			if (!judged && !(ok = seed_table_detect(&table, seeds.at, seeds.n)))
				break;
			if (!judged || table.header)
				keep_urls(&table, &seeds, counts);
			judged = true;
			commit(state, options, &seeds, counts);
		}
	}
	free(seeds.at);
	buf_free(&reader.buf);
	return ok;
}

SeedCounts seed_operands(State *state, const Options *options)
{
	SeedCounts counts = {0};
	SeedLines seeds = {0};
	bool input = false;
	for (size_t i = 0; i < options->operands.n; i++) {
		Str operand = str_of(options->operands.at[i]);
		if (str_eq(operand, S("-")))
			input = true;
		else
			PUSH(seeds, (SeedLine){operand, 0});
	}
	commit(state, options, &seeds, &counts);
	free(seeds.at);
	if (input && !seed_input(state, options, &counts)) {
		report("%s", failure());
		counts.refused++;
	}
	return counts;
}
