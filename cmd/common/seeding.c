#include "common/seeding.h"

#include "base/io.h"
#include "common/cli.h"
#include "url/url.h"

#include <unistd.h>

enum { LINE_LIMIT = 1 << 20 };

typedef ARRAY(SeedLine) SeedLines;

static void commit(State *state, const Options *options, SeedLines *seeds, SeedCounts *counts)
{
	if (seeds->n)
		must(state_seed(state, options, seeds->at, seeds->n, counts));
	seeds->n = 0;
}

/* Each read is a transaction, so a slow writer's URLs are crawled while it goes on. */
static void seed_input(State *state, const Options *options, SeedCounts *counts)
{
	LineReader reader = {.fd = STDIN_FILENO, .limit = LINE_LIMIT};
	SeedLines seeds = {0};
	io_widen(STDIN_FILENO);
	while (!reader.at_end) {
		must(lines_fill(&reader));
		for (Str line; lines_next(&reader, &line);) {
			if (reader.too_long) {
				report("line %ld: longer than the limit of 1 MiB", reader.number);
				counts->refused++;
			} else if (!url_line_is_comment(line)) {
				PUSH(seeds, (SeedLine){line, reader.number});
			}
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
