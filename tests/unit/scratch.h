/* For the tests of libstate: a database in a folder of its own, and the loop without processes. */
#ifndef SWIM_SCRATCH_H
#define SWIM_SCRATCH_H

#include "check.h"
#include "frontier/seed.h"
#include "frontier/settings.h"
#include "mark/commit.h"
#include "mark/gather.h"
#include "next/lease.h"
#include "state/run.h"
#include "state/transaction.h"

#include <unistd.h>

typedef struct {
	Buf folder, path;
	Options options;
	State *state;
	MarkProgress progress;
	Marker *marker;
} Scratch;

static inline bool settings_store(State *state, const Options *given)
{
	state_begin(state, true);
	Run *run = run_named(state, str_of(state->run_name), true);
	if (run)
		settings_apply(state, run, given);
	return state_commit(state);
}

static inline void scratch_open(Scratch *scratch)
{
	*scratch = (Scratch){0};
	buf_printf(&scratch->folder, "%s/swim-XXXXXX",
		   getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
	if (!mkdtemp(buf_cstr(&scratch->folder)))
		abort();
	buf_printf(&scratch->path, "%s/db", scratch->folder.p);
	options_add(&scratch->options, OPT_DB, buf_str(&scratch->path));
	options_add(&scratch->options, OPT_RATE, S("0"));
	scratch->state = state_open(&scratch->options, STATE_CREATE);
	if (!scratch->state || !settings_store(scratch->state, &scratch->options))
		abort();
	db_script(&scratch->state->db, "PRAGMA synchronous = OFF");
	scratch->marker = marker_new(scratch->state, &scratch->options, &scratch->progress);
}

static inline void scratch_close(Scratch *scratch)
{
	if (!CHECK(!scratch->state->db.failed))
		printf("# %s\n", failure());
	marker_free(scratch->marker);
	state_close(scratch->state);
	unlink(buf_cstr(&scratch->path));
	buf_add(&scratch->path, S("-lock"));
	unlink(buf_cstr(&scratch->path));
	CHECK(rmdir(scratch->folder.p) == 0);
	buf_free(&scratch->folder);
	buf_free(&scratch->path);
	options_free(&scratch->options);
}

static inline void scratch_seed(Scratch *scratch, Str url)
{
	SeedCounts counts = {0};
	CHECK(seed_add(scratch->state, &scratch->options, &(SeedLine){url, 1}, 1, &counts));
}

/* Appends a job as a page. */
static inline void scratch_answer(Buf *out, const Record *job, int status, const char *headers)
{
	Str fields = str_from(job->line, S("job").n);
	buf_printf(out, "page%.*s\t%d\ttext/html\t%s\t%.*s\t.\n", FMT(fields), status, headers,
		   FMT(job->field[F_URL]));
}

static inline void scratch_mark(Scratch *scratch, Str records)
{
	Gatherer gatherer = {.codec.dictionary = marker_dictionary(scratch->marker)};
	Batch batch = {0};
	LineReader reader = {0};
	while (records.n)
		CHECK(gather_line(&gatherer, &reader, str_cut(&records, '\n'), BODIES_ZSTD,
				  &batch));
	CHECK(gather_finish(&gatherer, &batch));
	CHECK(marker_commit(scratch->marker, &batch) && !scratch->progress.faults);
	batch_free(&batch);
}

#endif
