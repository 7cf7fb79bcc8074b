#include "common/seeding.h"

#include "base/io.h"
#include "common/cli.h"
#include "url/url.h"

#include <unistd.h>

enum { LINE_LIMIT = 1 << 20, BATCH_BYTES = 32 << 20, BATCH_LINES = 1 << 20, BATCH_MILLIS = 400 };

typedef ARRAY(SeedLine) SeedLines;

static void commit(State *state, const Options *options, SeedLines *seeds, SeedCounts *counts)
{
	if (seeds->n)
		must(state_seed(state, options, seeds->at, seeds->n, counts));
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

static void seed_input(State *state, const Options *options, SeedCounts *counts)
{
	LineReader reader = {.fd = STDIN_FILENO, .limit = LINE_LIMIT};
	SeedLines seeds = {0};
	io_widen(STDIN_FILENO);
	while (!reader.at_end) {
		read_batch(&reader);
		for (Str line; lines_next(&reader, &line);) {
			if (reader.too_long) {
				report("line %ld: longer than the limit of 1 MiB", reader.number);
				counts->refused++;
			} else if (!url_line_is_comment(line)) {
				PUSH(seeds, (SeedLine){line, reader.number});
			}
			if (seeds.n == BATCH_LINES)
				commit(state, options, &seeds, counts);
		}
		commit(state, options, &seeds, counts);
	}
	free(seeds.at);
	buf_free(&reader.buf);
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
	if (input)
		seed_input(state, options, &counts);
	return counts;
}
